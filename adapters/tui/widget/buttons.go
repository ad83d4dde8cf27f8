package widget

import (
	"image"
	"slices"
	"strings"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
)

// Button is something to press.
type Button struct {
	Label string
	// Key is a letter that presses it, in either case, while its row has the focus.
	Key string
	// Help says what it does. With it, the button has a row to itself.
	Help     ui.Line
	Press    func()
	Disabled bool
}

// Buttons is a row of buttons, which wraps if it must.
type Buttons struct {
	Items []Button
	// Current is the one that Enter presses.
	Current int
	focused bool
}

// NewButtons starts at the first button.
func NewButtons(items ...Button) *Buttons { return &Buttons{Items: items} }

// Focus implements Control.
func (b *Buttons) Focus(on bool) { b.focused = on }

func (b *Buttons) allDisabled() bool {
	return !slices.ContainsFunc(b.Items, func(item Button) bool { return !item.Disabled })
}

// Set replaces the buttons, and moves off one that can no longer be pressed.
func (b *Buttons) Set(items ...Button) {
	b.Items = items
	if b.Current >= len(items) || items[b.Current].Disabled {
		b.Current = max(0, slices.IndexFunc(items, func(item Button) bool { return !item.Disabled }))
	}
}

func (b *Buttons) places(width int) []image.Rectangle {
	places := make([]image.Rectangle, len(b.Items))
	x, y := 0, 0
	for i, item := range b.Items {
		size := ui.Width(item.Label) + 2
		if x > 0 && (x+size > width || item.Help != nil) {
			x, y = 0, y+1
		}
		if item.Help != nil {
			places[i] = image.Rect(0, y, b.helpColumn()-2, y+len(b.help(item, width)))
			y = places[i].Max.Y
			continue
		}
		places[i] = image.Rect(x, y, x+size, y+1)
		x += size + 2
	}
	return places
}

// helpColumn is where help starts, beside the widest button that has some.
func (b *Buttons) helpColumn() (column int) {
	for _, item := range b.Items {
		if item.Help != nil {
			column = max(column, ui.Width(item.Label)+4)
		}
	}
	return column
}

func (b *Buttons) help(item Button, width int) []ui.Line {
	return ui.Wrap(item.Help, max(1, width-b.helpColumn()))
}

// Height implements Block.
func (b *Buttons) Height(width int) int { return b.places(width)[len(b.Items)-1].Max.Y }

// Draw implements Block.
func (b *Buttons) Draw(c ui.Canvas) {
	width, _ := c.Size()
	for i, place := range b.places(width) {
		style := ui.Style{Fg: theme.ButtonText, Bg: theme.Control}
		switch {
		case b.Items[i].Disabled:
			style = ui.Style{Fg: theme.ButtonDisabledText, Bg: theme.ButtonDisabled, Attr: ui.Italic}
		case b.focused && i == b.Current:
			style = ui.Style{Fg: theme.ButtonFocusText, Bg: theme.ButtonFocus, Attr: ui.Bold}
		}
		face, label := c.Sub(place.Min.X, place.Min.Y, place.Dx(), 1), b.Items[i].Label
		face.Line(0, 0, ui.Span{Text: " " + label + spaces(place.Dx()-1-ui.Width(label)), Style: style})
		face.OnClick(func() { b.press(i) })
		if b.Items[i].Help != nil {
			drawLines(c.Sub(b.helpColumn(), place.Min.Y, width, place.Dy()), b.help(b.Items[i], width))
		}
	}
}

func (b *Buttons) press(i int) {
	if !b.Items[i].Disabled {
		b.Current = i
		b.Items[i].Press()
	}
}

func (b *Buttons) step(direction int) bool {
	for i := b.Current + direction; 0 <= i && i < len(b.Items); i += direction {
		if !b.Items[i].Disabled {
			b.Current = i
			return true
		}
	}
	return false
}

// Handle implements Control. Tab leaves the row at its end.
func (b *Buttons) Handle(input ui.Input) bool {
	name := KeyName(input)
	stacked := slices.ContainsFunc(b.Items, func(item Button) bool { return item.Help != nil })
	switch name {
	case "up":
		return stacked && b.step(-1)
	case "down":
		return stacked && b.step(1)
	case "left", "shift+tab":
		return b.step(-1)
	case "right", "tab":
		return b.step(1)
	case "enter":
		b.press(b.Current)
		return true
	}
	for i, item := range b.Items {
		if item.Key != "" && strings.EqualFold(item.Key, name) {
			b.press(i)
			return true
		}
	}
	return false
}
