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

func allKinds() []string {
	return append(builtinKinds(), string(ports.KindMCP), string(ports.KindSkill), string(ports.KindContext))
}

func builtinTools() []string {
	return strings.Fields(`read_file view_image write_file edit_file grep glob shell_job todo_write sleep ask_user
		web_search web_fetch convert_document thread_read agent_run agent_list load_skill read_skill_resource
		run_skill_script recall_context bash zsh sh fish pwsh powershell cmd git_bash ` + ports.PatchTool)
}

// CheckToolKind fails for a word that is no kind of tool.
func CheckToolKind(kind string) error {
	if slices.Contains(allKinds(), kind) {
		return nil
	}
	hint := ports.DidYouMean(strings.TrimPrefix(kind, "chrys."), allKinds())
	hint = cmp.Or(hint, "; write one of "+strings.Join(allKinds(), ", "))
	return fmt.Errorf("%.60q is no kind of tool%s", kind, hint)
}

// CheckToolName fails for a name that no tool of a kind can have. With no kind, an
// unknown name passes unless it is close to a built-in one: a server may offer it.
func CheckToolName(kind ports.ToolKind, name string) error {
	switch {
	case strings.ContainsFunc(name, func(r rune) bool { return !ports.InToolName(r) }):
		return fmt.Errorf("%.60q is no tool's name; write one name, without wildcards, or use a kind", name)
	case kind == ports.KindMCP, kind == ports.KindSubAgent, slices.Contains(builtinTools(), name):
		return nil
	}
	ours := cmp.Or(append(targets(name), "")[0], ports.Nearest(name, slices.Concat(builtinTools(), allKinds())))
	if ours == "" && kind == "" {
		return nil
	} else if ours == "" {
		return fmt.Errorf("no tool of the kind %s is named %.60q; give the kind alone", kind, name)
	} else if !slices.Contains(builtinTools(), ours) {
		ours = "the kind " + ours
	}
	return fmt.Errorf("icode has no tool named %.60q; write %s, or for a server's tool add the kind mcp", name, ours)
}

// checkOverride takes a key of approval.overrides: a kind, a name or kind.name.
func checkOverride(key string) error {
	if plain, old := strings.CutPrefix(key, "chrys."); old {
		return fmt.Errorf("%.60q is an old spelling; write %s", key, plain)
	}
	dot := strings.LastIndex(key, ".")
	switch {
	case CheckToolKind(key) == nil:
		return nil
	case strings.HasPrefix(key, "mcp__"):
		return fmt.Errorf("%.60q is a name for lists of tools; write mcp.NAME, with the name that the model calls", key)
	case dot < 0:
		return CheckToolName("", key)
	case CheckToolKind(key[:dot]) != nil:
		return CheckToolKind(key)
	}
	return CheckToolName(ports.ToolKind(key[:dot]), key[dot+1:])
}
