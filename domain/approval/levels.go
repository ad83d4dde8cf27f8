package approval

import (
	"cmp"
	"slices"

	"icode/ports"
)

// requires gives the level of a call's tool.
func (p Policy) requires(call ports.CallInfo, changes bool) bool {
	added := slices.ContainsFunc(p.Added, func(levels ports.ApprovalLevels) bool {
		return p.level(levels.Overrides, call, levels.Required)
	})
	return added || p.level(p.Levels.Overrides, call, p.requiresByDefault(call, changes))
}

// requiresByDefault is the level of a call's tool where no override names it.
func (p Policy) requiresByDefault(call ports.CallInfo, changes bool) bool {
	family, _ := p.Tools.Family(call.Kind)
	tool, _ := family.Tool(call.Tool)
	overridden := p.Levels.Overrides != nil
	switch cmp.Or(tool.Approval, family.Approval) {
	case ports.ApproveAlways:
		return true
	case ports.ApproveChanges:
		return p.Levels.Required || changes
	case ports.ApproveUnlessOverridden:
		return p.Levels.Required || !overridden
	case ports.ApproveNever:
		return p.Levels.Required && overridden
	case ports.ApproveByProfile:
	}
	return p.Levels.Required
}

// level finds the narrowest override of a call's tool.
func (p Policy) level(overrides map[string]bool, call ports.CallInfo, otherwise bool) bool {
	keys := []string{string(call.Kind) + "." + call.Tool, call.Tool, string(call.Kind)}
	if _, isKind := p.Tools.Family(ports.ToolKind(call.Tool)); isKind {
		keys[1] = keys[2] // a key that spells a kind means the kind
	}
	for _, key := range keys {
		if required, ok := overrides[key]; ok {
			return required
		}
	}
	return otherwise
}
