package chat

import (
	"context"
	"sync"

	"icode/adapters/tui/ui"
	"icode/ports"
)

// link is the way to the open session. Its work runs off the UI's goroutine and
// in the order asked for, so what is typed while a session opens reaches it.
type link struct {
	loop    ui.Loop
	waiting []func(context.Context) (then func())
	// shown is the session on the screen, which trails the open one for a moment.
	shown ports.Session

	// mu is held by the work that is running, and guards the rest.
	mu      sync.Mutex
	session ports.Session
	closed  bool
}

// queue runs work after all that was queued before it, and after what that returned.
func (l *link) queue(work func(context.Context) (then func())) {
	if l.waiting = append(l.waiting, work); len(l.waiting) == 1 {
		l.next()
	}
}

func (l *link) idle() bool { return len(l.waiting) == 0 }

func (l *link) next() {
	work := l.waiting[0]
	l.loop.Go(func(ctx context.Context) func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.closed {
			return nil
		}
		then := work(ctx)
		return func() {
			if then != nil {
				then()
			}
			if l.waiting = l.waiting[1:]; len(l.waiting) > 0 {
				l.next()
			}
		}
	})
}

// do sends a command. It is for queued work only, as are slash and replace.
func (l *link) do(ctx context.Context, command ports.Command) (ports.Receipt, error) {
	if l.session == nil {
		return ports.Receipt{}, errNoSession()
	}
	return l.session.Do(ctx, command)
}

// slash runs a shared command, and starts its turn if it has one.
func (l *link) slash(ctx context.Context, table ports.Slash, call ports.SlashCall) (ports.SlashResult, error) {
	if l.session == nil {
		return ports.SlashResult{}, errNoSession()
	}
	result, err := table.Run(ctx, l.session, call)
	if err == nil && result.Turn != nil {
		_, err = l.session.Do(ctx, result.Turn)
	}
	return result, err
}

func errNoSession() error {
	return ports.Errorf(ports.CodeSessionClosed, "No session is open. The note above says what to do.")
}

// replace lets go of the session and takes another.
func (l *link) replace(session ports.Session) error {
	old := l.session
	l.session = session
	if old == nil {
		return nil
	}
	_, _ = old.Do(context.Background(), ports.Cancel{}) // no screen would show its turn; a closed session has none
	return old.Close()
}

func (l *link) close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	return l.replace(nil)
}
