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

// titler is the state of a session's automatic title.
type titler struct {
	cancel context.CancelFunc // of the request under way, if any
	failed bool               // no more are tried while the session is open
}

// stop abandons a request, which on a server with one slot would hold up a turn.
func (t *titler) stop() {
	if t.cancel != nil {
		t.cancel()
		t.cancel = nil
	}
}

// autoTitle asks for a title in the background, if one is due. A session that
// nobody attends closes with its turn, so it would pay for one and never get it.
func (s *session) autoTitle() {
	turn, titled := s.conversation.turn, s.binding.TitledAt
	due := turn >= titled*retitleFactor || turn < titled
	wanted := s.options.Attended && s.record.Parent == "" && !s.binding.TitleChosen && s.agent.WritesTitles()
	if !due || !wanted || s.running != nil || s.closing || s.titler.failed || s.firstPrompt() == "" {
		return
	}
	s.titler.stop()
	ctx, cancel := context.WithCancel(context.Background())
	s.titler.cancel = cancel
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
				s.takeTitle(title, turn, err)
			}
		})
	}()
}

func (s *session) takeTitle(title string, turn int, err error) {
	s.titler.stop()
	if err != nil {
		s.titler.failed = true
		s.feed.publish(ports.Warnf("title_failed", "No title could be written: %v Check %s, or turn %s off.", err,
			ports.TitleModel, ports.AutoTitle))
		return
	}
	s.binding.TitledAt, s.unsaved = turn, true
	if title != "" {
		s.setTitle(title, false)
	}
	_ = s.save(context.Background()) // the next turn saves again, and reports a failure
}
