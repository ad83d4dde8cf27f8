package config

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"icode/app/commands"
	"icode/app/plugins"
	"icode/app/skills"
	"icode/ports"
)

// AddOns is the plugins and the prompt commands.
type AddOns struct {
	config    *Config
	installed func() ([]ports.Plugin, []ports.Warning)
}

func newAddOns(config *Config) *AddOns {
	reader := plugins.Reader{Files: config.Files.Files, YAML: config.Files.YAML}
	return &AddOns{config, sync.OnceValues(func() ([]ports.Plugin, []ports.Warning) {
		return reader.Installed(plugins.Folder(config.Deps.Home))
	})}
}

// Plugins lists those that are installed.
func (a *AddOns) Plugins() []ports.Plugin {
	installed, _ := a.installed()
	return installed
}

// Warnings names the plugins that are skipped.
func (a *AddOns) Warnings() []ports.Warning {
	_, warnings := a.installed()
	return warnings
}

// CheckPlugin names the agents, skills and commands of a plugin that will not
// load, each with its cause. The plugin need not be installed.
func (a *AddOns) CheckPlugin(ctx context.Context, plugin ports.Plugin) (faults []string) {
	reader := commands.Reader{Files: a.config.Files.Files, YAML: a.config.Files.YAML, Fill: plugins.Fill}
	reader.Read(plugins.CommandRoots(plugin))
	for _, warning := range slices.Concat(scanner{a.config}.scanRoots(agentRootsOf(plugin)).warnings, reader.Warnings) {
		faults = append(faults, warning.Message)
	}
	library := skills.Library{Files: a.config.Files.Files, YAML: a.config.Files.YAML, Roots: skills.PluginRoots(plugin)}
	catalog, _ := library.Scan(ctx)
	for _, file := range catalog.Skipped {
		faults = append(faults, "A skill is skipped: "+file.Path+": "+file.Reason)
	}
	const separator = string(filepath.Separator)
	relative := strings.NewReplacer(a.config.Files.Real(plugin.Dir)+separator, "", plugin.Dir+separator, "")
	for i, fault := range faults {
		faults[i] = relative.Replace(fault)
	}
	return faults
}

// Commands reads the prompt commands afresh.
func (a *AddOns) Commands() ([]ports.PromptCommand, []ports.Warning) {
	roots := plugins.CommandRoots(a.Plugins()...)
	if home := a.config.Deps.UserHome; home != "" {
		roots = append(roots, commands.Root{Path: filepath.Join(home, ".kiki", "commands")})
	}
	roots = append(roots, commands.Root{Path: filepath.Join(a.config.Deps.Home, "commands")})
	for _, path := range a.config.projectPlaces(".kiki/commands", ".chrys/commands") {
		if a.config.Trusts(ports.PartAgents, path) {
			roots = append(roots, commands.Root{Path: path})
		}
	}
	reader := commands.Reader{Files: a.config.unasked(), YAML: a.config.Files.YAML, Fill: plugins.Fill}
	found := reader.Read(roots)
	return found, reader.Warnings
}
