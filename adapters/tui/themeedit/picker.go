package themeedit

import (
	"errors"
	"strings"

	"icode/adapters/tui/editor"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/domain/palette"
)

// picker chooses the colour of one field. Nothing reaches the draft until it is confirmed.
type picker struct {
	pane  *pane
	field palette.Field
	// opened is the field's text when the picker opened, and before how that looked.
	opened string
	before palette.Colour

	text   string // "" leaves the colour to be worked out
	colour palette.Colour
	// hsv is kept beside the colour, since a grey forgets its hue.
	hsv [3]float64

	dialog  *widget.Dialog
	modes   *modes
	input   *widget.Input
	buttons *widget.Buttons
	room    int // the rows that a grid may take
}

func newPicker(p *pane, field palette.Field) *picker {
	k := &picker{pane: p, field: field, opened: p.draft.values()[field.Name], before: p.colours[field.Name]}
	env := p.env
	k.input = widget.NewInput(env, env.T("Value"), editor.Options{Placeholder: env.T("automatic")})
	k.input.Check, k.input.Entered = k.check, func(string) { k.confirm() }
	k.input.Edited = func(text string) {
		if k.check(text) == nil {
			k.setText(strings.TrimSpace(text))
		}
	}
	k.buttons = widget.NewButtons(
		widget.Button{Label: env.T("Confirm"), Press: k.confirm},
		widget.Button{Label: env.T("Restore"), Press: k.restore},
		widget.Button{Label: env.T("Cancel"), Press: p.closePicker})
	k.modes = &modes{titles: [2]string{env.T("RGB / HSV"), env.T("256 colors")}, changed: k.layOut, entered: k.confirm}
	if p.draft.loaded.ANSI {
		k.modes.titles[0] = env.T("ANSI")
	}
	k.dialog = &widget.Dialog{Title: field.Name, Docked: true, Hints: []widget.Hint{
		{Key: "enter", Label: env.T("confirm")}, {Key: "esc", Label: env.T("cancel"), Do: p.closePicker},
	}}
	k.restore()
	k.layOut()
	return k
}

// layOut builds the form for the mode, with the keyboard on the modes.
func (k *picker) layOut() {
	blocks := []widget.Block{k.modes}
	switch {
	case k.modes.current == 1:
		blocks = append(blocks, xtermGrid(k))
	case k.pane.draft.loaded.ANSI:
		blocks = append(blocks, widget.Gap{}, ansiGrid(k), widget.Gap{})
	default:
		blocks = append(append(append(blocks, widget.Gap{}), sliders(k)...), widget.Gap{})
	}
	if k.dialog.Body != nil {
		k.dialog.Body.Focus(false)
	}
	k.dialog.Body = widget.NewForm(append(blocks, k.input, comparison{k}, widget.Gap{}, k.buttons)...)
	k.dialog.Body.Focus(true)
}

func (k *picker) check(text string) error {
	if strings.TrimSpace(text) == "" && k.field.Name != "primary" || text == k.opened {
		return nil
	}
	colour, err := k.field.Parse(text, k.pane.draft.loaded.ANSI)
	if err == nil && k.field.Opaque && colour.Clear > 0 {
		return errors.New(k.pane.env.T("This colour must be opaque."))
	}
	return err
}

// setText previews a value, and moves the sliders to it.
func (k *picker) setText(text string) {
	k.text = text
	k.pane.preview(k.pane.draft.with(k.field.Name, text))
	colour, err := k.field.Parse(text, k.pane.draft.loaded.ANSI)
	if err != nil || (k.field.Opaque && colour.Clear > 0) {
		colour = k.pane.colours[k.field.Name]
	}
	k.colour = colour
	k.hsv[0], k.hsv[1], k.hsv[2] = colour.HSV()
}

func (k *picker) setColour(colour palette.Colour) {
	k.setText(colour.String())
	k.input.SetText(k.text)
}

func (k *picker) restore() {
	k.setText(k.opened)
	k.input.SetText(k.opened)
}

func (k *picker) confirm() {
	if k.input.Commit() {
		k.pane.record(k.pane.draft.with(k.field.Name, k.text))
		k.pane.closePicker()
	}
}

// modes is the row that switches between the two ways of picking.
type modes struct {
	titles           [2]string
	current          int
	focused          bool
	changed, entered func()
}

func (m *modes) Focus(on bool) { m.focused = on }
func (*modes) Height(int) int  { return 1 }

func (m *modes) Draw(c ui.Canvas) {
	drawPointer(c, m.focused)
	x := 2
	for i, title := range m.titles {
		style := ui.Style{Fg: theme.Muted}
		if i == m.current {
			style = ui.Style{Fg: theme.Primary, Bg: theme.Selection, Attr: ui.Bold}
		}
		end := c.Line(x, 0, ui.Span{Text: " " + title + " ", Style: style})
		c.Sub(x, 0, end-x, 1).OnClick(func() { m.show(i) })
		x = end
	}
}

func (m *modes) show(mode int) {
	m.current = mode
	m.changed()
}

func (m *modes) Handle(input ui.Input) bool {
	switch widget.KeyName(input) {
	case "left", "right", "space":
		m.show(1 - m.current)
	case "enter":
		m.entered()
	default:
		return false
	}
	return true
}

// comparison sets the colour as it was beside the colour as it is, with the contrast of text.
type comparison struct{ *picker }

func (comparison) Height(int) int { return 1 }

func (k comparison) Draw(c ui.Canvas) {
	now := k.pane.colours[k.field.Name]
	drawSwatch(c, 1, 4, k.before)
	c.Line(7, 0, ui.Ink(theme.Muted, "›"))
	drawSwatch(c, 8, 4, now)
	if on := k.pane.colours[k.field.On]; now.Kind == palette.RGB && on.Kind == palette.RGB {
		ratio := palette.Contrast(now, on)
		note := ui.Ink(theme.Muted, k.pane.env.T("contrast %.1f", ratio))
		if ratio < palette.MarkContrast {
			note = ui.Ink(theme.Warning, k.pane.env.T("low contrast %.1f", ratio))
		}
		c.Line(15, 0, note)
	}
}
