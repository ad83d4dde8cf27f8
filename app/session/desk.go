package session

import (
	"context"
	"time"

	"icode/ports"
)

// desk is what passes between a person and a running turn.
type desk struct {
	mode, modeBeforePlan ports.ApprovalMode
	queue                []ports.UserMessage
	questions            map[string]chan ports.Answer
	// early is a revision that came before its question had opened.
	early ports.Question
	// skipped is closed by a Skip. It is renewed when a pause is announced, not
	// when it begins, so that a quick Skip is not lost in between.
	skipped chan struct{}
}

func newDesk(mode ports.ApprovalMode) desk {
	d := desk{mode: mode, modeBeforePlan: mode, questions: map[string]chan ports.Answer{}, skipped: make(chan struct{})}
	if mode == ports.ModePlan {
		d.modeBeforePlan = ports.ModeManual
	}
	return d
}

func (d *desk) skip() {
	if !d.wasSkipped() {
		close(d.skipped)
	}
}

func (d *desk) wasSkipped() bool {
	select {
	case <-d.skipped:
		return true
	default:
		return false
	}
}

func (d *desk) observe(event ports.Event) {
	call, _ := event.(ports.CallStarted)
	if _, retrying := event.(ports.Retrying); (retrying || call.Preview.Countdown != nil) && d.wasSkipped() {
		d.skipped = make(chan struct{})
	}
}

func (s *session) setMode(mode ports.ApprovalMode) error {
	if !mode.Valid() {
		return ports.Errorf(ports.CodeInvalidInput, "There is no approval mode %q. Choose manual, auto, plan or bypass.", mode)
	}
	if s.desk.mode = mode; mode != ports.ModePlan {
		s.desk.modeBeforePlan = mode
	}
	s.feed.publish(s.info())
	return nil
}

func (s *session) answer(answer ports.Answer) error {
	asker := s.desk.questions[answer.QuestionID]
	if asker == nil {
		return ports.Errorf(ports.CodeInvalidInput, "That question is no longer open.")
	}
	asker <- answer
	s.closeQuestion(answer.QuestionID)
	return nil
}

func (s *session) closeQuestion(id string) {
	if s.desk.questions[id] != nil {
		delete(s.desk.questions, id)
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
	if !question.Deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, question.Deadline)
		defer cancel()
	}
	answers := make(chan ports.Answer, 1)
	h.post(func() {
		opened := question
		if h.desk.early.ID == question.ID {
			opened = h.desk.early
		}
		h.desk.early = ports.Question{}
		h.desk.questions[question.ID] = answers
		h.feed.publish(ports.QuestionOpened{Question: opened})
	})
	select {
	case answer := <-answers:
		return answer, nil
	case <-ctx.Done():
		_ = h.own(func() error { // it fails only once the session is closed
			h.closeQuestion(question.ID)
			return nil
		})
		if len(answers) > 0 { // an answer that was accepted counts, however late
			return <-answers, nil
		}
		return ports.Answer{}, ctx.Err()
	}
}

func (h host) Revise(question ports.Question) {
	h.post(func() {
		if h.desk.questions[question.ID] != nil {
			h.feed.publish(ports.QuestionOpened{Question: question})
		} else {
			h.desk.early = question
		}
	})
}

func (h host) Pause(ctx context.Context, d time.Duration) (skipped bool, err error) {
	skip := read(h.session, func() chan struct{} { return h.desk.skipped })
	select {
	case <-time.After(d):
		return false, nil
	case <-skip:
		return true, nil
	case <-ctx.Done():
		return false, ctx.Err()
	}
}

func (h host) Take() []ports.UserMessage { return read(h.session, h.takeQueue) }

func (h host) Mode() ports.ApprovalMode {
	return read(h.session, func() ports.ApprovalMode { return h.desk.mode })
}

func (h host) LeavePlan(mode ports.ApprovalMode) {
	h.post(func() {
		if !mode.Valid() || mode == ports.ModePlan {
			mode = h.desk.modeBeforePlan
		}
		_ = h.setMode(mode) // it is valid by now
	})
}
