package details

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// NewContext makes the dialog of what fills the model's window.
func NewContext(env ui.Env, use ports.ContextUse) *widget.Dialog {
	text := widget.NewText(func(width int) []ui.Line { return contextLines(env, use, width) })
	d := &widget.Dialog{Title: env.T("Context"), Width: 70, Body: widget.NewForm(text)}
	d.Hints = []widget.Hint{{Key: "↑↓", Label: env.T("scroll")}, d.Escape(env.T("close"))}
	return d
}

func contextLines(env ui.Env, use ports.ContextUse, width int) []ui.Line {
	const barWidth = 12
	count := func(n int) string { return humanize.Comma(int64(n)) }
	total := max(1, use.Total())
	lines := widget.Heading(env.T("About %s of %s tokens (%d%%)",
		count(total), count(use.Window), 100*total/max(1, use.Window)))(width)
	lines = append(lines, nil)
	for _, part := range use.Parts {
		filled := (barWidth*part.Tokens + total/2) / total
		lines = append(lines, widget.Spread(ui.Line{ui.Ink(theme.Text, env.T(ui.Msg(part.Kind)))}, ui.Line{
			ui.Ink(theme.Text, count(part.Tokens)+"  "),
			ui.Ink(theme.Primary, strings.Repeat("━", filled)),
			ui.Ink(theme.Faint, strings.Repeat("─", barWidth-filled)),
			ui.Ink(theme.Muted, fmt.Sprintf(" %3d%%", 100*part.Tokens/total)),
		}, width))
		for _, share := range part.Largest {
			lines = append(lines, widget.Spread(ui.Line{ui.Ink(theme.Muted, "  "+share.Name)},
				ui.Line{ui.Ink(theme.Muted, count(share.Tokens)+strings.Repeat(" ", barWidth+7))}, width))
		}
	}
	note := env.T("These are estimates.")
	if use.Counted > 0 {
		note = env.T("These are estimates. The latest exchange came to %s.", count(use.Counted))
	}
	return append(append(lines, nil), widget.Paragraph(theme.Muted, note)(width)...)
}
