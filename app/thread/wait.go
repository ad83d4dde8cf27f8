package thread

import (
	"context"
	"slices"
	"time"

	"icode/domain/thread"
	"icode/ports"
)

const lookEvery = 100 * time.Millisecond

// Awaited is a thread that is waited for. Without a Cursor, only what happens from now on counts.
type Awaited struct {
	ID     string
	Cursor *int
}

// Activity is what a thread has done during a wait.
type Activity struct {
	ID string
	// Cursor is where the next wait should start.
	Cursor int
	Status ports.ThreadStatus
	Turns  []thread.Turn // those that have ended
	// Returned says why messages of the one who waits could not be delivered.
	Returned []string
	Closed   bool
}

// Happened reports whether it ends the wait.
func (a Activity) Happened() bool {
	return len(a.Turns)+len(a.Returned) > 0 || a.Closed || a.Status == ports.ThreadAsking
}

// Wait returns once something has happened in one of the threads, or the time is up.
func (t Threads) Wait(ctx context.Context, waiter string, awaited []Awaited, limit time.Duration) ([]Activity, error) {
	deadline := t.Clock.Now().Add(limit)
	watches := make([]watch, len(awaited))
	activities := make([]Activity, len(awaited))
	for i, one := range awaited {
		watches[i] = watch{Threads: t, Awaited: one, waiter: waiter}
	}
	for {
		for i := range watches {
			var err error
			if activities[i], err = watches[i].look(ctx); err != nil {
				return nil, err
			}
		}
		left := deadline.Sub(t.Clock.Now())
		if left <= 0 || slices.ContainsFunc(activities, Activity.Happened) {
			return activities, nil
		}
		select {
		case <-t.Clock.After(min(left, lookEvery)):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// watch looks at one thread again and again.
type watch struct {
	Threads
	Awaited
	waiter  string
	wasOpen bool
	// turns is read again whenever the size of the conversation changes.
	turns []thread.Turn
	bytes int64
	// latest is set if no turn has begun since the last of them.
	latest bool
}

func (w *watch) look(ctx context.Context) (activity Activity, err error) {
	activity.ID = w.ID
	// The status comes first, so that a thread that ends its turn and closes is not seen only to close.
	if activity.Status, err = w.Status(ctx, w.ID); err != nil {
		return activity, err
	}
	if err := w.readTurns(ctx); err != nil {
		return activity, err
	}
	activity.Cursor = *w.Cursor
	activity.Closed = w.wasOpen && activity.Status == ports.ThreadCold
	w.wasOpen = activity.Status != ports.ThreadCold
	for i, turn := range w.turns {
		// An answer may yet be sent back to the model, by a check or another message.
		open := i == len(w.turns)-1 && w.latest && activity.Status == ports.ThreadRunning
		if turn.End > *w.Cursor && !open {
			activity.Turns, activity.Cursor = append(activity.Turns, turn), turn.End
		}
	}
	activity.Returned, err = w.Inbox.TakeReturned(ctx, w.waiter, w.ID)
	return activity, err
}

func (w *watch) readTurns(ctx context.Context) error {
	record, err := w.Store.Find(ctx, w.ID)
	if err != nil || w.Cursor != nil && record.Bytes == w.bytes {
		return err
	}
	items, err := w.Store.Items(ctx, w.ID)
	if w.Cursor == nil {
		w.Cursor = new(lastSeq(items))
	}
	w.turns, w.bytes = thread.Finished(items), record.Bytes
	if n := len(w.turns); n > 0 {
		w.latest = w.turns[n-1].Number == items[len(items)-1].Turn
	}
	return err
}
