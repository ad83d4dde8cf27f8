package tui

import (
	"io"
	"strings"
	"time"

	"github.com/gdamore/tcell/v2"
)

// presentFor is how long after their last input a user counts as present, where nothing better is known.
const presentFor = 30 * time.Second

// focus follows whether the terminal is in front.
type focus struct {
	reported, away bool
	lastInput      time.Time
}

func (f *focus) see(event tcell.Event) {
	switch event := event.(type) {
	case *tcell.EventFocus:
		f.reported, f.away = true, !event.Focused
	case *tcell.EventKey:
		f.away, f.lastInput = false, event.When()
	}
}

// Focused reports whether the user is looking at the terminal. Multiplexers pass
// focus on only if they are set to, so their silence does not mean yes.
func (p *Program) Focused() bool {
	term := p.getenv("TERM")
	multiplexed := strings.HasPrefix(term, "tmux") || strings.HasPrefix(term, "screen") || p.getenv("TMUX") != ""
	if !p.focus.reported && multiplexed {
		return time.Since(p.focus.lastInput) < presentFor
	}
	return !p.focus.away
}

// Emit writes a sequence that draws nothing, unless another program has the terminal.
func (p *Program) Emit(sequence string) {
	if tty, ok := p.screen.Tty(); ok && p.handedOver == nil {
		_, _ = io.WriteString(tty, sequence) // a terminal that has gone is noticed on reading
	}
}
