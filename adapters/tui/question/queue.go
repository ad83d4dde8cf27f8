package question

import (
	"slices"

	"icode/adapters/tui/ui"
	"icode/ports"
)

// Queue keeps a session's open questions, and shows the oldest that needs the user.
type Queue struct {
	env  ui.Env
	deps Deps
	open []*entry

	card   *Card
	remove func() // nil while the card stands in the chat or is set aside
	aside  bool
}

type entry struct {
	ports.Question
	// deferred is the setting as it stood when the question came.
	deferred bool
	answered bool
}

func (e *entry) review() ports.Review {
	if e.Approval == nil {
		return ""
	}
	return e.Approval.Review
}

func (e *entry) needsUser() bool {
	hidden := e.deferred && (e.review() == ports.ReviewPending || e.review() == ports.ReviewPassed)
	return !hidden && !e.answered && e.Failure == nil // a failure is answered on its card
}

// NewQueue has no questions yet. It needs Deps.Settings.
func NewQueue(env ui.Env, deps Deps) *Queue { return &Queue{env: env, deps: deps} }

// Apply takes any of the session's events.
func (q *Queue) Apply(event ports.Event) {
	switch event := event.(type) {
	case ports.QuestionOpened:
		if known := q.find(event.ID); known != nil {
			known.Question = event.Question
		} else {
			q.open = append(q.open, &entry{Question: event.Question, deferred: q.deps.Settings().Bool(ports.DeferApproval)})
		}
	case ports.QuestionClosed:
		q.open = slices.DeleteFunc(q.open, func(e *entry) bool { return e.ID == event.ID })
	default:
		return
	}
	q.show()
}

// Clear forgets every question, as for another session.
func (q *Queue) Clear() {
	q.open = nil
	q.show()
}

// Inline is the card that the chat must draw and give keys to, in place of the
// composer, or nil. Any other card is a layer, which the queue sees to itself.
func (q *Queue) Inline() *Card {
	if q.remove != nil || q.aside {
		return nil
	}
	return q.card
}

// IsAside reports whether a question waits off the screen while the user reads the chat.
func (q *Queue) IsAside() bool { return q.aside }

// BringBack shows the question that was set aside.
func (q *Queue) BringBack() {
	if q.aside {
		q.aside, q.remove = false, q.env.Push(q.card)
		q.card.guard()
	}
}

func (q *Queue) setAside() {
	q.lower()
	q.aside = true
}

// Asking reports whether the user is being waited for.
func (q *Queue) Asking() bool { return q.card != nil }

// Reviewing reports whether the judge model is at work on a call.
func (q *Queue) Reviewing() bool {
	return slices.ContainsFunc(q.open, func(e *entry) bool { return e.review() == ports.ReviewPending })
}

func (q *Queue) find(id string) *entry {
	if i := slices.IndexFunc(q.open, func(e *entry) bool { return e.ID == id }); i >= 0 {
		return q.open[i]
	}
	return nil
}

// show never swaps a card that is still wanted, even for an older question.
func (q *Queue) show() {
	if q.card != nil {
		if shown := q.find(q.card.question.ID); shown != nil && !shown.answered {
			q.card.Revise(shown.Question)
		} else {
			q.lower()
			q.card, q.aside = nil, false
		}
	}
	due := slices.DeleteFunc(slices.Clone(q.open), func(e *entry) bool { return !e.needsUser() })
	if q.card == nil && len(due) > 0 {
		q.raise(due[0])
	}
	if q.card != nil {
		q.card.waiting = len(due) - 1
	}
}

func (q *Queue) raise(e *entry) {
	deps := q.deps
	deps.Answer = func(answer ports.Answer) {
		e.answered = true
		q.show()
		q.deps.Answer(answer)
	}
	q.card = New(q.env, e.Question, deps)
	q.card.dock, q.card.setAside = q.dock, q.setAside
	if q.deps.Workflow {
		q.card.dock = nil
	}
	if e.Form != nil && q.card.dock != nil && q.deps.Settings().Bool(ports.AskInline) {
		q.dock()
	} else {
		q.remove = q.env.Push(q.card)
	}
}

func (q *Queue) dock() {
	q.lower()
	q.card.dialog.Docked, q.card.dock = true, nil
}

func (q *Queue) lower() {
	if q.remove != nil {
		q.remove()
		q.remove = nil
	}
}
