package session

import (
	"cmp"
	"context"

	"icode/ports"
)

// questions is what the running turn has asked a person.
type questions struct {
	// open has, for each question, the way to whoever asked it.
	open map[string]chan ports.Answer
	// early is a revision that came before its question had opened.
	early ports.Question
}

func (s *session) answer(answer ports.Answer) error {
	asker := s.questions.open[answer.QuestionID]
	if asker == nil {
		return ports.Errorf(ports.CodeInvalidInput, "That question is no longer open.")
	}
	asker <- answer
	s.closeQuestion(answer.QuestionID)
	return nil
}

func (s *session) closeQuestion(id string) {
	if s.questions.open[id] != nil {
		delete(s.questions.open, id)
		s.feed.publish(ports.QuestionClosed{ID: id})
	}
}

func (h host) Ask(ctx context.Context, question ports.Question) (ports.Answer, error) {
	if !h.options.Attended {
		return ports.Answer{}, ports.ErrNobodyToAsk
	}
	if err := ctx.Err(); err != nil {
		return ports.Answer{}, err
	}
	waiting, expire := context.WithCancelCause(ctx)
	defer expire(nil)
	if !question.Deadline.IsZero() {
		clock := h.kit.Clock
		stop := clock.AfterFunc(question.Deadline.Sub(clock.Now()), func() { expire(context.DeadlineExceeded) })
		defer stop()
	}
	answers := make(chan ports.Answer, 1)
	h.post(func() {
		opened := question
		if h.questions.early.ID == question.ID {
			opened = h.questions.early
		}
		h.questions.early = ports.Question{}
		h.questions.open[question.ID] = answers
		h.feed.publish(ports.QuestionOpened{Question: opened})
	})
	select {
	case answer := <-answers:
		return answer, nil
	case <-waiting.Done():
		_ = h.own(func() error { // it fails only once the session is closed
			h.closeQuestion(question.ID)
			return nil
		})
		if len(answers) > 0 { // an answer that was accepted counts, however late
			return <-answers, nil
		}
		return ports.Answer{}, cmp.Or(ctx.Err(), context.Cause(waiting))
	}
}

func (h host) Revise(question ports.Question) {
	h.post(func() {
		if h.questions.open[question.ID] != nil {
			h.feed.publish(ports.QuestionOpened{Question: question})
		} else {
			h.questions.early = question
		}
	})
}
