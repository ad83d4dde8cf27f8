// Package terminal is the far end of a program's terminal: a keyboard to type on,
// and a screen that is read as text.
package terminal

import (
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"

	"icode/app/crash"
	"icode/ports"
)

// chunk is how much output is drawn before the rows that it pushed off the screen are taken.
const chunk = 4 << 10

// Terminal takes a program's output by Write, and gives its input by Read. It is safe for concurrent use.
type Terminal struct {
	*keyboard
	scrolled io.Writer
	mask     func(string) string

	mu       sync.Mutex
	emulator *vt.Emulator // nil once closed
	last     string       // the screen when it was closed
	// applicationKeys is set while the program wants the other form of the arrow keys.
	applicationKeys bool
}

// New returns a terminal that writes the rows which leave its screen to scrolled.
// All text passes through mask. The caller must Close it.
func New(size ports.TerminalSize, scrolled io.Writer, mask func(string) string) *Terminal {
	t := &Terminal{keyboard: newKeyboard(), scrolled: scrolled, mask: mask}
	t.emulator = vt.NewEmulator(size.Columns, size.Rows)
	follow := func(on bool) func(ansi.Mode) {
		return func(mode ansi.Mode) {
			if mode == ansi.ModeCursorKeys {
				t.applicationKeys = on
			}
		}
	}
	t.emulator.SetCallbacks(vt.Callbacks{EnableMode: follow(true), DisableMode: follow(false)})
	t.boundCounts(size.Columns * size.Rows)
	// A program may ask where the cursor is, and waits for the reply.
	go io.Copy(replies{t.keyboard}, t.emulator) //nolint:errcheck // ends when the terminal is closed
	return t
}

// boundCounts lowers the count in each sequence that the emulator carries out so many times:
// repeat, tab, back tab and erase. A few bytes could otherwise keep it busy for minutes.
func (t *Terminal) boundCounts(most int) {
	for _, final := range "bIZX" {
		t.emulator.RegisterCsiHandler(int(final), func(params ansi.Params) (handled bool) {
			if count, _, _ := params.Param(0, 1); count > most {
				params[0] = ansi.Param(most)
			}
			return false
		})
	}
}

func (t *Terminal) Write(p []byte) (int, error) {
	for part := range slices.Chunk(p, chunk) {
		if rows := t.draw(part); rows != "" {
			_, _ = io.WriteString(t.scrolled, rows) // outside the lock, since it may wait for a disk
		}
	}
	return len(p), nil
}

// draw returns the rows that left the screen.
func (t *Terminal) draw(p []byte) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.emulator == nil {
		return ""
	}
	// A sequence that the emulator cannot take costs the rest of this chunk, and no more.
	if crash.Catch("The terminal", func() { _, _ = t.emulator.Write(p) }) != nil {
		return "[some output could not be drawn]\n"
	}
	defer t.emulator.ClearScrollback()
	var rows []string
	for _, line := range t.emulator.Scrollback().Lines() {
		rows = append(rows, line.String())
	}
	return t.text(rows)
}

// Screen is what the terminal shows, without the blank rows at its end.
func (t *Terminal) Screen() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.screen()
}

func (t *Terminal) screen() string {
	if t.emulator == nil {
		return t.last
	}
	return strings.TrimRight(t.text(strings.Split(t.emulator.String(), "\n")), "\n")
}

// text joins and masks rows. A full row is masked with the next, as a secret may wrap.
func (t *Terminal) text(rows []string) string {
	var text strings.Builder
	start := 0
	for i := range rows {
		rows[i] = strings.TrimRight(rows[i], " ")
		if i+1 < len(rows) && ansi.StringWidth(rows[i]) >= t.emulator.Width() {
			continue
		}
		line := rows[start : i+1]
		if whole := strings.Join(line, ""); len(line) > 1 && t.mask(whole) != whole {
			line = []string{whole}
		}
		text.WriteString(strings.Join(line, "\n") + "\n")
		start = i + 1
	}
	return t.mask(text.String())
}

// AtLineStart reports whether the cursor starts an empty line, as it does while a program works on what was entered.
func (t *Terminal) AtLineStart() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	e := t.emulator
	return e != nil && !e.IsAltScreen() && !e.CursorHidden() && e.CursorPosition().X == 0
}

// Type presses keys, of which a line end is Enter. It fails if the program has left too many unread.
func (t *Terminal) Type(text string) error {
	keys := []string{"\n", "\r"}
	t.mu.Lock()
	if t.applicationKeys {
		for _, arrow := range "ABCD" {
			keys = append(keys, "\x1b["+string(arrow), "\x1bO"+string(arrow))
		}
	}
	t.mu.Unlock()
	return t.press(strings.NewReplacer(keys...).Replace(text))
}

// Close ends the input and frees the emulator. The screen can still be read.
func (t *Terminal) Close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.emulator == nil {
		return
	}
	t.last = t.screen()
	if pipe, ok := t.emulator.InputPipe().(io.Closer); ok { // the emulator's own Close races with its reader
		pipe.Close()
	}
	t.emulator = nil
	close(t.unplugged)
}
