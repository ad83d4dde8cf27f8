package composer

import (
	"cmp"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
)

const (
	maxRows = 8
	gutter  = 4 // the border, a space, the prompt mark and a space
)

// Height is the rows that the composer wants, with its border. It scrolls in fewer.
func (c *Composer) Height(width int) int { return min(c.editor.Height(width-gutter-1), maxRows) + 2 }

// Draw draws the bordered draft.
func (c *Composer) Draw(canvas ui.Canvas) {
	width, height := canvas.Size()
	border, mark := theme.Border, ui.Strong(theme.Primary, "›")
	c.editor.Placeholder = cmp.Or(c.Placeholder, c.env.T("Ask anything · / commands · @ files · ! shell"))
	if c.shell {
		border, mark = theme.Accent, ui.Strong(theme.Accent, "!")
		c.editor.Placeholder = c.env.T("Run a command; its output joins the conversation")
	}
	canvas.Border(border)
	canvas.Line(2, 1, mark)
	c.editor.Focused = c.Focused && (c.completer.popup == nil || c.completer.popup.filter == nil)
	c.editor.OnPress = c.interrupt
	c.editor.Draw(canvas.Sub(gutter, 1, width-gutter-1, height-2))

	if c.shell {
		canvas.Line(2, 0, ui.Strong(border, " "+c.env.T("Shell")+" "))
	}
	above, below := c.editor.Hidden(height - 2)
	if above > 0 {
		caption(canvas, 0, c.env.N(above, "%d row above", "%d rows above"))
	}
	caption(canvas, height-1, c.hint(below))
}

// hint is the text on the bottom border. Ctrl+J is the one newline key that every terminal sends.
func (c *Composer) hint(below int) string {
	switch {
	case c.wait != nil:
		return c.env.T("Loading… Esc cancels")
	case c.completer.popup != nil:
		return ""
	case below > 0:
		return c.env.N(below, "%d row below", "%d rows below")
	case c.afterPaste():
		return c.env.T("Tab expands the paste")
	case c.shell:
		return c.env.T("Enter runs · Esc leaves")
	case !c.editor.Empty():
		return c.env.T("Enter sends · Ctrl+J new line")
	}
	return ""
}

// caption writes at the right end of a border.
func caption(canvas ui.Canvas, y int, text string) {
	if width, _ := canvas.Size(); text != "" {
		canvas.Line(width-ui.Width(text)-4, y, ui.Ink(theme.Faint, " "+text+" "))
	}
}
