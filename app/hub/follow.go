package hub

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"sync"

	"icode/app/crash"
	"icode/ports"
)

// follower implements ports.Follower. It is the one place that waits for a turn to end.
type follower struct {
	session ports.Session
	observe func(ports.Event)
	drained chan struct{} // closed after the last event
	// broken is set when the observer has panicked in this turn. It belongs to the goroutine that observes.
	broken *ports.Error

	mu    sync.Mutex
	runs  []*run
	ended bool
}

// run is a turn that somebody waits for.
type run struct {
	serial int
	end    ports.TurnEnded
	done   chan struct{} // closed once end is set
	unhook func() bool
}

// Follow implements ports.Hub.
func (*Hub) Follow(session ports.Session, events iter.Seq[ports.Event], observe func(ports.Event)) ports.Follower {
	return Follow(session, events, observe)
}

// Follow also serves a sub-agent's session, which its caller owns and no hub.
func Follow(session ports.Session, events iter.Seq[ports.Event], observe func(ports.Event)) ports.Follower {
	f := &follower{session: session, observe: observe, drained: make(chan struct{})}
	go f.follow(events)
	return f
}

func (f *follower) follow(events iter.Seq[ports.Event]) {
	defer close(f.drained)
	for event := range events {
		f.show(event)
		if end, last := lastEnd(event); last {
			f.finish(end)
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.ended = true
	closed := ports.Errorf(ports.CodeSessionClosed, "The session closed before the task ended.")
	for _, r := range f.runs {
		r.finish(ports.TurnEnded{Outcome: ports.TurnFailed, Error: closed})
	}
	f.runs = nil
}

// lastEnd reports whether an event leaves its session idle.
func lastEnd(event ports.Event) (end ports.TurnEnded, last bool) {
	end, ended := event.(ports.TurnEnded)
	return end, ended && end.LeavesIdle()
}

// show stops the turn if the observer panics, since what it missed may be a question.
func (f *follower) show(event ports.Event) {
	if err := crash.Catch("The turn", func() { f.observe(event) }); err != nil {
		f.broken = ports.AsError(err)
		f.interrupt()
	}
}

func (f *follower) finish(end ports.TurnEnded) {
	if f.broken != nil {
		end.Outcome, end.Error, f.broken = ports.TurnFailed, f.broken, nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.runs = slices.DeleteFunc(f.runs, func(r *run) bool {
		reached := r.serial <= end.Serial // an earlier end is that of another client's turn
		if reached {
			r.finish(end)
		}
		return reached
	})
}

func (r *run) finish(end ports.TurnEnded) {
	r.unhook()
	r.end = end
	close(r.done)
}

func (r *run) wait() ports.TurnEnded {
	<-r.done
	return r.end
}

func (f *follower) Run(ctx context.Context, command ports.Command) (wait func() ports.TurnEnded, err error) {
	f.mu.Lock() // held across Do, so that the turn cannot be seen to end before its run is listed
	defer f.mu.Unlock()
	if f.ended {
		return nil, errClosed()
	}
	receipt, err := f.session.Do(ctx, command)
	if err != nil {
		return nil, err
	}
	if receipt.Serial == 0 {
		return nil, fmt.Errorf("%T has started no turn to wait for", command)
	}
	r := &run{serial: receipt.Serial, done: make(chan struct{}), unhook: context.AfterFunc(ctx, f.interrupt)}
	f.runs = append(f.runs, r)
	return r.wait, nil
}

func (f *follower) interrupt() {
	_, _ = f.session.Do(context.Background(), ports.Cancel{}) // a closed session has no turn
}

func (f *follower) Busy() bool { return len(f.waiting()) > 0 }

func (f *follower) waiting() []*run {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.runs)
}

func (f *follower) Close() error {
	for _, r := range f.waiting() {
		f.interrupt()
		r.wait()
	}
	err := f.session.Close()
	<-f.drained
	return err
}
