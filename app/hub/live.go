package hub

import (
	"context"
	"iter"
	"slices"

	"icode/ports"
)

// unheld is a session for someone who has no hold to give up.
type unheld struct{ ports.Session }

func (unheld) Close() error { return nil }

func (e *entry) unheld() ports.LiveSession {
	return ports.LiveSession{ID: e.id, Session: unheld{e.session}}
}

// onlooker is one reader of WatchLive. The hub's lock guards its queue.
type onlooker struct {
	queue []ports.LiveChange
	wake  chan struct{} // closed when no more will come
}

// Live implements ports.Hub.
func (h *Hub) Live() (live []ports.LiveSession) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, e := range h.order {
		if e.pending == nil {
			live = append(live, e.unheld())
		}
	}
	return live
}

// WatchLive implements ports.Hub.
func (h *Hub) WatchLive(ctx context.Context) iter.Seq[ports.LiveChange] {
	o := &onlooker{wake: make(chan struct{}, 1)}
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, e := range h.order {
		o.queue = append(o.queue, ports.LiveChange{LiveSession: e.unheld()})
	}
	if h.closed {
		close(o.wake)
	} else {
		h.onlookers[o] = true
	}
	ctx, stop := context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { h.dismiss(o) })
	return func(yield func(ports.LiveChange) bool) {
		defer stop()
		for more := true; ctx.Err() == nil; _, more = <-o.wake {
			for _, change := range h.take(o) {
				if !yield(change) {
					return
				}
			}
			if !more {
				return
			}
		}
	}
}

func (h *Hub) take(o *onlooker) (changes []ports.LiveChange) {
	h.mu.Lock()
	defer h.mu.Unlock()
	changes, o.queue = o.queue, nil
	return changes
}

func (h *Hub) dismiss(o *onlooker) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.onlookers[o] {
		delete(h.onlookers, o)
		close(o.wake)
	}
}

func (h *Hub) dismissOnlookers() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for o := range h.onlookers {
		close(o.wake)
	}
	clear(h.onlookers)
}

// enlist is called with the lock held, as are delist and announce.
func (h *Hub) enlist(e *entry) {
	h.order = append(h.order, e)
	h.announce(ports.LiveChange{LiveSession: e.unheld()})
}

// delist passes over an entry that failed to open, of which nobody has heard.
func (h *Hub) delist(e *entry) {
	if i := slices.Index(h.order, e); i >= 0 {
		h.order = slices.Delete(h.order, i, i+1)
		h.announce(ports.LiveChange{LiveSession: e.unheld(), Closed: true})
	}
}

func (h *Hub) announce(change ports.LiveChange) {
	for o := range h.onlookers {
		o.queue = append(o.queue, change)
		select {
		case o.wake <- struct{}{}:
		default:
		}
	}
}
