package ports

import (
	"context"
	"iter"
)

// Hub owns the sessions that are live in this process. It is safe for concurrent use.
type Hub interface {
	// Open gives the caller a hold on a session, which its Close gives up. A session
	// that is live already is joined as it is, whatever the other options say. It
	// closes once it is idle and nobody holds it.
	Open(ctx context.Context, options OpenOptions) (Session, error)
	// Delete removes a stored session. It fails with CodeSessionBusy if anyone holds it.
	Delete(ctx context.Context, id string) error
	// Follow passes the events of a Watch to observe, in order and on one goroutine.
	Follow(session Session, events iter.Seq[Event], observe func(Event)) Follower
	// Live lists the sessions that are open, oldest first.
	Live() []LiveSession
	// WatchLive tells of each session that is open, oldest first, and then of each that
	// opens or closes, until the context ends or the hub closes. A slow reader loses nothing.
	WatchLive(ctx context.Context) iter.Seq[LiveChange]
}

// LiveSession is a session as an onlooker has it: with no hold, so it may close at
// any time, and its Close does nothing. To keep it open, Open its ID.
type LiveSession struct {
	ID string
	Session
}

// LiveChange says that a session has opened, or closed.
type LiveChange struct {
	LiveSession
	Closed bool
}

// Follower runs turns in a session whose events it passes on.
type Follower interface {
	// Run sends a command that starts a turn. Wait returns once the observer has
	// seen the end of that turn, and of any that late messages or a goal started after it.
	// When the context ends, the turn is interrupted, and waited for all the same.
	Run(ctx context.Context, command Command) (wait func() TurnEnded, err error)
	// Busy reports whether the observer has yet to see the end of a Run.
	Busy() bool
	// Close interrupts a Run, closes the session and returns after the last event.
	Close() error
}

// SessionSwitcher holds the rules for going from one session to another.
type SessionSwitcher interface {
	// Latest is the id of the session of a directory that the user was last in, or "".
	Latest(ctx context.Context, dir string) (string, error)
	// PreviousChat is the id of the newest chat other than the current one: of the
	// directory, or else of any, or else "".
	PreviousChat(ctx context.Context, dir, current string) (string, error)
	// Successor asks for a new session that runs as another does. The options of
	// the launch fill in what the user has not chosen there.
	Successor(session Session, launch OpenOptions) OpenOptions
	// Clear opens a session's successor, and only then closes and deletes the
	// session. If the deletion fails, the successor comes with the error.
	Clear(ctx context.Context, session Session, launch OpenOptions) (Session, error)
}
