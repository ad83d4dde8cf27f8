package details

import (
	"cmp"
	"slices"
	"strings"

	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// NewPermissions makes the dialog of what runs unasked, and what never.
func NewPermissions(env ui.Env, p ports.Permissions, revoke func(rule string)) *widget.Dialog {
	list := func(name string, values []string) entry {
		return entry{name: name, value: cmp.Or(strings.Join(values, "\n"), env.T("none"))}
	}
	entries := []entry{
		{name: env.T("Approval mode"), value: env.T(ui.Msg(p.Mode))},
		{name: env.T("Sandbox"), value: cmp.Or(p.Sandbox, env.T("none"))},
		list(env.T("Folders"), p.Dirs),
		list(env.T("Allowed in this session"), p.SessionRules),
		list(env.T("Allowed in this project"), p.ProjectRules),
		list(env.T("Denied commands"), p.DenyCommands),
		list(env.T("Denied paths"), p.DenyPaths),
	}
	help := env.T("An approval dialog adds rules. /approval sets the mode, and /settings what is denied.")
	text := widget.NewText(func(width int) []ui.Line {
		return slices.Concat(layOut(entries, "", width), []ui.Line{nil}, layOut(nil, help, width))
	})
	d := &widget.Dialog{Title: env.T("Permissions"), Body: widget.NewForm(text)}
	var rules []widget.Option
	for _, rule := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.SessionRules, p.ProjectRules)))) {
		rules = append(rules, widget.Option{Value: rule})
	}
	if len(rules) > 0 {
		d.Hints = []widget.Hint{{Key: "r", Label: env.T("revoke a rule"), Do: func() {
			chosen := func(rule string) { d.Close(); revoke(rule) }
			widget.Pick(env, widget.Picking{Title: env.T("Revoke a rule"), Options: rules, Chosen: chosen})
		}}}
	}
	d.Hints = append(d.Hints, widget.Hint{Key: "↑↓", Label: env.T("scroll")}, d.Escape(env.T("close")))
	return d
}
