package settings

import (
	"slices"
	"strings"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	schema "icode/domain/settings"
)

const (
	helpRows    = 2
	troubleRows = 3
)

// Height implements widget.Block. The dialog has a fixed one.
func (s *Screen) Height(int) int { return 0 }

// Draw puts what is known of the current setting, and the status, under the page.
func (s *Screen) Draw(c ui.Canvas) {
	if s.rows == nil {
		return
	}
	width, height := c.Size()
	foot := s.foot(width)
	s.page().Draw(c.Sub(0, 0, width, height-len(foot)))
	for y, line := range foot {
		c.Line(0, height-len(foot)+y, line...)
	}
}

func (s *Screen) foot(width int) []ui.Line {
	rule, help := ui.Line{}, make([]ui.Line, helpRows)
	if r := s.current(); r != nil {
		rule = ui.Line{ui.Ink(theme.Muted, r.Key+" · "+s.env.T(moment(r.Applies))+" ")}.Truncate(width)
		copy(help, fit(theme.Text, s.env.T(ui.Msg(r.Help)), width, helpRows))
	}
	rule = append(rule, ui.Ink(theme.Faint, strings.Repeat("─", width-rule.Width())))
	lines := append(append([]ui.Line{rule}, help...), fit(theme.Warning, s.trouble, width, troubleRows)...)
	left := s.listHint()
	for _, line := range s.status(width) {
		if left.Width()+line.Width()+2 > width {
			left = nil
		}
		space := ui.Span{Text: strings.Repeat(" ", max(0, width-left.Width()-line.Width()))}
		lines, left = append(lines, slices.Concat(left, ui.Line{space}, line)), nil
	}
	return lines
}

// listHint says how to add an entry, while a list has the keyboard.
func (s *Screen) listHint() ui.Line {
	if r := s.current(); r == nil || r.Type != schema.List || r.look.ReadOnly {
		return nil
	}
	return ui.Line{ui.Ink(theme.Primary, s.env.T("One per line; Ctrl+J adds a line"))}
}

// fit wraps text into at most some rows.
func fit(colour theme.Token, text string, width, rows int) []ui.Line {
	lines := widget.Paragraph(colour, text)(width)
	if len(lines) > rows {
		lines[rows-1] = append(append(lines[rows-1], ui.Ink(colour, " ")), lines[rows]...).Truncate(width)
	}
	return lines[:min(rows, len(lines))]
}

func moment(applies schema.Moment) ui.Msg {
	switch applies {
	case schema.Immediately:
		return "applies at once"
	case schema.OnClose:
		return "applies on close"
	case schema.NextLaunch:
		return "applies at the next launch"
	case schema.Restart:
	}
	return "applies after restart"
}

func (s *Screen) status(width int) []ui.Line {
	var parts []string
	onClose, restart := s.waiting()
	if onClose > 0 && s.deps.Busy() {
		parts = append(parts, s.env.T("Changes apply when the current turn ends"))
	} else if onClose > 0 {
		parts = append(parts, s.env.T("Changes apply on close (reload)"))
	}
	if restart > 0 {
		parts = append(parts, s.env.N(restart, "%d change applies after restart", "%d changes apply after restart"))
	}
	if len(parts) == 0 {
		return widget.Paragraph(theme.Muted, s.env.T("Changes are saved as you make them"))(width)
	}
	return widget.Paragraph(theme.Warning, strings.Join(parts, " · "))(width)
}

// heading joins titles of the schema, in the language of the moment.
func (s *Screen) heading(titles ...string) widget.Title {
	return func(width int) []ui.Line {
		words := make([]string, len(titles))
		for i, title := range titles {
			words[i] = s.env.T(ui.Msg(title))
		}
		return widget.Heading(strings.Join(words, " › "))(width)
	}
}
