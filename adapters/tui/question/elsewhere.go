package question

import (
	"icode/adapters/tui/ui"
	"icode/ports"
)

// Current is the question that the user is being waited for, or the zero value.
func (q *Queue) Current() ports.Question {
	if q.card == nil {
		return ports.Question{}
	}
	return q.card.question
}

// Reappear makes the card wait for the keyboard to rest, as a new one does.
func (q *Queue) Reappear() {
	if q.card != nil {
		q.card.guard()
	}
}

// Copy is a second card for the current question, to be answered on a screen other
// than the chat's. It is nil if there is none. ReadChat goes to the chat.
func (q *Queue) Copy(env ui.Env, readChat func()) *Card {
	if q.card == nil {
		return nil
	}
	deps := q.card.deps
	deps.TypeAhead = nil
	card := New(env, q.card.question, deps)
	card.setAside = func() {
		if q.card != nil && q.remove != nil {
			q.setAside()
		}
		readChat()
	}
	return card
}

// Refresh brings a Copy up to date, and reports whether its question is still the current one.
func (q *Queue) Refresh(copied *Card) bool {
	if q.card == nil || q.card.question.ID != copied.question.ID || copied.answered {
		return false
	}
	copied.Revise(q.card.question)
	copied.waiting = q.card.waiting
	return true
}

// Dock makes a Copy fill the canvas that it is drawn on.
func (c *Card) Dock() { c.dialog.Docked = true }
