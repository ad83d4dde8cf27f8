package profile

import (
	"slices"

	"icode/ports"
)

// Role is where an agent runs. The zero value is a session's main agent.
type Role struct {
	Sub bool
	// Opened names the opt-in tools that the settings open to every sub-agent.
	Opened []string
}

// GetsTool reports whether an agent is given a tool. Only the tool's name and kind count.
func GetsTool(agent ports.AgentProfile, role Role, tool ports.ToolSpec) bool {
	if tool.Name == ports.PatchTool {
		tool.Name = "edit_file" // a profile gives and takes the two together
	}
	selection := agent.Tools
	in := func(list []string) bool {
		return slices.ContainsFunc(list, func(entry string) bool { return names(entry, tool) })
	}
	selects := func(list []string) bool { return list == nil || slices.Contains(list, "*") || in(list) }
	byKind := !selection.AllKinds && slices.Contains(builtinKinds(), string(tool.Kind)) && !isShortcut(agent, tool)
	switch {
	case restricts(selection.Deny, tool), role.Sub && mainOnly(tool):
		return false
	case tool.Kind == ports.KindContext: // the agent's own conversation, which a compaction refers it to
		return !inGroups(selection.OffGroups, tool)
	case byKind && !slices.Contains(agent.ToolKinds, tool.Kind), !selects(selection.Allow):
		return false
	case slices.ContainsFunc(selection.Within, func(list []string) bool { return !selects(list) }):
		return false
	case in(selection.Allow):
		return true
	case inGroups(selection.OffGroups, tool):
		return false
	case tool.Kind == ports.KindWebSearch || tool.Kind == ports.KindWebFetch:
		return slices.Contains(agent.ToolKinds, tool.Kind) // neither "*" nor silence chooses the web
	}
	// A YAML file names a tool by listing its kind.
	return !role.Sub || !optIn(tool) || in(role.Opened) || (byKind && agent.Source != ports.SourceBuiltin)
}

func restricts(list []string, tool ports.ToolSpec) bool {
	return slices.ContainsFunc(list, func(entry string) bool { return covers(entry, tool) })
}

func inGroups(groups []string, tool ports.ToolSpec) bool {
	return slices.ContainsFunc(groups, func(group string) bool {
		members, _ := toolGroup(group)
		return restricts(members, tool)
	})
}

// optIn tools are off for a sub-agent until something names them.
func optIn(tool ports.ToolSpec) bool {
	return tool.Kind == ports.KindAskUser || tool.Name == "thread_read"
}

// mainOnly tools act on the session as a whole, and nothing opens them to a sub-agent.
func mainOnly(tool ports.ToolSpec) bool { return tool.Kind == ports.KindTodo }
