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
	// rules is what a lasting answer remembers: those on offer, until they are edited.
	rules []string
	// editing has the keys of the editor, while the call or its rules are being edited.
	editing []widget.Hint
}

func newApproval(card *Card) *approval {
	env, asked := card.env, *card.question.Approval
	a := &approval{Card: card, buttons: widget.NewButtons(), rules: asked.Rules}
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
		a.dialog.Hints = a.editing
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
		a.dialog.Hints = a.withInterrupt(widget.Hint{Key: "enter", Label: env.T("decline")},
			widget.Hint{Key: "tab", Label: env.T("buttons")}, a.readChat())
		return
	}
	a.dialog.Hints = a.withInterrupt(
		widget.Hint{Key: "y", Label: env.T("allow")}, widget.Hint{Key: "n", Label: env.T("decline")},
		a.readChat(), widget.Hint{Key: "r", Label: env.T("reason"), Do: func() { a.form.MoveTo(a.reason) }})
}

// choices gives no letter to editing or to the answers that are remembered, so
// that stray typing can neither make a rule nor end up in a command.
func (a *approval) choices() []widget.Button {
	objecting := strings.TrimSpace(a.reason.Text()) != ""
	env := a.env
	allow := func(label string, verdict ports.Verdict, help ...ui.Span) widget.Button {
		return widget.Button{Label: label, Help: help, Disabled: objecting, Press: func() { a.allow(verdict) }}
	}
	buttons := []widget.Button{allow(env.T("Allow"), ports.AllowOnce, ui.Ink(theme.Muted, env.T("This call only")))}
	buttons[0].Key = "y"
	if len(a.rules) > 0 {
		buttons = append(buttons,
			allow(env.T("For session"), ports.AllowForSession,
				ui.Ink(theme.Muted, env.T("Until this session ends:")+" "), ui.Ink(theme.Text, describe(env, a.rules))),
			allow(env.T("For project"), ports.AllowForProject,
				ui.Ink(theme.Muted, env.T("The same, from now on in this project"))))
	}
	buttons = append(buttons, widget.Button{Label: env.T("Edit call"), Disabled: objecting, Press: a.editCall})
	if len(a.question.Approval.Subjects) > 0 {
		buttons = append(buttons, widget.Button{Label: env.T("Edit rule"), Disabled: objecting, Press: a.editRules})
	}
	return append(buttons, widget.Button{Label: env.T("Decline"), Key: "n", Press: a.decline})
}

func (a *approval) allow(verdict ports.Verdict) {
	answer := ports.Answer{Verdict: verdict}
	if verdict != ports.AllowOnce && !slices.Equal(a.rules, a.question.Approval.Rules) {
		answer.Rules = a.rules
	}
	a.answer(answer)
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

// grounds says why the call needs approval.
func (a *approval) grounds(width int) []ui.Line {
	env, asked := a.env, a.question.Approval
	note := func(colour theme.Token, mark, text string) []ui.Line {
		return widget.Indent(ui.Ink(colour, mark+" "), widget.Paragraph(colour, text)(width-2))
	}
	var review []ui.Line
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
	why := env.T("Needs approval: %s", language.Reason(env.Catalogue, asked.Reason))
	return slices.Concat(widget.Paragraph(theme.Muted, why)(width), review)
}

func (a *approval) editCall() {
	original, toArguments := editable(*a.question.Approval)
	input := a.openEditor(original, a.env.T("allow as edited"), widget.Label(a.heading))
	shown := input.Text()
	input.Entered = func(text string) {
		arguments, ok := toArguments(text)
		switch {
		case text == shown:
			a.answer(ports.Answer{Verdict: ports.AllowOnce})
		case ok:
			a.answer(ports.Answer{Verdict: ports.AllowOnce, Arguments: arguments})
		default:
			input.Problem = a.env.T("This is not a JSON object. Correct it, or go back.")
		}
	}
}

// openEditor puts a field, below a heading, in the place of the buttons.
func (a *approval) openEditor(text, enter string, heading widget.Block) *widget.Input {
	input := widget.NewInput(a.env, "", editor.Options{MultiLine: true})
	input.MaxRows = 8
	input.SetText(text)
	a.editing = []widget.Hint{
		{Key: "enter", Label: enter, Do: func() { input.Handle(ui.Key{Name: "enter"}) }},
		{Key: "ctrl+j", Label: a.env.T("new line")},
		{Key: "esc", Label: a.env.T("back"), Do: a.closeEditor},
	}
	a.dialog.Body = widget.NewForm(heading, widget.Gap{}, input)
	a.dialog.Body.Focus(true)
	return input
}

func (a *approval) closeEditor() { a.editing, a.dialog.Body = nil, a.form }
