package chat

import (
	"context"
	"sync"
	"sync/atomic"

	"icode/adapters/tui/ui"
	"icode/ports"
)

// Connection is a chat's hold on its session. Its work runs off the UI's goroutine and
// in the order asked for, so what is typed while a session opens reaches it.
type Connection struct {
	env     ui.Env
	state   *State
	waiting []func(context.Context) (then func())
	paused  bool
	shared  atomic.Bool

	// mu is held by the work that is running, and guards the rest.
	mu      sync.Mutex
	session ports.Session
	closed  bool
}

// Queue runs work after all that was queued before it, and after what that returned.
func (c *Connection) Queue(work func(context.Context) (then func())) {
	c.waiting = append(c.waiting, work)
	if len(c.waiting) == 1 && !c.paused {
		c.next()
	}
}

// Pause keeps the work of a connection that has had none yet waiting, until resume is called.
func (c *Connection) Pause() (resume func()) {
	c.paused = true
	return func() {
		c.paused = false
		if len(c.waiting) > 0 {
			c.next()
		}
	}
}

// Share says that another chat has the session too, so that closing this one interrupts nothing.
func (c *Connection) Share() { c.shared.Store(true) }

func (c *Connection) idle() bool { return len(c.waiting) == 0 }

func (c *Connection) next() {
	work := c.waiting[0]
	c.env.Go(func(ctx context.Context) func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.closed {
			return nil
		}
		then := work(ctx)
		return func() {
			if then != nil {
				then()
			}
			c.waiting = c.waiting[1:]
			if len(c.waiting) > 0 {
				c.next()
			}
		}
	})
}

// NeedsSession disables an action while there is no session, unless one is opening, which it will wait for.
func (c *Connection) NeedsSession() ui.Msg {
	if !c.state.IsOpen() && c.idle() {
		return "No session is open. Set a model up with /setup."
	}
	return ""
}

// send queues a command, and tells the user if it is refused.
func (c *Connection) send(command ports.Command) { c.sendThen(command, func(bool) {}) }

// sendThen is send, and then reports the outcome on the UI's goroutine.
func (c *Connection) sendThen(command ports.Command, then func(accepted bool)) {
	c.Queue(func(ctx context.Context) func() {
		_, err := c.do(ctx, command)
		return func() {
			c.env.Complain(err)
			then(err == nil)
		}
	})
}

// Session is the open session, or nil. It is for queued work only.
func (c *Connection) Session() ports.Session { return c.session }

// do sends a command. It is for queued work only, as are slash and replace.
func (c *Connection) do(ctx context.Context, command ports.Command) (ports.Receipt, error) {
	if c.session == nil {
		return ports.Receipt{}, ErrNoSession()
	}
	return c.session.Do(ctx, command)
}

// slash runs a shared command, and starts its turn if it has one.
func (c *Connection) slash(
	ctx context.Context, table ports.Slash, call ports.SlashCall,
) (ports.SlashResult, error) {
	if c.session == nil {
		return ports.SlashResult{}, ErrNoSession()
	}
	result, err := table.Run(ctx, c.session, call)
	if err == nil && result.Turn != nil {
		_, err = c.session.Do(ctx, result.Turn)
	}
	return result, err
}

// ErrNoSession is what work gets that finds no session open.
func ErrNoSession() error {
	return ports.Errorf(ports.CodeSessionClosed, "No session is open. The note above says what to do.")
}

// replace lets go of the session and takes another.
func (c *Connection) replace(session ports.Session) error {
	old := c.session
	c.session = session
	if old == nil {
		return nil
	}
	if _, onlooking := old.(ports.LiveSession); !onlooking && !c.shared.Load() {
		_, _ = old.Do(context.Background(), ports.Cancel{}) // no screen would show its turn; a closed session has none
	}
	return old.Close()
}

func (c *Connection) close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	return c.replace(nil)
}
