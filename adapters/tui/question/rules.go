package question

import (
	"strings"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	policy "icode/domain/approval"
)

// describe says in plain words what some rules allow.
func describe(env ui.Env, rules []string) string {
	parts := make([]string, len(rules))
	for i, rule := range rules {
		rule, planning := strings.CutPrefix(rule, policy.PlanPrefix)
		if parts[i] = describeRule(env, rule); planning {
			parts[i] = env.T("%s, in plan mode too", parts[i])
		}
	}
	return strings.Join(parts, "; ")
}

func describeRule(env ui.Env, rule string) string {
	kind, target, _ := strings.Cut(rule, ": ")
	command, anyArguments := strings.CutSuffix(rule, " *")
	switch folder, below := strings.CutSuffix(target, "/**"); {
	case anyArguments:
		return env.T("`%s` with any arguments", command)
	case kind == "write" && below:
		return env.T("writing any file in %s", folder+"/")
	case kind == "write":
		return env.T("writing %s", target)
	case kind == "network":
		return env.T("any request to %s", target)
	case kind == "search":
		return env.T("any search at %s", target)
	case kind == "tool":
		return env.T("any call of %s", target)
	case kind == "git":
		return env.T("reading with git despite %s", target)
	}
	return env.T("exactly `%s`", rule)
}

// editRules checks as the session will, so that a mistake can be mended where it was typed.
func (a *approval) editRules() {
	subjects := a.question.Approval.Subjects
	input := a.openEditor(strings.Join(a.rules, "\n"), a.env.T("use the rule"), widget.NewText(a.toCover))
	input.Help = a.env.T("One rule to a line. A space and * at its end stand for any arguments.")
	input.Check = func(text string) error { return policy.CheckRules(rulesIn(text), subjects) }
	input.Entered = func(text string) {
		a.rules, a.buttons.Current = rulesIn(text), 1 // the first answer that remembers them
		a.closeEditor()
		a.guard() // a second Enter must not make the rule
	}
}

func (a *approval) toCover(width int) []ui.Line {
	lines := widget.Paragraph(theme.Muted, a.env.T("The rule must cover:"))(width)
	for _, subject := range a.question.Approval.Subjects {
		lines = append(lines, ui.WrapText(subject, ui.Style{Attr: ui.Bold}, width)...)
	}
	return lines
}

func rulesIn(text string) (rules []string) {
	for line := range strings.Lines(text) {
		if rule := strings.TrimSpace(line); rule != "" {
			rules = append(rules, rule)
		}
	}
	return rules
}
