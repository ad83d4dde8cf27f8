package editor

import (
	"math"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
)

// Height is how many rows the text takes at a width.
func (e *Editor) Height(width int) int { return len(e.layout(width)) }

// layout brings the view up to date with the text.
func (e *Editor) layout(width int) []row {
	if !e.MultiLine || width <= 0 {
		width = math.MaxInt32
	}
	return e.view.layout(e.text, width, glyphs{masked: e.Masked, chips: e.chips})
}

// Draw shows the part of the text that holds the caret.
func (e *Editor) Draw(c ui.Canvas) {
	width, height := c.Size()
	if width == 0 || height == 0 {
		return
	}
	rows, v := e.layout(width), &e.view
	x, y := v.place(e.caret)
	v.top = scroll(v.top, y, height, len(rows))
	if !e.MultiLine {
		v.left = scroll(v.left, x, width, v.glyphs.width(e.text)+1)
	}
	if !e.Focused && !e.MultiLine { // a field at rest reads from its start
		v.left = 0
	}
	if e.Empty() {
		c.Line(0, 0, ui.Line{ui.Ink(theme.Faint, e.Placeholder)}.Truncate(width)...)
	}
	for i, r := range rows[v.top:min(len(rows), v.top+height)] {
		column := -v.left
		for _, character := range characters(e.text[r.start:r.end]) {
			if column = c.Line(column, i, v.glyphs.span(character)); column >= width {
				break
			}
		}
	}
	if e.Focused {
		c.Cursor(x-v.left, y-v.top)
	}
	c.OnMouse(e.mouse)
}

// Hidden is how many rows lay above and below a canvas of this height at the last Draw.
func (e *Editor) Hidden(height int) (above, below int) {
	return e.view.top, max(0, len(e.view.rows)-e.view.top-height)
}

// scroll moves a window over total places as little as it takes to show one.
func scroll(start, shown, size, total int) int {
	return max(0, shown-size+1, min(start, shown, total-size))
}

func (e *Editor) mouse(m ui.Mouse) bool {
	switch m.Action {
	case ui.Press:
		if e.OnPress != nil {
			e.OnPress()
		}
		rows := e.layout(e.view.width)
		e.caret, e.last = e.view.offset(rows[min(m.Y+e.view.top, len(rows)-1)], m.X+e.view.left), moved
		return true
	case ui.WheelUp:
		return e.moveRows(-1)
	case ui.WheelDown:
		return e.moveRows(1)
	default:
		return false
	}
}
