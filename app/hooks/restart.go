package hooks

import (
	"context"

	"icode/domain/hooks"
)

// RestartSession ends and starts a session that has been emptied. Like
// OpenSession, it leaves the waiting to the next turn.
func (r *Runner) RestartSession() {
	ctx, stop := context.WithCancel(r.pool.ctx)
	earlier, stopEarlier, opened := r.pool.opened, r.pool.stopOpening, make(chan struct{})
	r.pool.opened, r.pool.stopOpening = opened, func() {
		stopEarlier()
		stop()
	}
	go r.pool.survive(func() {
		defer close(opened)
		<-earlier
		r.Fire(ctx, hooks.SessionEnd, nil)
		r.Fire(ctx, hooks.SessionStart, nil)
	})
}
