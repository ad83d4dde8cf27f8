package session

import (
	"cmp"
	"context"

	"icode/domain/approval"
	"icode/ports"
)

// questions is what the running turn has asked a person.
type questions struct {
	session *session
	open    map[string]openQuestion
	// early is a revision that came before its question had opened.
	early ports.Question
}

type openQuestion struct {
	// asker is the way to whoever asked it.
	asker chan ports.Answer
	// subjects is what the rules in an answer must cover.
	subjects []string
	// relayed is set if it belongs to no turn of this session.
	relayed bool
}

func (q *questions) isOpen(id string) bool { return q.open[id].asker != nil }

func (q *questions) add(question ports.Question, asker chan ports.Answer) {
	if q.open == nil {
		q.open = map[string]openQuestion{}
	}
	open := openQuestion{asker: asker, relayed: question.Relayed}
	if question.Approval != nil {
		open.subjects = question.Approval.Subjects
	}
	q.open[question.ID] = open
}

func (q *questions) answer(answer ports.Answer) error {
	open, ok := q.open[answer.QuestionID]
	if !ok {
		return ports.Errorf(ports.CodeInvalidInput, "That question is no longer open.")
	}
	if len(answer.Rules) > 0 {
		if err := approval.CheckRules(answer.Rules, open.subjects); err != nil {
			return err
		}
	}
	open.asker <- answer
	q.close(answer.QuestionID)
	return nil
}

func (q *questions) close(id string) {
	if q.isOpen(id) {
		delete(q.open, id)
		q.session.feed.publish(ports.QuestionClosed{ID: id})
	}
}

func (h host) Ask(ctx context.Context, question ports.Question) (ports.Answer, error) {
	if !h.options.Attended {
		return ports.Answer{}, ports.ErrNobodyToAsk
	}
	// A quick judge ends the wait before it begins, and watchers are still to hear of its review.
	judged := question.Approval != nil && question.Approval.Review == ports.ReviewPending
	if err := ctx.Err(); err != nil && !judged {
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
		h.questions.add(question, answers)
		h.feed.publish(ports.QuestionOpened{Question: opened})
	})
	select {
	case answer := <-answers:
		return answer, nil
	case <-waiting.Done():
		_ = h.own(func() error { // it fails only once the session is closed
			h.questions.close(question.ID)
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
		if h.questions.isOpen(question.ID) {
			h.feed.publish(ports.QuestionOpened{Question: question})
		} else {
			h.questions.early = question
		}
	})
}
