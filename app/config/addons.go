package config

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"icode/app/commands"
	"icode/app/plugins"
	"icode/app/skills"
	"icode/ports"
)

// Plugins implements ports.Config.
func (c *Config) Plugins() []ports.Plugin { return c.plugins() }

func (c *Config) loadPlugins() []ports.Plugin {
	installed, warnings := plugins.Reader{Files: c.deps.Files, YAML: c.deps.YAML}.Installed(plugins.Folder(c.deps.Home))
	c.warn(warnings...)
	return installed
}

// pluginRoots lists the plugins' agents, which a manifest may name file by file.
func (c *Config) pluginRoots() []agentRoot { return agentRootsOf(c.Plugins()...) }

func agentRootsOf(all ...ports.Plugin) (roots []agentRoot) {
	for _, plugin := range all {
		for _, path := range plugin.Agents {
			root := agentRoot{path: path, source: ports.SourcePlugin, plugin: plugin.Dir}
			if strings.EqualFold(filepath.Ext(path), ".md") {
				root.kind = pluginFile
			}
			roots = append(roots, root)
		}
	}
	return roots
}

// CheckPlugin names the agents, skills and commands of a plugin that will not
// load, each with its cause. The plugin need not be installed.
func (c *Config) CheckPlugin(ctx context.Context, plugin ports.Plugin) (faults []string) {
	reader := commands.Reader{Files: c.deps.Files, YAML: c.deps.YAML, Fill: plugins.Fill}
	reader.Read(plugins.CommandRoots(plugin))
	for _, warning := range slices.Concat(c.scanRoots(agentRootsOf(plugin)).warnings, reader.Warnings) {
		faults = append(faults, warning.Message)
	}
	library := skills.Library{Files: c.deps.Files, YAML: c.deps.YAML, Roots: skills.PluginRoots(plugin)}
	catalog, _ := library.Scan(ctx)
	for _, file := range catalog.Skipped {
		faults = append(faults, "A skill is skipped: "+file.Path+": "+file.Reason)
	}
	const separator = string(filepath.Separator)
	relative := strings.NewReplacer(c.real(plugin.Dir)+separator, "", plugin.Dir+separator, "")
	for i, fault := range faults {
		faults[i] = relative.Replace(fault)
	}
	return faults
}

// Commands implements ports.Config.
func (c *Config) Commands() []ports.PromptCommand {
	roots := plugins.CommandRoots(c.Plugins()...)
	if home := c.deps.UserHome; home != "" {
		roots = append(roots, commands.Root{Path: filepath.Join(home, ".kiki", "commands")})
	}
	roots = append(roots, commands.Root{Path: filepath.Join(c.deps.Home, "commands")})
	for _, project := range c.projectFolders() {
		for _, folder := range []string{".kiki", ".chrys"} {
			if path := filepath.Join(project, folder, "commands"); c.readable(agentRoot{path: path, project: project}) {
				roots = append(roots, commands.Root{Path: path})
			}
		}
	}
	reader := commands.Reader{Files: c.unasked(), YAML: c.deps.YAML, Fill: plugins.Fill}
	found := reader.Read(roots)
	c.warn(reader.Warnings...)
	return found
}
