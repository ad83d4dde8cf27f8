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

// Installed lists every plugin, also those of other projects.
func (a *AddOns) Installed() []ports.Plugin {
	installed, _ := a.installed()
	return installed
}

// Plugins lists those that apply here. One that is for a project needs trust in it,
// and has as its Project that folder in this checkout.
func (a *AddOns) Plugins() (all []ports.Plugin) {
	here := a.config.Project
	for _, plugin := range a.Installed() {
		if plugin.Project != "" {
			isIt := func(folder string) bool {
				return here.InMainCheckout(a.config.Files.Real(folder)) == plugin.Project
			}
			i := slices.IndexFunc(here.Folders, isIt)
			if i < 0 || !a.config.Trust.Granted(here, here.Folders[i]) {
				continue
			}
			plugin.Project = here.Folders[i]
		}
		all = append(all, plugin)
	}
	return all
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
	agents := a.config.scanner().scanRoots(agentRootsOf(plugin))
	for _, warning := range slices.Concat(agents.warnings, reader.Warnings) {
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
	reader := a.commandReader()
	found := reader.Read(a.commandRoots())
	return found, reader.Warnings
}

// BeatenCommands names each command file that loses to another.
func (a *AddOns) BeatenCommands() []ports.SkippedFile {
	reader := a.commandReader()
	reader.Read(a.commandRoots())
	return reader.Beaten
}

func (a *AddOns) commandReader() *commands.Reader {
	return &commands.Reader{Files: a.config.unasked(), YAML: a.config.Files.YAML, Fill: plugins.Fill}
}

// commandRoots lists where commands are, weakest first.
func (a *AddOns) commandRoots() []commands.Root {
	roots := plugins.CommandRoots(a.Plugins()...)
	others := a.config.OtherHomes()
	add := func(path string) {
		ofClaude := filepath.Dir(path) == others.Claude || filepath.Base(filepath.Dir(path)) == ".claude"
		shortcuts := filepath.Base(path) == "shortcuts"
		roots = append(roots, commands.Root{Path: path, Shortcuts: shortcuts, NamedByPath: ofClaude || shortcuts})
	}
	for _, home := range []string{others.Claude, others.Kiki} {
		if home != "" {
			add(filepath.Join(home, "commands"))
		}
	}
	add(filepath.Join(a.config.Deps.Home, "shortcuts"))
	add(filepath.Join(a.config.Deps.Home, "commands"))
	places := a.config.projectPlaces(".claude/commands", ".kiki/commands", ".chrys/shortcuts", ".chrys/commands")
	for _, path := range places {
		if a.config.Trusts(ports.PartAgents, path) {
			add(path)
		}
	}
	return roots
}
