package profile

import (
	"slices"

	"icode/ports"
)

// MayRun reports whether an agent's rules let it start the named sub-agent.
func MayRun(rules ports.Delegation, name string) bool {
	return !rules.Off && !listsAgent(rules.Denied, name) && (rules.Allowed == nil || listsAgent(rules.Allowed, name))
}

// MayRunAny reports whether the rules allow a sub-agent that they have never heard of.
func MayRunAny(rules ports.Delegation) bool { return MayRun(rules, "*") }

// Prefers reports whether the rules recommend the named sub-agent.
func Prefers(rules ports.Delegation, name string) bool { return listsAgent(rules.Preferred, name) }

func listsAgent(list []string, name string) bool {
	return slices.ContainsFunc(list, func(entry string) bool { return entry == "*" || Key(entry) == Key(name) })
}

// NarrowTools applies a caller's lists of tools, which can only take some away.
// An empty list is no list, since some models fill in every parameter.
func NarrowTools(tools ports.ToolSelection, only, deny []string) ports.ToolSelection {
	if len(only) > 0 {
		tools.Within = append(slices.Clip(tools.Within), only)
	}
	tools.Deny = append(slices.Clip(tools.Deny), deny...)
	return tools
}

// isShortcut reports whether a tool is one that the profile's sub_agents define.
func isShortcut(agent ports.AgentProfile, tool ports.ToolSpec) bool {
	return tool.Kind == ports.KindSubAgent && slices.ContainsFunc(agent.Shortcuts.Agents, func(s ports.Shortcut) bool { return s.Tool == tool.Name })
}
