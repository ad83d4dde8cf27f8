package hooks

import (
	"context"
	"slices"
	"strings"

	"icode/domain/hooks"
	"icode/ports"
)

// OpenSession starts the hooks of a session that has just opened. It does not
// wait for them; the first turn does.
func (r *Runner) OpenSession(restored bool) {
	ctx, stop := context.WithCancel(r.pool.ctx)
	r.pool.opened, r.pool.stopOpening = make(chan struct{}), stop
	go r.pool.survive(func() {
		defer close(r.pool.opened)
		r.redeliver()
		start := hooks.Occasion{Event: hooks.SessionStart}
		if restored {
			start.Fields = hooks.Fields{"restored": true}
		}
		said := r.fire(ctx, start).reminders
		r.pool.greeting.Store(new(strings.Join(said, "\n\n")))
		if restored {
			r.Fire(ctx, hooks.SessionRestored, hooks.Fields{"restored_session_id": r.scope.SessionID})
		}
	})
}

// CloseSession runs the last hooks of a session that was opened, and returns
// when none is left running but the detached ones.
func (r *Runner) CloseSession() {
	if r.delegated {
		return
	}
	p := r.pool
	defer p.stop()
	if p.opened != nil {
		opening, cancel := context.WithTimeout(p.ctx, r.set.ShutdownGrace)
		defer cancel()
		context.AfterFunc(opening, p.stopOpening)
		<-p.opened
		p.survive(func() { r.Fire(p.ctx, hooks.SessionEnd, nil) })
	}

	p.waitForAsync(p.ctx)
	grace, cancel := context.WithTimeout(p.ctx, r.set.ShutdownGrace)
	defer cancel()
	p.waitForAll(grace)
	p.stop()
	p.waitForAll(context.Background())
}

func (r *Runner) awaitOpening(ctx context.Context) {
	if r.pool.opened != nil {
		select {
		case <-r.pool.opened:
		case <-ctx.Done():
		}
	}
}

// Submit puts a message to the hooks, and returns what they want the model to
// be told with it. It fails with CodeHookBlocked, or the context's error, if the
// message must not be sent.
func (r *Runner) Submit(ctx context.Context, message ports.UserMessage) ([]ports.Notice, error) {
	if r.delegated || !slices.ContainsFunc(r.set.Hooks, func(hook hooks.Hook) bool { return hook.Event == hooks.PromptSubmit || hook.Foreign != nil }) {
		return nil, nil
	}
	r.awaitOpening(ctx)
	v := r.fire(ctx, hooks.Occasion{Event: hooks.PromptSubmit, Fields: hooks.Fields{"text": message.Text, "injected": message.Injected}})
	if v.blocker != "" {
		return nil, ports.Errorf(ports.CodeHookBlocked, "%s", v.blocked("the message"))
	}
	notices := r.greeting()
	for _, reminder := range v.reminders {
		notices = append(notices, ports.Notice{Text: "For this turn, from the user's hook: " + reminder})
	}
	return notices, ctx.Err()
}

// BeforeTurn announces a turn. With no message, it is one that is taken up again.
func (r *Runner) BeforeTurn(ctx context.Context, turn int, message *ports.UserMessage) {
	if r.delegated {
		return
	}
	r.awaitOpening(ctx)
	fields := hooks.Fields{"turn": turn, "user_text": "", "is_retry": message == nil}
	if message != nil {
		fields["user_text"] = message.Text
	}
	r.Fire(ctx, hooks.BeforeTurn, fields)
}

// AfterTurn announces a turn's end, and waits for the async hooks unless the user interrupts.
func (r *Runner) AfterTurn(ctx context.Context, turn int, outcome ports.Outcome) {
	if r.delegated {
		return
	}
	if outcome == ports.TurnInterrupted {
		r.Fire(ctx, hooks.Interrupt, nil)
	}
	r.Fire(ctx, hooks.AfterTurn, hooks.Fields{"turn": turn, "status": outcome, "failed": outcome != ports.TurnOK})
	r.pool.waitForAsync(ctx)
}
