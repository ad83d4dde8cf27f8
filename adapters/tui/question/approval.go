package question

import (
	"slices"
	"strings"

	"icode/adapters/tui/editor"
	"icode/adapters/tui/language"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

const (
	commandWidth = 84
	diffWidth    = 120
)

// approval asks whether a call may run.
type approval struct {
	*Card
	form    *widget.Form
	why     *widget.Text // it scrolls, so that it never pushes the call out of sight
	buttons *widget.Buttons
	reason  *widget.Input
	flagged bool
	editing *widget.Input // set while the arguments are being edited
}

func newApproval(card *Card) *approval {
	env, asked := card.env, *card.question.Approval
	a := &approval{Card: card, buttons: widget.NewButtons()}
	a.why = widget.NewText(a.grounds)
	a.reason = widget.NewInput(env, "", editor.Options{Placeholder: env.T("Or decline, and tell the agent what to do instead")})
	a.reason.MaxRows, a.reason.Entered = 2, func(string) { a.decline() }
	a.form = widget.NewForm(
		widget.Label(a.heading), widget.Gap{},
		widget.NewText(func(width int) []ui.Line { return preview(env, asked, width) }), widget.Gap{},
		a.why, widget.Gap{},
		a.buttons, widget.Gap{}, a.reason)
	card.dialog = widget.Dialog{Width: commandWidth, Body: a.form}
	if asked.Preview.Diffs() != nil {
		card.dialog.Width = diffWidth
	}
	a.refresh()
	return a
}

func (a *approval) refresh() {
	env, asked := a.env, a.question.Approval
	a.dialog.Title, a.dialog.Colour = env.T("Approval Required"), theme.Primary
	if asked.Review == ports.ReviewFlagged {
		a.dialog.Title, a.dialog.Colour = env.T("Flagged by Auto-Review"), theme.Error
	}
	if a.editing != nil {
		a.dialog.Hints = []widget.Hint{
			{Key: "enter", Label: env.T("allow as edited"), Do: func() { a.editing.Handle(ui.Key{Name: "enter"}) }},
			{Key: "ctrl+j", Label: env.T("new line")},
			{Key: "esc", Label: env.T("back"), Do: func() { a.editing, a.dialog.Body = nil, a.form }},
		}
		return
	}
	a.why.Set(a.grounds)
	a.buttons.Items = a.choices()
	last := len(a.buttons.Items) - 1
	newlyFlagged := asked.Review == ports.ReviewFlagged && !a.flagged
	a.flagged = asked.Review == ports.ReviewFlagged
	if newlyFlagged || a.buttons.Current > last || a.buttons.Items[a.buttons.Current].Disabled {
		a.buttons.Current = last // Enter now declines
	}
	if a.form.Current() == a.reason {
		a.dialog.Hints = a.withInterrupt(widget.Hint{Key: "enter", Label: env.T("decline")}, widget.Hint{Key: "tab", Label: env.T("buttons")})
		return
	}
	a.dialog.Hints = a.withInterrupt(
		widget.Hint{Key: "y", Label: env.T("allow")}, widget.Hint{Key: "n", Label: env.T("decline")},
		widget.Hint{Key: "r", Label: env.T("give a reason"), Do: func() { a.form.MoveTo(a.reason) }})
}

// choices gives no letter to editing or to the answers that are remembered, so
// that stray typing can neither make a rule nor end up in a command.
func (a *approval) choices() []widget.Button {
	objecting := strings.TrimSpace(a.reason.Text()) != ""
	allow := func(label, key string, verdict ports.Verdict) widget.Button {
		return widget.Button{Label: label, Key: key, Disabled: objecting, Press: func() { a.answer(ports.Answer{Verdict: verdict}) }}
	}
	buttons := []widget.Button{allow(a.env.T("Allow"), "y", ports.AllowOnce)}
	if len(a.question.Approval.Rules) > 0 {
		buttons = append(buttons,
			allow(a.env.T("For session"), "", ports.AllowForSession),
			allow(a.env.T("For project"), "", ports.AllowForProject))
	}
	return append(buttons,
		widget.Button{Label: a.env.T("Edit"), Disabled: objecting, Press: a.edit},
		widget.Button{Label: a.env.T("Decline"), Key: "n", Press: a.decline})
}

func (a *approval) decline() {
	a.answer(ports.Answer{Verdict: ports.Decline, Reason: strings.TrimSpace(a.reason.Text())})
}

func (a *approval) heading(width int) []ui.Line {
	asked := a.question.Approval
	title := ui.Line{ui.Strong(theme.Text, language.Phrase(a.env.Catalogue, asked.Call.Title.Verb))}
	if asked.Preview.Terminal == nil { // a command is shown whole below
		title = append(title, ui.Span{Text: " " + asked.Call.Title.Subject})
	} else if dir := asked.Preview.Terminal.Dir; dir != "" {
		title = append(title, ui.Ink(theme.Muted, " "+a.env.T("in %s", dir)))
	}
	return []ui.Line{widget.Spread(title, ui.Line{ui.Ink(theme.Muted, asked.Call.Tool)}, width)}
}

// grounds says why the call needs approval, and what a lasting answer would cover.
func (a *approval) grounds(width int) []ui.Line {
	env, asked := a.env, a.question.Approval
	note := func(colour theme.Token, mark, text string) []ui.Line {
		return widget.Indent(ui.Ink(colour, mark+" "), widget.Paragraph(colour, text)(width-2))
	}
	var review, rules []ui.Line
	switch asked.Review {
	case ports.ReviewPending:
		review = note(theme.Secondary, "○", env.T("Evaluating… You can decide without waiting."))
	case ports.ReviewPassed:
		review = note(theme.Success, "✓", env.T("Auto-Review found it safe."))
	case ports.ReviewFlagged:
		review = note(theme.Error, "✗", asked.ReviewNote)
	case ports.ReviewFailed:
		review = note(theme.Warning, "✗", env.T("Auto-Review failed: %s", asked.ReviewNote))
	}
	if len(asked.Rules) > 0 {
		rules = widget.Paragraph(theme.Muted, env.T("Rule for the session or project: %s", strings.Join(asked.Rules, ", ")))(width)
	}
	return slices.Concat(widget.Paragraph(theme.Muted, env.T("Needs approval: %s", language.Reason(env.Catalogue, asked.Reason)))(width), review, rules)
}

func (a *approval) edit() {
	original, toArguments := editable(*a.question.Approval)
	a.editing = widget.NewInput(a.env, "", editor.Options{MultiLine: true})
	a.editing.MaxRows = 8
	a.editing.SetText(original)
	shown := a.editing.Text()
	a.editing.Entered = func(text string) {
		arguments, ok := toArguments(text)
		switch {
		case text == shown:
			a.answer(ports.Answer{Verdict: ports.AllowOnce})
		case ok:
			a.answer(ports.Answer{Verdict: ports.AllowOnce, Arguments: arguments})
		default:
			a.editing.Problem = a.env.T("This is not a JSON object. Correct it, or go back.")
		}
	}
	a.dialog.Body = widget.NewForm(widget.Label(a.heading), widget.Gap{}, a.editing)
	a.dialog.Body.Focus(true)
}
