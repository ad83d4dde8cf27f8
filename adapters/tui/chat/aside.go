package chat

import (
	"context"
	"slices"

	"icode/adapters/tui/markdown"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// showAside waits for the answer to a side question in a dialog, whose closing abandons it.
// The wait is not the connection's, which stays free for the turn.
func showAside(env ui.Env, question string, aside ports.Aside) {
	under := func(body widget.Label) widget.Label {
		return func(width int) []ui.Line {
			return slices.Concat(widget.Paragraph(theme.Secondary, question)(width), []ui.Line{nil}, body(width))
		}
	}
	text := widget.NewText(under(widget.Paragraph(theme.Muted, env.T("Waiting for the answer…"))))
	ctx, cancel := context.WithCancel(context.Background())
	d := &widget.Dialog{Title: env.T("Side question"), Width: 90, Body: widget.NewForm(text), Closed: cancel}
	d.Hints = []widget.Hint{{Key: "↑↓", Label: env.T("scroll")}, d.Escape(env.T("close"))}
	d.Open(env)
	env.Go(func(program context.Context) func() {
		defer context.AfterFunc(program, cancel)()
		answer, err := aside(ctx)
		return func() {
			if err != nil {
				text.Set(under(widget.Paragraph(theme.Error, err.Error())))
				return
			}
			text.Set(under(func(width int) []ui.Line { return markdown.Render(answer, width) }))
			copyIt := widget.Hint{Key: "c", Label: env.T("copy"), Do: func() { env.Copy(answer) }}
			d.Hints = slices.Insert(d.Hints, 0, copyIt)
		}
	})
}
