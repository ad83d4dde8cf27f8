package question

import (
	"strings"

	"icode/adapters/tui/editor"
	"icode/adapters/tui/markdown"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

const planWidth = 100

// plan offers what the agent worked out in plan mode.
type plan struct {
	*Card
	form    *widget.Form
	buttons *widget.Buttons
	changes *widget.Input
}

func newPlan(card *Card) *plan {
	env, text := card.env, card.question.Plan.Text
	p := &plan{Card: card}
	accept := func(mode ports.ApprovalMode) func() {
		return func() { p.answer(ports.Answer{Verdict: ports.AllowOnce, Mode: mode}) }
	}
	p.buttons = widget.NewButtons(
		widget.Button{Label: env.T("Accept"), Key: "y", Press: accept("")},
		widget.Button{Label: env.T("Accept in auto mode"), Press: accept(ports.ModeAuto)},
		widget.Button{Label: env.T("Keep planning"), Key: "n", Press: p.decline})
	p.changes = widget.NewInput(env, "", editor.Options{MultiLine: true, Placeholder: env.T("Or say what to change")})
	p.changes.MaxRows, p.changes.Entered = 3, func(string) { p.decline() }
	p.form = widget.NewForm(
		widget.NewText(func(width int) []ui.Line { return markdown.Render(text, width) }), widget.Gap{},
		p.buttons, widget.Gap{}, p.changes)
	card.dialog = widget.Dialog{Title: env.T("Carry out this plan?"), Width: planWidth, Body: p.form}
	return p
}

func (p *plan) decline() {
	p.answer(ports.Answer{Verdict: ports.Decline, Reason: strings.TrimSpace(p.changes.Text())})
}

func (p *plan) refresh() {
	objecting := strings.TrimSpace(p.changes.Text()) != ""
	if p.buttons.Items[0].Disabled, p.buttons.Items[1].Disabled = objecting, objecting; objecting {
		p.buttons.Current = 2
	}
	env := p.env
	if p.form.Current() == p.changes {
		p.dialog.Hints = []widget.Hint{{Key: "enter", Label: env.T("send")}, {Key: "tab", Label: env.T("buttons")}}
		return
	}
	p.dialog.Hints = []widget.Hint{
		{Key: "y", Label: env.T("accept")},
		{Key: "r", Label: env.T("ask for changes"), Do: func() { p.form.MoveTo(p.changes) }},
		p.readChat(),
		{Key: "↑↓", Label: env.T("scroll")},
		{Key: "esc", Label: env.T("keep planning"), Do: p.decline},
	}
}
