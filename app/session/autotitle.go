package session

import (
	"context"
	"slices"
	"time"

	"icode/app/crash"
	"icode/ports"
)

const (
	titleTimeout = time.Minute
	// retitleFactor spaces titles out: one written after turn 1 is renewed after turn 4, then 16.
	retitleFactor = 4
)

// titler keeps a session's title: the user's, or else one that a model writes.
type titler struct {
	session *session
	cancel  context.CancelFunc // of the request under way, if any
	failed  bool               // no more are tried while the session is open
}

// stop abandons a request, which on a server with one slot would hold up a turn.
func (t *titler) stop() {
	if t.cancel != nil {
		t.cancel()
		t.cancel = nil
	}
}

// askIfDue asks for a title in the background, if one is due. A session that
// nobody attends closes with its turn, so it would pay for one and never get it.
func (t *titler) askIfDue() {
	s := t.session
	turn, titled := s.conversation.turn, s.binding.TitledAt
	due := turn >= titled*retitleFactor || turn < titled
	wanted := s.options.Attended && s.record.Parent == "" && !s.binding.TitleChosen && s.agent.WritesTitles()
	if !due || !wanted || s.turns.running != nil || s.closing || t.failed || s.conversation.firstPrompt() == "" {
		return
	}
	t.stop()
	ctx, cancel := context.WithCancel(context.Background())
	t.cancel = cancel
	current, items := s.agent, slices.Clip(s.conversation.items)
	go func() {
		limited, release := context.WithTimeout(ctx, titleTimeout)
		defer release()
		var title string
		err := crash.Guard("The request", func() (err error) {
			title, err = current.Title(limited, items)
			return err
		})
		s.post(func() {
			if ctx.Err() == nil {
				t.take(title, turn, err)
			}
		})
	}()
}

func (t *titler) take(title string, turn int, err error) {
	s := t.session
	t.stop()
	if err != nil {
		t.failed = true
		s.feed.publish(ports.Warnf("title_failed", "No title could be written: %v Check %s, or turn %s off.", err,
			ports.TitleModel, ports.AutoTitle))
		return
	}
	s.binding.TitledAt, s.journal.unsaved = turn, true
	if title != "" {
		t.set(title, false)
	}
	_ = s.journal.save(context.Background()) // the next turn saves again, and reports a failure
}
