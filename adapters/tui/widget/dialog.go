package widget

import (
	"cmp"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
)

const (
	defaultWidth = 72
	sides        = 4  // the border and a space, on both sides
	roomyHeight  = 20 // from here up, a dialog keeps blank rows inside its border
)

// Hint tells of a key, in the bottom border of a dialog. If it has a Do, the
// dialog runs that for the key, before its body sees it, and for a click.
type Hint struct {
	Key   string // as ui.Key names it, if there is a Do
	Label string
	Do    func()
}

// Dialog is a titled frame around a control, in the middle of the screen.
type Dialog struct {
	Title string
	// Aside stands at the right end of the top border.
	Aside ui.Span
	// Colour is that of the title; by default Primary.
	Colour theme.Token
	// Width and Rows are the most that it takes, and the rows inside it. By
	// default it suits a paragraph and is as tall as its body.
	Width, Rows int
	// Docked makes it fill its canvas, as a part of the screen and not above it.
	Docked bool
	// Undimmed leaves what is behind it in its colours.
	Undimmed bool
	// Leavable lets the user go to another session, and find it open on coming back.
	Leavable bool
	Body     Control
	// Hints are dropped from the end if they do not fit, all but the last.
	Hints []Hint
	// Closed runs after Close.
	Closed func()

	remove func()
}

// Open puts the dialog on top of the screen.
func (d *Dialog) Open(env ui.Env) *Dialog {
	d.Body.Focus(true)
	d.remove = env.Push(d)
	return d
}

// Close takes an open dialog away. A field that is being edited is committed.
func (d *Dialog) Close() {
	remove := d.remove
	if remove == nil {
		return
	}
	d.remove = nil
	d.Body.Focus(false)
	remove()
	if d.Closed != nil {
		d.Closed()
	}
}

// IsOpen reports whether it is between Open and Close.
func (d *Dialog) IsOpen() bool { return d.remove != nil }

// Escape is the hint with which Esc closes the dialog.
func (d *Dialog) Escape(label string) Hint { return Hint{"esc", label, d.Close} }

// Height is the number of rows that it would like when docked, with a blank one above its hints.
func (d *Dialog) Height(width int) int { return d.Body.Height(width-sides) + 3 }

// Handle implements ui.Widget.
func (d *Dialog) Handle(input ui.Input) bool {
	for _, hint := range d.Hints {
		if hint.Do != nil && hint.Key == KeyName(input) {
			hint.Do()
			return true
		}
	}
	return d.Body.Handle(input)
}

// Draw implements ui.Widget.
func (d *Dialog) Draw(c ui.Canvas) {
	padding := 0
	if !d.Docked {
		c.OnMouse(func(ui.Mouse) bool { return true })
		if !d.Undimmed {
			c.Dim()
		}
		c, padding = d.place(c)
	}
	c = c.Fill(theme.Panel)
	c.Border(theme.Border)
	d.Body.Draw(c.Inset(sides/2, 1+padding)) // first, since it may set the title and the hints
	d.drawTitle(c)
	d.drawHints(c)
}

func (d *Dialog) place(screen ui.Canvas) (box ui.Canvas, padding int) {
	across, down := screen.Size()
	if down >= roomyHeight {
		padding = 1
	}
	width := min(cmp.Or(d.Width, defaultWidth), across-2*min(2, max(0, across-60)/2))
	height := min(cmp.Or(d.Rows, d.Body.Height(width-sides))+3+padding, down-2*padding)
	// A little above the middle, it leaves the composer whole more often.
	top := max(padding, (down-height)/3)
	switch { // slivers of the screen behind would only be noise
	case d.Undimmed || across-width > 2*sides:
	case down-height <= sides:
		screen.Fill(theme.Background)
	default:
		screen.Sub(0, top, across, height).Fill(theme.Background)
	}
	return screen.Sub((across-width)/2, top, width, height), padding
}

func (d *Dialog) drawTitle(c ui.Canvas) {
	width, _ := c.Size()
	space := ui.Span{Text: " "}
	title := ui.Line{space, ui.Strong(cmp.Or(d.Colour, theme.Primary), d.Title), space}.Truncate(width - 2)
	end := c.Line(1, 0, title...)
	if d.Aside.Text != "" {
		aside := ui.Line{space, d.Aside, space}.Truncate(width - end - 2)
		c.Line(width-1-aside.Width(), 0, aside...)
	}
}

func (h Hint) line() ui.Line {
	return ui.Line{ui.Strong(theme.Muted, " "+ui.KeyLabel(h.Key)), ui.Ink(theme.Muted, " "+h.Label+" ")}
}

func (d *Dialog) drawHints(c ui.Canvas) {
	if len(d.Hints) == 0 {
		return
	}
	width, height := c.Size()
	last := len(d.Hints) - 1
	room := width - 1 - d.Hints[last].line().Width()
	x := 1
	for i, hint := range d.Hints {
		line := hint.line()
		if i < last && x+line.Width() >= room {
			continue
		}
		if hint.Do != nil {
			c.Sub(x, height-1, line.Width(), 1).OnClick(hint.Do)
		}
		if x = c.Line(x, height-1, line...); i < last {
			x = c.Line(x, height-1, ui.Ink(theme.Faint, "·"))
		}
	}
}
