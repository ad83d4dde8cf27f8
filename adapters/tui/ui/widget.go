// Package ui is the toolkit of the terminal UI: styled text, a clipped canvas,
// input, and what a widget may ask of the program around it. Everything in it
// runs on the UI's one goroutine.
package ui

import (
	"context"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"icode/ports"
)

// Widget draws itself and takes input. It gets the mouse through the regions
// that it registers while drawing.
type Widget interface {
	Draw(Canvas)
	// Handle reports whether it used the input.
	Handle(Input) bool
}

// Draft is a widget that may hold changes that leaving the program would lose.
type Draft interface{ Unsaved() bool }

// Busy is a Widget that may have work running. Loss says what leaving would end, or "".
type Busy interface{ Loss() string }

// Input is a Key or a Paste.
type Input interface{ isInput() }

// Key is a key press. Name is its modifiers, in the order ctrl, alt, shift, and
// then the key: "a", "A", "ctrl+r", "alt+enter", "shift+tab", "f1", "space",
// "esc", "backspace", "delete", "up", "home", "pgup".
type Key struct {
	Name string
	Text string // what it types, if anything
	At   time.Time
}

// Paste is text that arrived at once, with "\n" for line ends.
type Paste struct {
	Text string
	At   time.Time
}

func (Key) isInput()   {}
func (Paste) isInput() {}

// MouseAction is what the mouse did.
type MouseAction int

// The mouse actions. Drag and Release go to the region that took the Press.
const (
	Press MouseAction = iota
	Drag
	Release
	WheelUp
	WheelDown
)

// Mouse is a mouse event, placed relative to the region that gets it.
type Mouse struct {
	Action MouseAction
	X, Y   int
}

// Env is what every widget is given.
type Env struct {
	Catalogue
	Loop
	Layers
}

// Complain shows an error, if there is one, in a toast.
func (e Env) Complain(err error) {
	if err != nil {
		e.Toast(Bad, ports.AsError(err).Message)
	}
}

// Loop is the UI's goroutine. The screen is painted after each callback.
type Loop interface {
	Now() time.Time
	// Go runs work on another goroutine, then what it returns, if not nil, on
	// the UI's. All disk and network work goes through here.
	Go(work func(context.Context) (then func()))
	// After runs a callback later. Nothing else paints an idle screen.
	After(d time.Duration, callback func()) (cancel func())
}

// Layers is the stack of widgets over the main screen, and its passing messages.
type Layers interface {
	// Push puts a widget on top, where it takes all input. It is drawn on the
	// whole screen's canvas, over what is below.
	Push(Widget) (remove func())
	// Send handles input again, as if it had just arrived. It is for input that was held back.
	Send(Input)
	// Toast shows a message for a moment.
	Toast(Tone, string)
	// Copy puts text on the clipboard, and says how that went.
	Copy(text string)
}

// Tone is how a message should be taken.
type Tone int

// The tones.
const (
	Info Tone = iota
	Good
	Caution
	Bad
)

// KeyLabel is a key's name as people write it, such as "Ctrl+G". A letter alone keeps its case.
func KeyLabel(name string) string {
	if len(name) <= 1 {
		return name
	}
	parts := strings.Split(name, "+")
	for i, part := range parts {
		first, size := utf8.DecodeRuneInString(part)
		parts[i] = string(unicode.ToUpper(first)) + part[size:]
	}
	return strings.NewReplacer("Pgup", "PgUp", "Pgdn", "PgDn", "pgdn", "PgDn").Replace(strings.Join(parts, "+"))
}
