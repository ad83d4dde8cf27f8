package hub

import (
	"context"
	"iter"
	"sync"
	"sync/atomic"

	"icode/app/crash"
	"icode/ports"
)

// attachment is one client's hold on a live session.
type attachment struct {
	session  ports.Session
	detached atomic.Bool
	// left ends the client's watches when the session goes on without it.
	left  context.Context
	close func() error
}

// attach is called with the lock held.
func (h *Hub) attach(e *entry) *attachment {
	e.holders++
	e.joins++
	left, leave := context.WithCancel(context.Background())
	a := &attachment{session: e.session, left: left}
	a.close = sync.OnceValue(func() error {
		a.detached.Store(true)
		closed, err := h.detach(e)
		if !closed { // a session that closes ends its watches itself, after their last events
			leave()
		}
		return err
	})
	return a
}

func (a *attachment) Do(ctx context.Context, command ports.Command) (ports.Receipt, error) {
	if a.detached.Load() {
		return ports.Receipt{}, errClosed()
	}
	return a.session.Do(ctx, command)
}

func (a *attachment) State() ports.SessionState {
	if a.detached.Load() {
		return ports.SessionState{}
	}
	return a.session.State()
}

func (a *attachment) Watch(ctx context.Context) (ports.Snapshot, iter.Seq[ports.Event]) {
	ctx, stop := context.WithCancel(ctx)
	unhook := context.AfterFunc(a.left, stop)
	context.AfterFunc(ctx, func() { unhook() })
	snapshot, events := a.session.Watch(ctx)
	return snapshot, func(yield func(ports.Event) bool) {
		defer stop()
		events(yield)
	}
}

func (a *attachment) Close() error { return a.close() }

// detach gives up one hold. After the last, the session closes: now if it is idle,
// and else when its turn ends.
func (h *Hub) detach(e *entry) (closed bool, err error) {
	h.mu.Lock()
	e.holders--
	holders, joins := e.holders, e.joins
	h.mu.Unlock()
	switch {
	case holders > 0:
		return false, nil
	case e.session.State().Running:
		go crash.Warn("Closing the session", h.warn, func() { h.closeAfterTurn(e, joins) })
		return false, nil
	}
	return h.closeUnlessJoined(e, joins)
}

func (h *Hub) closeAfterTurn(e *entry, joins int) {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	if snapshot, events := e.session.Watch(ctx); snapshot.Running != nil {
		for event := range events {
			if _, last := lastEnd(event); last {
				break
			}
		}
	}
	if _, err := h.closeUnlessJoined(e, joins); err != nil {
		h.warn(ports.Warnf("shutdown", "%v", err))
	}
}

// closeUnlessJoined leaves the session to a client that has come since, whose own detach closes it.
func (h *Hub) closeUnlessJoined(e *entry, joins int) (closed bool, err error) {
	if live := h.lockSettled(e.id); live != e || e.joins != joins {
		h.mu.Unlock()
		return live != e, nil
	}
	return true, h.shut(e)
}
