// Package hub is the layer above a session. It owns the sessions that are live in
// the process, lets any number of clients hold each, and runs turns to their end.
package hub

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"icode/app/crash"
	"icode/ports"
)

// Opener starts a new session, or claims a stored one.
type Opener interface {
	Open(ctx context.Context, options ports.OpenOptions) (ports.Session, error)
}

// Hub implements ports.Hub and ports.SessionSwitcher.
type Hub struct {
	opener Opener
	store  ports.SessionStore
	warn   func(ports.Warning)

	mu     sync.Mutex
	live   map[string]*entry
	closed bool
	// order has the entries that have opened and not yet closed, oldest first.
	order     []*entry
	onlookers map[*onlooker]bool
}

// entry is a live session. The hub's lock guards its fields.
type entry struct {
	id      string
	session ports.Session
	holders int
	// joins counts every hold ever taken, which shows whether anyone came and went.
	joins int
	// pending is set while the session opens or closes, and is closed after that.
	pending chan struct{}
}

// New makes a hub. Warn is told of failures that no client is left to hear of.
func New(opener Opener, store ports.SessionStore, warn func(ports.Warning)) *Hub {
	return &Hub{opener: opener, store: store, warn: warn, live: map[string]*entry{}, onlookers: map[*onlooker]bool{}}
}

// Open implements ports.Hub.
func (h *Hub) Open(ctx context.Context, options ports.OpenOptions) (ports.Session, error) {
	id, err := h.resolve(ctx, options.Resume)
	if err != nil {
		return nil, err
	}
	if e := h.lockSettled(id); e != nil {
		defer h.mu.Unlock()
		return h.attach(e), nil
	}
	e := &entry{id: id, pending: make(chan struct{})}
	if id != "" {
		h.live[id] = e // so that a second client waits, and does not find the session claimed
	}
	h.mu.Unlock()

	options.Resume = id
	var session ports.Session
	err = crash.Guard("Opening the session", func() (err error) {
		session, err = h.opener.Open(ctx, options)
		return err
	})
	if err != nil {
		h.forget(e)
		return nil, err
	}
	if held := h.admit(e, session); held != nil {
		return held, nil
	}
	defer h.forget(e)
	return nil, errors.Join(errClosed(), session.Close())
}

// resolve gives the whole id. A live session may not be stored yet.
func (h *Hub) resolve(ctx context.Context, selector string) (string, error) {
	h.mu.Lock()
	_, live := h.live[selector]
	h.mu.Unlock()
	if live || selector == "" {
		return selector, nil
	}
	record, err := h.store.Find(ctx, selector)
	return record.ID, err
}

// lockSettled takes the lock once a session is neither opening nor closing, and
// returns its entry if it is live.
func (h *Hub) lockSettled(id string) *entry {
	for {
		h.mu.Lock()
		e := h.live[id]
		if e == nil || e.pending == nil {
			return e
		}
		pending := e.pending
		h.mu.Unlock()
		<-pending
	}
}

// admit makes a session that has just opened live, unless the hub has closed meanwhile.
func (h *Hub) admit(e *entry, session ports.Session) ports.Session {
	id := session.State().Info.ID
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil
	}
	close(e.pending)
	e.id, e.session, e.pending = id, session, nil
	h.live[id] = e
	h.enlist(e)
	return h.attach(e)
}

// forget ends an entry that is pending.
func (h *Hub) forget(e *entry) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.live, e.id)
	h.delist(e)
	close(e.pending)
}

// shut closes a session. It is called with the lock held, and releases it.
func (h *Hub) shut(e *entry) error {
	e.pending = make(chan struct{})
	h.mu.Unlock()
	defer h.forget(e)
	return crash.Guard("Closing the session", e.session.Close)
}

// Delete implements ports.Hub. It interrupts a turn that nobody holds.
func (h *Hub) Delete(ctx context.Context, id string) error {
	switch e := h.lockSettled(id); {
	case e == nil:
		h.mu.Unlock()
	case e.holders > 0:
		h.mu.Unlock()
		return ports.Errorf(ports.CodeSessionBusy, "Session %s is still open. Close it first.", ports.ShortID(id))
	default:
		if err := h.shut(e); err != nil {
			return err
		}
	}
	return h.store.Delete(ctx, id)
}

// Close ends every session, held or not, and interrupts their turns.
func (h *Hub) Close() error {
	h.mu.Lock()
	h.closed = true
	ids := slices.Collect(maps.Keys(h.live))
	h.mu.Unlock()

	failures := make([]error, len(ids))
	var closing sync.WaitGroup
	for i, id := range ids {
		closing.Go(func() {
			if e := h.lockSettled(id); e != nil {
				failures[i] = h.shut(e)
			} else {
				h.mu.Unlock()
			}
		})
	}
	closing.Wait()
	h.dismissOnlookers()
	return errors.Join(failures...)
}

func errClosed() error {
	return ports.Errorf(ports.CodeSessionClosed, "The session is closed. Open it again to go on.")
}
