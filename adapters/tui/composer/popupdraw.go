package composer

import (
	"strings"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
)

const (
	maxPopupRows = 10
	maxLabel     = 32 // cells, for a label that has a detail beside it
)

// popupRow is a choice, or a heading or note if index is negative.
type popupRow struct {
	index int
	text  ui.Span
}

// DrawPopup draws the open pop-up, if any, at the foot of the canvas above the composer.
func (c *Composer) DrawPopup(above ui.Canvas) {
	p := c.completer.popup
	if p == nil {
		return
	}
	width, room := above.Size()
	rows, current := p.rows(width - gutter - 2)
	shown := max(1, min(len(rows), maxPopupRows, room-1))
	p.top = max(0, current-shown+1, min(p.top, current-1, len(rows)-shown))
	canvas := above.Sub(0, room-shown-1, width, shown+1).Fill(theme.Overlay)
	canvas.OnMouse(func(m ui.Mouse) bool {
		p.move(map[ui.MouseAction]int{ui.WheelUp: -1, ui.WheelDown: 1}[m.Action])
		return true
	})
	p.drawHeader(canvas, c.Focused)
	column := p.labelWidth(width)
	for y, row := range rows[p.top : p.top+shown] {
		line := canvas.Sub(0, y+1, width, 1)
		if row.index < 0 {
			line.Line(2, 0, row.text)
			continue
		}
		p.drawChoice(line, row.index, column)
		take := p.choices[row.index].take
		line.OnClick(func() {
			if c.completer.popup == p && c.wait == nil {
				take(true)
			}
		})
	}
}

// rows also gives the row of the selected choice.
func (p *popup) rows(width int) (rows []popupRow, current int) {
	group := ""
	if p.note != "" {
		for _, line := range ui.WrapText(p.note, ui.Style{}, width) {
			rows = append(rows, popupRow{-1, ui.Ink(theme.Warning, line.String())})
		}
	}
	for i, choice := range p.choices {
		if choice.group != group {
			group, rows = choice.group, append(rows, popupRow{-1, ui.Strong(theme.Muted, choice.group)})
		}
		if i == p.selected {
			current = len(rows)
		}
		rows = append(rows, popupRow{index: i})
	}
	switch {
	case len(rows) > 0:
		return rows, current
	case p.searching:
		return []popupRow{{-1, ui.Ink(theme.Muted, p.env.T("Searching…"))}}, 0
	}
	return []popupRow{{-1, ui.Ink(theme.Muted, p.env.T("No results"))}}, 0
}

func (p *popup) drawHeader(canvas ui.Canvas, focused bool) {
	width, _ := canvas.Size()
	hint := p.env.T("Esc close")
	if len(p.choices) > 0 {
		hint = p.env.T("%d/%d · Enter choose · Esc close", p.selected+1, len(p.choices))
	}
	right := width - ui.Width(hint) - 2
	canvas.Line(right, 0, ui.Ink(theme.Faint, hint))
	left := canvas.Line(2, 0, ui.Strong(theme.Muted, p.title)) + 2
	if p.filter != nil {
		p.filter.Focused = focused
		p.filter.Draw(canvas.Sub(left, 0, right-left-1, 1))
	}
}

func (p *popup) labelWidth(width int) (cells int) {
	for _, choice := range p.choices {
		if choice.detail != "" {
			cells = max(cells, ui.Width(choice.label))
		}
	}
	return min(cells, max(maxLabel, width/2))
}

func (p *popup) drawChoice(canvas ui.Canvas, index, column int) {
	width, _ := canvas.Size()
	choice, room := p.choices[index], width-gutter-2
	label := ui.Span{Text: choice.label}
	if index == p.selected {
		canvas = canvas.Fill(theme.Cursor)
		canvas.Line(2, 0, ui.Strong(theme.Primary, "›"))
		label.Style.Attr = ui.Bold
	}
	if choice.disabled {
		label.Style.Fg = theme.Faint
	}
	switch {
	case p.topic == files && choice.detail == "":
		canvas.Line(gutter, 0, pathLine(label, room)...)
	case choice.detail == "":
		canvas.Line(gutter, 0, ui.Line{label}.Truncate(room)...)
	default:
		canvas.Line(gutter, 0, ui.Line{label}.Truncate(column)...)
		canvas.Line(gutter+column+2, 0, ui.Line{ui.Ink(theme.Muted, choice.detail)}.Truncate(room-column-2)...)
	}
}

// pathLine mutes a path's folders, and shortens them before its name.
func pathLine(path ui.Span, room int) ui.Line {
	cut := strings.LastIndexByte(strings.TrimSuffix(path.Text, "/"), '/') + 1
	name := ui.Span{Text: path.Text[cut:], Style: path.Style}
	folders := ui.Line{ui.Ink(theme.Muted, path.Text[:cut])}.Truncate(max(0, room-ui.Width(name.Text)))
	return append(folders, name).Truncate(room)
}
