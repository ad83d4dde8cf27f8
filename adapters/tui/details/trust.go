package details

import (
	"strings"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// NewTrust makes the dialog of what a project brings. It opens while the user may still be
// typing, so no letter answers it, and Enter alone declines.
func NewTrust(env ui.Env, review ports.TrustReview, trust func()) *widget.Dialog {
	text := widget.NewText(func(width int) []ui.Line { return trustLines(env, review, width) })
	d := &widget.Dialog{Title: env.T("This project is trusted"), Width: 90, Body: widget.NewForm(text)}
	d.Hints = []widget.Hint{{Key: "↑↓", Label: env.T("scroll")}, d.Escape(env.T("close"))}
	if review.Pending() {
		buttons := widget.NewButtons(
			widget.Button{Label: env.T("Trust"), Press: func() { d.Close(); trust() }},
			widget.Button{Label: env.T("Cancel"), Press: d.Close})
		buttons.Current = 1
		d.Title, d.Colour = env.T("Trust this project?"), theme.Warning
		d.Body = widget.NewForm(text, widget.Gap{}, buttons)
		d.Hints = append([]widget.Hint{{Key: "←→", Label: env.T("choose")}}, d.Hints...)
	}
	return d
}

func trustLines(env ui.Env, review ports.TrustReview, width int) []ui.Line {
	lines := widget.Heading(review.Dir)(width)
	about := env.T("Trust loads its settings, agents, skills and commands, also those added later. " +
		"Hooks and MCP servers need it again when they change.")
	if !review.Pending() {
		about = env.T("/trust revoke ends that.")
	}
	lines = append(lines, widget.Paragraph(theme.Muted, about)(width)...)
	lines = append(lines, nil)
	if len(review.Items) == 0 {
		return append(lines, widget.Paragraph(theme.Text, env.T("It holds nothing yet that needs trust."))(width)...)
	}
	for _, item := range review.Items {
		var state ui.Line
		if item.Trusted {
			state = ui.Line{ui.Ink(theme.Success, "✓ "+env.T("trusted"))}
		} else if item.StartsPrograms {
			state = ui.Line{ui.Ink(theme.Warning, env.T("starts programs unasked"))}
		}
		lines = append(lines, widget.Spread(ui.Line{ui.Strong(theme.Secondary, item.Name)}, state, width))
		lines = append(lines, behind("  ", strings.Join(item.Entries, ", "), width)...)
		// The bar keeps a file's text from passing for the dialog's own.
		lines = append(lines, behind("  │ ", item.Text, width)...)
	}
	return lines
}

// behind lays a text out with a margin before every row.
func behind(margin, text string, width int) (lines []ui.Line) {
	if text == "" {
		return nil
	}
	for _, row := range widget.Paragraph(theme.Text, text)(width - ui.Width(margin)) {
		lines = append(lines, append(ui.Line{ui.Ink(theme.Faint, margin)}, row...))
	}
	return lines
}
