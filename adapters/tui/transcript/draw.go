package transcript

import (
	"icode/adapters/tui/rows"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
)

// Draw paints the rows that are in view.
func (v *View) Draw(c ui.Canvas) {
	width, height := c.Size()
	if v.glimpsedAt != 0 {
		v.Rest()
	}
	if v.search != nil {
		height--
		v.search.drawBar(c.Sub(0, height, width, 1))
	}
	if v.cursor != nil {
		height--
		v.cursor.drawBar(c.Sub(0, height, width, 1))
	}
	v.resize(width, max(0, height))
	v.settle()
	c.OnMouse(v.mouse)

	moving := false
	v.shown = v.shown[:0]
	for at := v.top; at != v.end() && len(v.shown) < height; at = v.move(at, 1) {
		v.drawRow(c.Sub(0, len(v.shown), width, 1), at)
		v.shown = append(v.shown, at)
		moving = moving || v.sheet(at.entry).moving
	}
	if moving {
		v.tick()
	}
	if v.held && v.search == nil && v.cursor == nil && !v.selection.pressed {
		label := " ▾ " + v.env.T("Latest (Ctrl+End)") + " "
		button := c.Sub(width-ui.Width(label), height-1, ui.Width(label), 1).Fill(theme.Panel)
		button.Line(0, 0, ui.Ink(theme.Muted, label))
		button.OnClick(v.Follow)
	}
}

func (v *View) drawRow(c ui.Canvas, at place) {
	sheet := v.sheet(at.entry)
	row := sheet.rows[at.row]
	if v.cursor != nil && v.cursor.place() == at {
		c = c.Fill(theme.Cursor)
		defer c.Line(0, 0, ui.Strong(theme.Primary, "›"))
	}
	c = c.Sub(c.Line(sheet.indent, 0, row.Gutter...), 0, v.width, 1)
	if row.Fill != theme.Inherit {
		c = c.Fill(row.Fill)
	}
	c.Line(0, 0, row.Text...)
	if v.search != nil {
		v.search.drawMatches(c, at)
	}
	if from, to, ok := v.selection.cells(at); ok {
		mark(c, row, from, to, ui.Style{Bg: theme.Selection})
	}
}

// mark draws some cells of a row again, in another style.
func mark(c ui.Canvas, row rows.Row, from, to int, style ui.Style) {
	x := 0
	for cluster, width := range ui.Clusters(row.Text.String()) {
		if x < to && x+width > from {
			c.Line(x, 0, ui.Span{Text: cluster, Style: style})
		}
		x += width
	}
}

// tick asks for one more frame. Only something that moves on screen asks again.
func (v *View) tick() {
	if v.ticking {
		return
	}
	v.ticking = true
	v.env.After(ui.SpinnerStep, func() {
		v.ticking = false
		for _, e := range v.cached {
			if e.laid != nil && e.laid.moving {
				e.changed()
			}
		}
	})
}
