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

// GetsTool reports whether an agent is given a tool. Only the tool's name and kind
// count, and no agent gets one of a kind that the catalogue does not declare.
func GetsTool(tools ports.ToolCatalog, agent ports.AgentProfile, role Role, tool ports.ToolSpec) bool {
	if tool.Name == ports.PatchTool {
		tool.Name = "edit_file" // a profile gives and takes the two together
	}
	family, declared := tools.Family(tool.Kind)
	entry, _ := family.Tool(tool.Name)
	selection := agent.Tools
	in := func(list []string) bool {
		return slices.ContainsFunc(list, func(name string) bool { return names(tools, name, tool) })
	}
	selects := func(list []string) bool { return list == nil || slices.Contains(list, "*") || in(list) }
	denied := slices.ContainsFunc(selection.Deny, func(name string) bool { return covers(tools, name, tool) })
	groupOff := slices.ContainsFunc(selection.OffGroups, func(group string) bool {
		return inGroup(group, family, entry)
	})
	byKind := !selection.AllKinds && family.Selectable() && !isShortcut(agent, tool)
	switch {
	case !declared, denied, role.Sub && (family.Standing == ports.ForMainAgent || entry.MainOnly):
		return false
	case family.Grant == ports.GrantAlways:
		return !groupOff
	case byKind && !slices.Contains(agent.ToolKinds, tool.Kind), !selects(selection.Allow):
		return false
	case slices.ContainsFunc(selection.Within, func(list []string) bool { return !selects(list) }):
		return false
	case in(selection.Allow):
		return true
	case groupOff:
		return false
	case family.Grant == ports.GrantNamed:
		return slices.Contains(agent.ToolKinds, tool.Kind)
	}
	listedInYAML := byKind && agent.Source != ports.SourceBuiltin // which counts as naming it
	return !role.Sub || family.Standing != ports.OptIn || in(role.Opened) || listedInYAML
}

// kindNames spells the kinds of some families.
func kindNames(families []ports.ToolFamily) (kinds []string) {
	for _, family := range families {
		kinds = append(kinds, string(family.Kind))
	}
	return kinds
}
