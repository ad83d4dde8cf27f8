package approval

import (
	"slices"

	"icode/ports"
)

// requires gives the level of a call's tool.
func (p Policy) requires(call ports.CallInfo, changes bool) bool {
	added := slices.ContainsFunc(p.Added, func(levels ports.ApprovalLevels) bool {
		return level(levels.Overrides, call, levels.Required)
	})
	overrides := p.Levels.Overrides
	if overrides == nil {
		overrides = map[string]bool{
			string(ports.KindShell): true, string(ports.KindWrite): true, string(ports.KindTodo): false,
		}
	}
	builtIn := call.Tool == "run_skill_script" || isWeb(call.Kind) || (call.Kind == ports.KindMCP && changes)
	return added || level(overrides, call, p.Levels.Required || builtIn)
}

// level finds the narrowest override of a call's tool.
func level(overrides map[string]bool, call ports.CallInfo, otherwise bool) bool {
	keys := []string{string(call.Kind) + "." + call.Tool, call.Tool, string(call.Kind)}
	if isOneOf(call.Tool, "shell search todo sleep ask_user web_search web_fetch doc_converter mcp skill sub_agent") {
		keys[1] = keys[2] // a key that spells a kind means the kind
	}
	for _, key := range keys {
		if required, ok := overrides[key]; ok {
			return required
		}
	}
	return otherwise
}
