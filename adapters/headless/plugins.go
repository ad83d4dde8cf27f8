package headless

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"icode/domain/clip"
	"icode/domain/mcp"
	"icode/domain/termtext"
	"icode/ports"
)

// PrintPlugins lists the installed plugins.
func PrintPlugins(p Printer, all []ports.Plugin) {
	switch {
	case p.JSON:
		writeJSON(p.Out, append([]ports.Plugin{}, all...))
	case len(all) == 0:
		writeLine(p.Out, "No plugins are installed. Add one with: icode plugins add PATH|GIT-URL")
	default:
		for _, plugin := range all {
			PrintPlugin(p, plugin)
		}
	}
}

// PrintPlugin shows what a plugin brings and what it runs, in full but for secrets.
func PrintPlugin(p Printer, plugin ports.Plugin) {
	writeLine(p.Out, termtext.SafeLine(strings.TrimSpace(plugin.Name+" "+plugin.Version+"  "+clip.Line(plugin.Description, 200))))
	line := func(label, text string) {
		if text = strings.ReplaceAll(text, plugin.Dir+string(filepath.Separator), "./"); text != "" {
			writeLine(p.Out, fmt.Sprintf("  %-13s%s", label, termtext.SafeLine(strings.ReplaceAll(text, plugin.Dir, "."))))
		}
	}
	line("Only in", plugin.Project)
	line("Agents", strings.Join(plugin.Agents, ", "))
	line("Skills", strings.Join(plugin.Skills, ", "))
	line("Commands", strings.Join(plugin.Commands, ", "))
	line("On the PATH", plugin.Bin)
	line("Instructions", clip.Line(plugin.Prompt, 200))
	for _, hook := range plugin.Hooks {
		line("Runs", fmt.Sprintf("at %s: %s", strings.TrimSpace(hook.Event+" "+hook.Matcher), hook.Command))
	}
	for _, server := range plugin.Servers {
		if server = mcp.Mask(server); server.URL != "" {
			line("Connects to", fmt.Sprintf("the MCP server %s: %s", server.Name, strings.Join(append([]string{server.URL}, assignments(server.Headers)...), " ")))
		} else {
			line("Runs", fmt.Sprintf("the MCP server %s: %s", server.Name, strings.Join(slices.Concat(assignments(server.Env), []string{server.Command}, server.Args), " ")))
		}
	}
	for _, part := range plugin.Unused {
		line("Not used", part)
	}
	for _, fault := range plugin.Faults {
		line("Fault", fault)
	}
}

func assignments(values map[string]string) (list []string) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		list = append(list, name+"="+values[name])
	}
	return list
}
