package themeedit

import (
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/domain/palette"
	"icode/ports"
)

// rows is the fields under their headings. Tab leaves it in one step.
type rows struct {
	*widget.Form
	height int
}

func newRows(p *pane) *rows {
	var blocks []widget.Block
	headings := [...]ui.Msg{
		palette.Base: "Colors", palette.Texts: "Text", palette.Conversation: "Conversation", palette.Buttons: "Buttons",
		palette.Borders: "Borders", palette.Controls: "Controls", palette.Footer: "Footer", palette.Code: "Code",
	}
	fields := palette.Fields()
	for i, field := range fields {
		if i == 0 || field.Group != fields[i-1].Group {
			blocks = append(blocks, widget.Blank(), widget.Heading(p.env.T(headings[field.Group])))
		}
		if !field.RGBOnly || !p.draft.loaded.ANSI {
			blocks = append(blocks, &row{pane: p, field: field})
		}
	}
	return &rows{Form: widget.NewForm(blocks[1:]...)}
}

func (r *rows) Height(int) int { return r.height }

func (r *rows) Handle(input ui.Input) bool {
	switch widget.KeyName(input) {
	case "tab", "shift+tab":
		return false
	case "pgup":
		return r.page("up")
	case "pgdn":
		return r.page("down")
	}
	return r.Form.Handle(input)
}

// page takes the cursor along, so that Enter never opens a field that is out of sight.
func (r *rows) page(key string) bool {
	for range r.height - 1 {
		r.Form.Handle(ui.Key{Name: key})
	}
	return true
}

// row is one field: its swatch, its name, and a way back if it has changed.
type row struct {
	pane    *pane
	field   palette.Field
	focused bool
}

const (
	nameColumn = 6 // after the pointer and the swatch
	resetWidth = 2
	// roomyText fits the longest name beside a colour.
	roomyText = 36
)

func (r *row) Focus(on bool)        { r.focused = on }
func (r *row) Height(width int) int { return len(r.text(width)) }

// text is the name and the value, which goes below it rather than be cut.
func (r *row) text(width int) []ui.Line {
	p, name, room := r.pane, r.field.Name, width-nameColumn-resetWidth
	label := ui.Line{{Text: name}}
	if r.focused {
		label = ui.Line{ui.Strong(theme.Primary, name)}
	}
	value := ui.Ink(theme.Muted, p.draft.values()[name])
	alone := ports.Theme{ANSI: p.draft.loaded.ANSI, Values: map[string]string{name: value.Text}}
	switch {
	case value.Text != "" && palette.Check(alone) != nil:
		label = append(ui.Line{ui.Ink(theme.Error, "✗ ")}, label...)
	case value.Text == "" && room >= roomyText:
		value = ui.Ink(theme.Faint, p.env.T("auto"))
	}
	if value.Text == "" {
		return []ui.Line{label}
	}
	if label.Width()+2+max(4, ui.Width(value.Text)) <= room {
		return []ui.Line{widget.Spread(label, ui.Line{value}, room)}
	}
	lines := []ui.Line{label}
	for _, line := range ui.WrapText(value.Text, value.Style, room) {
		lines = append(lines, append(ui.Line{widget.Cell(theme.Text, "", max(0, room-line.Width()))}, line...))
	}
	return lines
}

// drawSwatch frames a colour, so that one like the panel's shows too.
func drawSwatch(c ui.Canvas, x, width int, colour palette.Colour) {
	c.Line(x, 0, ui.Ink(theme.Faint, "▕"))
	c.Sub(x+1, 0, width, 1).Swatch(colour)
	c.Line(x+1+width, 0, ui.Ink(theme.Faint, "▏"))
}

func (r *row) Draw(c ui.Canvas) {
	width, _ := c.Size()
	p, name := r.pane, r.field.Name
	drawPointer(c, r.focused)
	drawSwatch(c, 1, 3, p.colours[name])
	for y, line := range r.text(width) {
		c.Line(nameColumn, y, line...)
	}
	c.OnClick(func() { p.pick(r.field) })
	if p.draft.changed(name) {
		button := c.Sub(width-resetWidth, 0, resetWidth, 1)
		button.Line(1, 0, ui.Strong(theme.Warning, "↺"))
		button.OnClick(func() { p.reset(name) })
	}
}

func (r *row) Handle(input ui.Input) bool {
	switch widget.KeyName(input) {
	case "enter", "space":
		r.pane.pick(r.field)
	case "backspace", "delete":
		r.pane.reset(r.field.Name)
	default:
		return false
	}
	return true
}

func drawPointer(c ui.Canvas, focused bool) {
	if focused {
		c.Line(0, 0, ui.Strong(theme.Primary, "›"))
	}
}
