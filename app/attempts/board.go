package attempts

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"icode/domain/attempt"
	"icode/ports"
)

// board is what the attempts of a try share: their state for front ends.
type board struct {
	mu      sync.Mutex
	state   ports.TryState
	changed chan struct{} // closed and replaced at each change
	// asked leads from a question's id on the board to where it was asked.
	asked map[string]asker
}

type asker struct {
	session ports.Session
	id      string
}

func newBoard(attempts []ports.Attempt) *board {
	return &board{
		state:   ports.TryState{Attempts: slices.Clone(attempts), Version: 1},
		changed: make(chan struct{}), asked: map[string]asker{},
	}
}

func (b *board) change(edit func(*ports.TryState)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	edit(&b.state)
	b.state.Version++
	close(b.changed)
	b.changed = make(chan struct{})
}

func (b *board) After(ctx context.Context, version int) ports.TryState {
	b.mu.Lock()
	defer b.mu.Unlock()
	if changed := b.changed; b.state.Version <= version && !b.state.Done {
		b.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
		b.mu.Lock()
	}
	state := b.state
	state.Attempts, state.Questions = slices.Clone(state.Attempts), slices.Clone(state.Questions)
	return state
}

func (b *board) update(index int, edit func(*ports.Attempt)) {
	b.change(func(state *ports.TryState) { edit(&state.Attempts[index]) })
}

func (b *board) finish(failure error) {
	b.change(func(state *ports.TryState) {
		state.Attempts, state.Questions, state.Done = attempt.Rank(state.Attempts), nil, true
		if failure != nil {
			state.Attempts, state.Err = nil, ports.AsError(failure)
		}
	})
}

// warn passes on one warning of each kind, since the attempts would all give the same.
func (b *board) warn(warnings ...ports.Warning) {
	b.change(func(state *ports.TryState) {
		for _, warning := range warnings {
			if !slices.ContainsFunc(state.Warnings, func(w ports.Warning) bool { return w.Code == warning.Code }) {
				state.Warnings = append(state.Warnings, warning)
			}
		}
	})
}

func (b *board) complain(err error) {
	if err != nil {
		b.warn(ports.Warnf("shutdown", "%v", err))
	}
}

func boardID(e entrant, id string) string { return fmt.Sprintf("%d/%s", e.index+1, id) }

// ask opens or revises a question. Nobody is asked whether a sub-agent that failed should try again.
func (b *board) ask(e entrant, question ports.Question) {
	if question.Failure != nil {
		_, _ = e.session.Do(context.Background(), ports.Answer{QuestionID: question.ID, Verdict: ports.Decline})
		return
	}
	from := asker{e.session, question.ID}
	question.ID, question.Agent = boardID(e, question.ID), fmt.Sprintf("%s #%d", question.Agent, e.index+1)
	b.change(func(state *ports.TryState) {
		b.asked[question.ID] = from
		if i := slices.IndexFunc(state.Questions, func(q ports.Question) bool { return q.ID == question.ID }); i >= 0 {
			state.Questions[i] = question
		} else {
			state.Questions = append(state.Questions, question)
		}
	})
}

func (b *board) settle(e entrant, id string) {
	id = boardID(e, id)
	b.change(func(state *ports.TryState) {
		delete(b.asked, id)
		state.Questions = slices.DeleteFunc(state.Questions, func(q ports.Question) bool { return q.ID == id })
	})
}

func (b *board) Answer(answer ports.Answer) {
	b.mu.Lock()
	from, open := b.asked[answer.QuestionID]
	b.mu.Unlock()
	if open {
		answer.QuestionID = from.id
		_, _ = from.session.Do(context.Background(), answer) // it may have closed meanwhile
	}
}
