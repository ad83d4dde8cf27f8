package widget

import (
	"slices"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
)

// Field is what every field of a form has.
type Field struct {
	Label string
	// Help stands under the value, and so does Problem, which says what is wrong with it.
	Help, Problem string
	// ReadOnly shows the value and refuses changes.
	ReadOnly bool

	focused bool
	column  int // where the value starts
}

// labelled is a field whose value stands beside its label.
type labelled interface{ labelled() *Field }

// alignLabels starts the values of a form's fields in one column.
func alignLabels(blocks []Block, width int) {
	var fields []*Field
	widest := 0
	for _, block := range blocks {
		if l, ok := block.(labelled); ok {
			field := l.labelled()
			fields, widest = append(fields, field), max(widest, ui.Width(field.Label))
		}
	}
	for _, field := range fields {
		if field.column = 0; field.Label != "" {
			field.column = gutter + min(widest, width/2) + 2
		}
	}
}

// Spaced puts a spacer between neighbouring fields, so that their boxes do not run
// together. Check boxes stay close to each other.
func Spaced(spacer Block, blocks ...Block) (spaced []Block) {
	afterField, afterBox := false, false
	for _, block := range blocks {
		field, box := false, false
		switch block.(type) {
		case *Toggle, *Switch:
			field = true
		case labelled:
			field, box = true, true
		}
		if field && afterField && (box || afterBox) {
			spaced = append(spaced, spacer)
		}
		spaced, afterField, afterBox = append(spaced, block), field, box
	}
	return spaced
}

// Focus implements Control.
func (f *Field) Focus(on bool) { f.focused = on }

func (f *Field) labelStyle() ui.Style {
	switch {
	case f.ReadOnly:
		return ui.Style{Fg: theme.ControlMutedText}
	case f.focused:
		return ui.Style{Fg: theme.Primary, Attr: ui.Bold}
	}
	return ui.Style{}
}

func (f *Field) label() []ui.Line {
	return Indent(pointer(f.focused), ui.WrapText(f.Label, f.labelStyle(), max(1, f.column-gutter-2)))
}

func (f *Field) notes(width int) []ui.Line {
	return slices.Concat(
		Indent(ui.Ink(theme.Error, "✗ "), Paragraph(theme.Error, f.Problem)(width-2)),
		Paragraph(theme.Muted, f.Help)(width))
}

// height is that of the field, given that of its value.
func (f *Field) height(width, value int) int {
	return max(len(f.label()), value+len(f.notes(width-f.column)))
}

// drawAround draws the label and the notes, and returns the place for the value.
func (f *Field) drawAround(c ui.Canvas, value int) ui.Canvas {
	width, height := c.Size()
	drawLines(c, f.label())
	drawLines(c.Sub(f.column, value, width-f.column, height-value), f.notes(width-f.column))
	return c.Sub(f.column, 0, width-f.column, value)
}

// drawBox is drawAround for a value that stands in a box.
func (f *Field) drawBox(c ui.Canvas, value int) ui.Canvas {
	background := theme.Control
	if f.ReadOnly {
		background = theme.ControlDisabled
	}
	return f.drawAround(c, value).Fill(background)
}

// Toggle is a field that is on or off. Space, Enter or a click flips it.
type Toggle struct {
	Field
	On bool
	// Radio draws it as one of several that exclude each other. Changed sees to that.
	Radio   bool
	Changed func(on bool)
}

func (t *Toggle) mark() ui.Span {
	off, on := "[ ] ", "[✓] "
	if t.Radio {
		off, on = "○ ", "● "
	}
	if t.On {
		return ui.Ink(theme.Success, on)
	}
	return ui.Ink(theme.Muted, off)
}

func (t *Toggle) lines(width int) []ui.Line {
	width -= gutter + ui.Width(t.mark().Text)
	text := append(ui.WrapText(t.Label, t.labelStyle(), width), t.notes(width)...)
	return Indent(pointer(t.focused), Indent(t.mark(), text))
}

// Height implements Block.
func (t *Toggle) Height(width int) int { return len(t.lines(width)) }

// Draw implements Block.
func (t *Toggle) Draw(c ui.Canvas) {
	Label(t.lines).Draw(c)
	c.OnClick(t.Flip)
}

// Flip changes the value as the user would.
func (t *Toggle) Flip() {
	if t.ReadOnly {
		return
	}
	if t.On, t.Problem = !t.On, ""; t.Changed != nil {
		t.Changed(t.On)
	}
}

// Handle implements Control.
func (t *Toggle) Handle(input ui.Input) bool {
	if name := KeyName(input); name != "space" && name != "enter" {
		return false
	}
	t.Flip()
	return true
}

// Switch is a Toggle for a form of labels and values: its state stands among the values.
type Switch struct {
	Toggle
	Env ui.Env
}

func (s *Switch) labelled() *Field { return &s.Field }

// Height implements Block.
func (s *Switch) Height(width int) int { return s.height(width, 1) }

// Draw implements Block.
func (s *Switch) Draw(c ui.Canvas) {
	state := ui.Ink(theme.Muted, s.Env.T("Off"))
	if s.On {
		state = ui.Ink(theme.Text, s.Env.T("On"))
	}
	s.drawAround(c, 1).Line(1, 0, s.mark(), state)
	c.OnClick(s.Flip)
}

// Choice is a field with one of several values. Space, Enter or a click lists them.
type Choice struct {
	Field
	Env     ui.Env
	Options []Option
	Value   string
	Changed func(value string)
}

func (c *Choice) labelled() *Field { return &c.Field }

// Height implements Block.
func (c *Choice) Height(width int) int { return c.height(width, 1) }

// Draw implements Block.
func (c *Choice) Draw(canvas ui.Canvas) {
	shown := c.Value
	if i := indexOf(c.Options, c.Value); i >= 0 {
		shown = c.Options[i].label()
	}
	box := c.drawBox(canvas, 1)
	width, _ := box.Size()
	box.Line(1, 0, Cell(theme.Text, shown, width-3), ui.Ink(theme.Muted, "▾"))
	canvas.OnClick(c.open)
}

func (c *Choice) open() {
	if c.ReadOnly {
		return
	}
	Pick(c.Env, Picking{Title: c.Label, Options: c.Options, Current: c.Value, Chosen: func(value string) {
		changed := value != c.Value
		if c.Value, c.Problem = value, ""; changed && c.Changed != nil {
			c.Changed(value)
		}
	}})
}

// Handle implements Control.
func (c *Choice) Handle(input ui.Input) bool {
	if name := KeyName(input); name != "space" && name != "enter" {
		return false
	}
	c.open()
	return true
}
