package rollback

import (
	"context"
	"time"

	"icode/app/crash"
)

// copyNoticeAfter is how long a command waits for the copies before the user is told why.
const copyNoticeAfter = 3 * time.Second

// startCopying works beside the queue, so that only commands wait for it.
func (t *Tracker) startCopying() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.copied != nil {
		return
	}
	waiting, stopWaiting := context.WithCancel(t.ctx)
	t.copied = waiting.Done()
	t.background.Go(func() {
		defer stopWaiting()
		t.complain(crash.Guard("Copying the workspace", func() error { return t.scout.Prepare(t.ctx) }))
		t.mu.Lock()
		defer t.mu.Unlock()
		t.copied = nil
	})
}

// awaitCopies holds a command back until whatever it may destroy has a copy. It waits outside
// the queue, so that an interrupt ends the wait and other sessions keep their turns at the store.
func (t *Tracker) awaitCopies(ctx context.Context) {
	t.mu.Lock()
	marked := t.marked
	t.mu.Unlock()
	await(ctx, marked, patience)
	t.mu.Lock()
	copied := t.copied
	t.mu.Unlock()
	if copied != nil && !await(ctx, copied, copyNoticeAfter) && ctx.Err() == nil {
		t.warn("snapshot_wait", "A command waits for the first copy of this workspace, so that it can be rolled back.")
		select { // the store's size limit bounds the copying
		case <-copied:
		case <-ctx.Done():
		}
	}
}
