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
	Key      string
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
		if x > 0 && x+size > width {
			x, y = 0, y+1
		}
		places[i] = image.Rect(x, y, x+size, y+1)
		x += size + 2
	}
	return places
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
		face := c.Sub(place.Min.X, place.Min.Y, place.Dx(), 1)
		face.Line(0, 0, ui.Span{Text: " " + b.Items[i].Label + " ", Style: style})
		face.OnClick(func() { b.press(i) })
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
	switch name {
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
