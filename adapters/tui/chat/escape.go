package chat

import (
	"time"

	"icode/adapters/tui/ui"
)

// secondEscape is how long a first Esc waits for the one that goes back.
const secondEscape = 500 * time.Millisecond

// idleEscape tells one Esc, which offers to leave, from two, which go back to an earlier prompt.
type idleEscape struct {
	env                  ui.Env
	state                *State
	goBack, offerToLeave func()

	stopWaiting func() // set between the two
}

func (e *idleEscape) press() {
	switch {
	case e.stopWaiting != nil:
		e.forget()
		e.goBack()
	case len(e.state.turns) == 0:
		e.offerToLeave()
	default:
		e.stopWaiting = e.env.After(secondEscape, func() {
			e.stopWaiting = nil
			e.offerToLeave()
		})
	}
}

// forget drops a first Esc, so that no dialog opens under the hands of someone who has gone on.
func (e *idleEscape) forget() {
	if e.stopWaiting != nil {
		e.stopWaiting()
		e.stopWaiting = nil
	}
}
