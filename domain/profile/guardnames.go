package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"icode/ports"
)

// Hooks and approval overrides go by icode's exact names. The checks here say why
// one can match nothing, and what to write instead.

// CheckToolKind fails for a word that is no kind of tool.
func CheckToolKind(tools ports.ToolCatalog, kind string) error {
	kinds := kindNames(tools.Families())
	if slices.Contains(kinds, kind) {
		return nil
	}
	hint := ports.DidYouMean(strings.TrimPrefix(kind, "chrys."), kinds)
	hint = cmp.Or(hint, "; write one of "+strings.Join(kinds, ", "))
	return fmt.Errorf("%.60q is no kind of tool%s", kind, hint)
}

// CheckToolName fails for a name that no tool of a kind can have. With no kind, an
// unknown name passes unless it is close to a built-in one: a server may offer it.
func CheckToolName(tools ports.ToolCatalog, kind ports.ToolKind, name string) error {
	builtins := tools.Names()
	switch {
	case strings.ContainsFunc(name, func(r rune) bool { return !ports.InToolName(r) }):
		return fmt.Errorf("%.60q is no tool's name; write one name, without wildcards, or use a kind", name)
	case kind == ports.KindMCP, kind == ports.KindSubAgent, slices.Contains(builtins, name):
		return nil
	}
	ours := cmp.Or(tools.Meaning(name), ports.Nearest(name, slices.Concat(builtins, kindNames(tools.Families()))))
	if ours == "" && kind == "" {
		return nil
	} else if ours == "" {
		return fmt.Errorf("no tool of the kind %s is named %.60q; give the kind alone", kind, name)
	} else if !slices.Contains(builtins, ours) {
		ours = "the kind " + ours
	}
	return fmt.Errorf("icode has no tool named %.60q; write %s, or for a server's tool add the kind mcp", name, ours)
}

// checkOverride takes a key of approval.overrides: a kind, a name or kind.name.
func checkOverride(tools ports.ToolCatalog, key string) error {
	if plain, old := strings.CutPrefix(key, "chrys."); old {
		return fmt.Errorf("%.60q is an old spelling; write %s", key, plain)
	}
	dot := strings.LastIndex(key, ".")
	switch {
	case CheckToolKind(tools, key) == nil:
		return nil
	case strings.HasPrefix(key, "mcp__"):
		return fmt.Errorf("%.60q is a name for lists of tools; write mcp.NAME, with the name that the model calls", key)
	case dot < 0:
		return CheckToolName(tools, "", key)
	case CheckToolKind(tools, key[:dot]) != nil:
		return CheckToolKind(tools, key)
	}
	return CheckToolName(tools, ports.ToolKind(key[:dot]), key[dot+1:])
}
