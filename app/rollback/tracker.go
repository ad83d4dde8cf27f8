package rollback

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"icode/app/crash"
	rules "icode/domain/rollback"
	"icode/ports"
)

// patience is how long a call waits for the disk, and closePatience an exit.
const patience, closePatience = time.Minute, 2 * time.Second

// Scope is what a Tracker follows.
type Scope struct {
	SessionID string
	// Roots starts with the working directory.
	Roots    []string
	Settings ports.Settings
	Warn     func(ports.Warning)
}

// Tracker follows the files of one open session. Its work on the disk runs in
// the background, one job at a time. It is safe for concurrent use.
type Tracker struct {
	service *Service
	scope   Scope
	store   ports.SnapshotStore
	watcher ports.TreeWatcher // for the queue alone
	scout   ports.TreeWatcher // for prepare alone
	ctx     context.Context
	stop    context.CancelFunc
	// background counts what runs beside the queue.
	background sync.WaitGroup
	// slow is set if the edge of a call is felt, and slowMark if the making of a notice is.
	slow, slowMark atomic.Bool

	mu     sync.Mutex
	last   chan struct{} // closed when the latest job is done
	owed   chan struct{} // the same for the latest job that records
	marked chan struct{} // and for the latest prompt's scan
	// copied is closed once commands need not wait for the workspace's copies, and nil if none are being made.
	copied    <-chan struct{}
	turn      int
	turnStart time.Time
	calls     []*call
	// working is set while the agent has its turn, and cold until that has looked at the workspace.
	working, cold, paused bool
	begun                 ports.FileHistory // as the turn found it
	news                  []ports.Notice
	warned                []string
}

// Track starts nothing before the first turn.
func (v *Service) Track(scope Scope) *Tracker {
	t := &Tracker{service: v, scope: scope, store: v.Disk.Store(scope.SessionID), last: make(chan struct{})}
	t.ctx, t.stop = context.WithCancel(context.Background())
	close(t.last)
	t.owed, t.marked = t.last, t.last
	options := watchOptions(scope.Roots, scope.Settings)
	t.watcher, t.scout = v.Disk.Watch(scope.SessionID, options), v.Disk.Watch(scope.SessionID, options)
	return t
}

// Serves reports whether the tracker would do as well as a new one.
func (t *Tracker) Serves(scope Scope) bool {
	type values struct {
		keep, megabytes, entries int
		skipBinary, notice       bool
	}
	read := func(s ports.Settings) (v values) {
		v.keep, _ = s.Int(ports.SnapshotsKeep)
		v.megabytes, _ = s.Int(ports.SnapshotMaxFileMB)
		v.entries, _ = s.Int(ports.ChangeNoticeMax)
		v.skipBinary, v.notice = s.Bool(ports.SnapshotSkipBinary), s.Bool(ports.ChangeNotice)
		return v
	}
	return slices.Equal(t.scope.Roots, scope.Roots) && read(t.scope.Settings) == read(scope.Settings)
}

// queue has a job run after the earlier ones. Its signal is also stored in each of latest.
func (t *Tracker) queue(job func(), latest ...*chan struct{}) (done chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	previous, done := t.last, make(chan struct{})
	for _, signal := range append(latest, &t.last) {
		*signal = done
	}
	go func() {
		defer close(done)
		<-previous
		t.complain(crash.Catch("Recording the changes", job))
	}()
	return done
}

// owe queues a job that the end of a turn waits for.
func (t *Tracker) owe(job func()) (done chan struct{}) { return t.queue(job, &t.owed) }

func await(ctx context.Context, done <-chan struct{}, limit time.Duration) bool {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case <-done:
		return true
	case <-ctx.Done():
	case <-timer.C:
	}
	return false
}

// Begin opens a turn, which makes earlier rollbacks final and drops the oldest snapshots.
func (t *Tracker) Begin(turn int) {
	count, _ := t.scope.Settings.Int(ports.SnapshotsKeep)
	history, found, err := t.store.Load()
	if _, changed := rules.Begun(history, turn, count); changed {
		t.alone(func() {
			t.complain(t.service.Disk.Sync(t.ctx, t.scope.SessionID))
			if history, _, err = t.store.Load(); err == nil {
				next, _ := rules.Begun(history, turn, count)
				err = t.store.Save(next)
			}
		})
	}
	if t.complain(err); err == nil && !found {
		// Later, so that it does not delay the first request.
		t.owe(func() { t.complain(t.store.Save(ports.FileHistory{Floor: turn - 1})) })
	}
	for _, undoable := range history.Undo {
		t.tell(undoable.Notice)
	}
	t.shift(func() { t.turn, t.turnStart, t.begun = turn, t.service.Clock.Now(), history })
}

// shift is update for a change that matters to the claim only while a job runs.
func (t *Tracker) shift(change func()) {
	t.mu.Lock()
	change()
	claiming := len(t.calls) > 0
	t.mu.Unlock()
	if claiming {
		t.owe(t.publish)
	}
}

// Settle ends a turn, once its calls are on record.
func (t *Tracker) Settle() {
	t.shift(func() { t.working = false })
	t.catchUp()
}

// catchUp waits until the calls that have ended are on record.
func (t *Tracker) catchUp() {
	t.mu.Lock()
	owed := t.owed
	t.mu.Unlock()
	await(t.ctx, owed, patience)
}

// Interrupted reports whether a rollback waits to be finished.
func (t *Tracker) Interrupted() bool {
	history, _, _ := t.store.Load() // the turn or the rollback that follows tells of an error
	return history.Intent != nil
}

// RollBack rolls back the session, whose claim the log is.
func (t *Tracker) RollBack(ctx context.Context, log ports.SessionLog, command ports.Rollback) (report ports.RollbackReport, err error) {
	t.alone(func() {
		report, err = t.service.rollBack(ctx, t.scope.SessionID, log, command)
		// What a job goes on to change belongs to the last turn that is left.
		if record, err := t.service.Sessions.Find(ctx, t.scope.SessionID); err == nil {
			t.shift(func() { t.turn = record.Turns })
		}
	})
	return report, err
}

// Close gives up on a large tree's scan, which only the next notice would have used.
func (t *Tracker) Close() {
	t.Settle()
	t.mu.Lock()
	marked := t.marked
	t.mu.Unlock()
	await(t.ctx, marked, markGrace)
	t.stop()
	await(context.Background(), t.queue(func() {
		t.background.Wait()
		t.scout.Close()
		t.watcher.Close()
	}), closePatience)
}

func (t *Tracker) complain(err error) {
	if err != nil && t.ctx.Err() == nil {
		t.warn("snapshot_failed", "%v Changes to files may not be restorable.", err)
	}
}

// warn says each kind of thing once.
func (t *Tracker) warn(code, format string, args ...any) {
	t.mu.Lock()
	fresh := !slices.Contains(t.warned, code)
	if fresh {
		t.warned = append(t.warned, code)
	}
	t.mu.Unlock()
	if fresh {
		t.scope.Warn(ports.Warnf(code, format, args...))
	}
}
