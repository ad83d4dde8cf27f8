package question

import (
	"cmp"
	"slices"
	"strings"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

const formWidth = 84

// form asks the agent's own questions: one alone, or several under tabs with a summary.
type form struct {
	*Card
	pages []*page
	tabs  *widget.Tabs // nil for one question
	// leaving is set by an Esc that would throw answers away, until they change.
	leaving []ports.Choice
}

func newForm(card *Card) *form {
	f := &form{Card: card}
	fields := card.question.Form.Fields
	for _, field := range fields {
		f.pages = append(f.pages, newPage(card, field, len(fields) == 1, f.advance))
	}
	card.dialog = widget.Dialog{Title: card.env.T("Question"), Width: formWidth, Body: f.pages[0]}
	if len(fields) == 1 {
		card.dialog.Title = cmp.Or(fields[0].Header, card.dialog.Title)
		return f
	}
	f.tabs = &widget.Tabs{}
	for _, page := range f.pages {
		f.tabs.Pages = append(f.tabs.Pages, widget.Tab{Body: page})
	}
	submit := widget.NewButtons(widget.Button{Label: card.env.T("Submit answers"), Press: f.submit})
	summary := widget.NewForm(widget.Label(f.summary), widget.Gap{}, submit)
	f.tabs.Pages = append(f.tabs.Pages, widget.Tab{Title: card.env.T("Summary"), Body: summary})
	card.dialog.Title, card.dialog.Body = card.env.T("Questions"), f.tabs
	return f
}

func (f *form) choices() []ports.Choice {
	choices := make([]ports.Choice, len(f.pages))
	for i, page := range f.pages {
		choices[i] = page.choice()
	}
	return choices
}

func anyAnswered(choices []ports.Choice) bool {
	return slices.ContainsFunc(choices, func(c ports.Choice) bool { return len(c.Values) > 0 })
}

func (f *form) advance() {
	if f.tabs != nil {
		f.tabs.Show(f.tabs.Current() + 1)
	} else if anyAnswered(f.choices()) {
		f.submit()
	}
}

func (f *form) submit() { f.answer(ports.Answer{Verdict: ports.AllowOnce, Choices: f.choices()}) }

func (f *form) isLeaving() bool {
	return slices.EqualFunc(f.leaving, f.choices(), func(a, b ports.Choice) bool {
		return a.Note == b.Note && slices.Equal(a.Values, b.Values)
	})
}

func (f *form) skip() {
	if anyAnswered(f.choices()) && !f.isLeaving() {
		f.leaving = f.choices()
		return
	}
	f.answer(ports.Answer{Verdict: ports.Decline})
}

func (f *form) refresh() {
	env := f.env
	var hints []widget.Hint
	if f.dock != nil {
		hints = append(hints, widget.Hint{Key: "ctrl+l", Label: env.T("Answer Inline"), Do: f.dock})
	}
	if f.tabs != nil {
		hints = append(hints, widget.Hint{Key: "←→", Label: env.T("questions")})
		for i, page := range f.pages {
			title := cmp.Or(page.field.Header, env.T("Question %d", i+1))
			if len(page.choice().Values) > 0 {
				title = "✓ " + title
			}
			f.tabs.Pages[i].Title = title
		}
	}
	skip := widget.Hint{Key: "esc", Label: env.T("skip"), Do: f.skip}
	if f.isLeaving() {
		skip.Label = env.T("again to discard the answers")
	}
	f.dialog.Hints = append(hints, widget.Hint{Key: "enter", Label: env.T("choose")}, skip)
}

func (f *form) summary(width int) (lines []ui.Line) {
	for _, page := range f.pages {
		choice := page.choice()
		mark, answer := ui.Ink(theme.Success, "✓ "), widget.Paragraph(theme.Text, strings.Join(choice.Values, ", "))
		if len(choice.Values) == 0 {
			mark, answer = ui.Ink(theme.Warning, "○ "), widget.Paragraph(theme.Warning, f.env.T("Not answered"))
		}
		lines = append(lines, widget.Indent(mark, slices.Concat(
			[]ui.Line{ui.Line{ui.Ink(theme.Muted, page.field.Question)}.Truncate(width - 2)},
			answer(width-2),
			widget.Paragraph(theme.Text, choice.Note)(width-2)))...)
	}
	return lines
}
