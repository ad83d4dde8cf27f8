package question

import (
	"slices"

	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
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
// than the chat's. It is nil if there is none. It fills the canvas that it is drawn on.
// ReadChat goes to the chat, and putAway is for Esc, which answers nothing here.
func (q *Queue) Copy(env ui.Env, readChat, putAway func()) *Card {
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
	card.dialog.Docked = true
	refresh := card.refresh
	card.refresh = func() {
		refresh()
		isEsc := func(hint widget.Hint) bool { return hint.Key == "esc" }
		if card.question.Approval != nil && slices.ContainsFunc(card.dialog.Hints, isEsc) {
			return // it leaves the editor of the call
		}
		back := widget.Hint{Key: "esc", Label: env.T("back"), Do: putAway}
		card.dialog.Hints = append(slices.DeleteFunc(card.dialog.Hints, isEsc), back)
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
