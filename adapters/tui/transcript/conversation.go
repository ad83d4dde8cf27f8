package transcript

import (
	"icode/adapters/tui/ui"
	"icode/ports"
)

// conversation turns a session's items and events into entries. It knows
// nothing of rows or scrolling.
type conversation struct {
	env ui.Env
	// entries only grows, and what is withdrawn is blanked, so a place stays valid.
	entries []*entry
	turn    turnState

	folded     bool        // how groups start
	detailed   bool        // how reasoning and output start
	readsAbove func() bool // whether the user has scrolled up
}

func (cv *conversation) load(snapshot ports.Snapshot) {
	cv.entries, cv.turn = nil, turnState{}
	for _, item := range snapshot.Items {
		cv.store(item)
	}
	if snapshot.Running == nil {
		cv.abandonAgents()
	}
	if snapshot.Running == nil && unfinished(snapshot.Items) {
		cv.stop(&stopped{err: snapshot.Items[len(snapshot.Items)-1].Failure()})
	}
	for _, warning := range snapshot.Warnings {
		cv.Apply(warning)
	}
	for _, event := range snapshot.Running {
		cv.Apply(event)
	}
}

// Empty reports whether there is nothing to show.
func (cv *conversation) Empty() bool { return len(cv.entries) == 0 }

// Note adds a remark from icode itself, which is not stored.
func (cv *conversation) Note(tone ui.Tone, text string) { cv.add(note{tone, text}) }

// CanRetry reports whether the last turn failed or was interrupted.
func (cv *conversation) CanRetry() bool { return cv.turn.stopped != nil }

// CanSkip reports whether a sleep or the wait before a retry is counting down.
func (cv *conversation) CanSkip() bool {
	now := cv.env.Now()
	for _, c := range cv.turn.calls {
		if c.view.Countdown != nil {
			return true
		}
	}
	if cv.turn.wait == nil {
		return false
	}
	retry, ok := cv.turn.wait.block.(retrying)
	return ok && now.Before(retry.due)
}

// Message is something that the user or the agent said, as it was written.
type Message struct {
	Turn     int
	FromUser bool
	Text     string
}

// Messages lists what was said, oldest first.
func (cv *conversation) Messages() (messages []Message) {
	for _, e := range cv.entries {
		switch b := e.block.(type) {
		case *userMessage:
			messages = append(messages, Message{e.turn, true, b.Text})
		case *reply:
			messages = append(messages, Message{e.turn, false, b.text()})
		}
	}
	return messages
}
