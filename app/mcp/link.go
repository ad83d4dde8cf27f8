package mcp

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"icode/app/crash"
	"icode/ports"
)

// relistPause keeps a server that announces changes without end from costing much.
const relistPause = 250 * time.Millisecond

// status is a server at one moment. The offer outlives a failure, since a call
// starts the server again.
type status struct {
	state ports.ServerState
	offer *ports.MCPOffer // replaced, never changed
	err   error
}

// link is one server through all of its connections.
type link struct {
	connector ports.MCPConnector
	clock     ports.Clock
	name      string
	endpoint  ports.MCPEndpoint
	announce  func(*link)

	ctx     context.Context
	cancel  context.CancelFunc
	workers sync.WaitGroup
	listing sync.Mutex
	stale   atomic.Bool
	wake    chan struct{}

	mu      sync.Mutex
	now     status
	conn    ports.MCPConnection
	roots   []string
	opening bool
	opened  chan struct{} // closed when the latest attempt to connect is over
	began   time.Time     // when that attempt did
}

func newLink(pool *Pool, name string, endpoint ports.MCPEndpoint, roots []string) *link {
	l := &link{
		connector: pool.connector, clock: pool.clock, announce: pool.announce,
		name: name, endpoint: endpoint, roots: roots, wake: make(chan struct{}, 1),
	}
	l.ctx, l.cancel = context.WithCancel(context.Background())
	l.now.state = ports.ServerStarting
	return l
}

func (l *link) status() status {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.now
}

// open starts to connect, unless there is a connection or an attempt.
func (l *link) open() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.conn == nil && !l.opening && l.ctx.Err() == nil {
		opened := make(chan struct{})
		l.opening, l.opened, l.began = true, opened, l.clock.Now()
		l.workers.Go(func() {
			if err := crash.Catch("The connection", func() { l.run(opened) }); err != nil {
				l.abandon(opened, err)
			}
		})
	}
}

// await waits for the latest attempt, until it is as old as patience, and reports whether it is over.
func (l *link) await(ctx context.Context, patience time.Duration) bool {
	l.mu.Lock()
	opened, left := l.opened, patience-l.clock.Now().Sub(l.began)
	l.mu.Unlock()
	select {
	case <-opened:
	case <-ctx.Done():
	case <-time.After(left):
	}
	return isClosed(opened)
}

func isClosed(channel <-chan struct{}) bool {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}

// run is the life of one connection.
func (l *link) run(opened chan struct{}) {
	conn, err := l.connector.Connect(l.ctx, l.endpoint, l.currentRoots(), l.outdated)
	var offer ports.MCPOffer
	if err == nil {
		defer conn.Close()
		l.stale.Store(false)
		offer, err = conn.Offer(l.ctx)
	}
	l.change(func() {
		if l.opening = false; err != nil {
			l.now.state, l.now.err = ports.ServerFailed, err
		} else {
			l.conn, l.now = conn, status{state: ports.ServerReady, offer: &offer}
		}
	})
	close(opened)
	for err == nil {
		select {
		case <-l.ctx.Done():
			return
		case <-conn.Ended():
			l.drop(conn, conn.Err())
			return
		case <-l.wake:
			conn.SetRoots(l.currentRoots())
			l.relist(l.ctx, conn)
			select {
			case <-time.After(relistPause):
			case <-l.ctx.Done():
			}
		}
	}
}

// abandon fails a connection whose run has panicked, and frees those who wait for it.
func (l *link) abandon(opened chan struct{}, cause error) {
	if !isClosed(opened) {
		defer close(opened)
	}
	// The panic may have come from announcing a change, and would come again.
	_ = crash.Catch("The connection", func() {
		l.change(func() {
			if l.opened == opened {
				l.opening, l.conn, l.now.state, l.now.err = false, nil, ports.ServerFailed, cause
			}
		})
	})
}

func (l *link) change(edit func()) {
	l.mu.Lock()
	before := l.now
	edit()
	same := reflect.DeepEqual(before, l.now)
	l.mu.Unlock()
	if !same && l.ctx.Err() == nil {
		l.announce(l)
	}
}

// drop gives up a connection. Losing a session is no failure: the next call makes another.
func (l *link) drop(conn ports.MCPConnection, cause error) {
	l.change(func() {
		if l.conn != conn {
			return
		}
		if l.conn = nil; !errors.Is(cause, ports.ErrMCPSessionLost) {
			l.now.state, l.now.err = ports.ServerFailed, cause
		}
	})
}

func (l *link) outdated() {
	l.stale.Store(true)
	l.rouse()
}

func (l *link) currentRoots() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.roots
}

// setRoots does not wait for the server to hear of them.
func (l *link) setRoots(roots []string) {
	l.mu.Lock()
	l.roots = roots
	l.mu.Unlock()
	l.rouse()
}

func (l *link) rouse() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// relist returns once the offer is as new as the last announcement. If it cannot be read, the old one stands.
func (l *link) relist(ctx context.Context, conn ports.MCPConnection) {
	l.listing.Lock()
	defer l.listing.Unlock()
	if !l.stale.Swap(false) {
		return
	}
	if offer, err := conn.Offer(ctx); err == nil {
		l.change(func() { l.now.offer = &offer })
	} else if ctx.Err() != nil {
		l.outdated()
	}
}

// use makes a request, connecting first if need be. It sends it again only if
// the server is known not to have taken it, and only once.
func (l *link) use(ctx context.Context, request ports.MCPRequest) (ports.MCPResult, error) {
	for retried := false; ; retried = true {
		conn, err := l.connection(ctx)
		if err != nil {
			return ports.MCPResult{}, err
		}
		result, err := conn.Send(ctx, request)
		lost := errors.Is(err, ports.ErrMCPSessionLost)
		if lost || isClosed(conn.Ended()) {
			l.drop(conn, cmp.Or(conn.Err(), err))
			conn.Close()
		} else if err == nil {
			l.relist(ctx, conn) // a call may have changed the tools, and the model's next step should see that
		}
		if !lost || retried {
			return result, err
		}
	}
}

func (l *link) connection(ctx context.Context) (ports.MCPConnection, error) {
	l.open()
	l.mu.Lock()
	opened := l.opened
	l.mu.Unlock()
	select {
	case <-opened:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.conn == nil {
		return nil, cmp.Or(l.now.err, ports.ErrMCPSessionLost)
	}
	return l.conn, nil
}

func (l *link) close() {
	l.mu.Lock()
	l.cancel()
	l.mu.Unlock()
	l.workers.Wait()
}
