//go:build unix

package rollback_test

import (
	"context"
	"sync/atomic"
	"testing"

	"icode/ports"
	"icode/test/harness"
)

// slowCopies is a disk whose copying ends only when a test lets it.
type slowCopies struct {
	ports.Snapshots
	finish  chan struct{}
	claimed *atomic.Bool // for a command
}

type slowWatcher struct {
	ports.TreeWatcher
	disk slowCopies
}

func (s slowCopies) Watch(id string, options ports.WatchOptions) ports.TreeWatcher {
	return slowWatcher{s.Snapshots.Watch(id, options), s}
}

func (w slowWatcher) Prepare(ctx context.Context) error {
	select {
	case <-w.disk.finish:
	case <-ctx.Done():
	}
	return w.TreeWatcher.Prepare(ctx)
}

func (w slowWatcher) Claim(ctx context.Context, claim ports.Claim) (ports.Coverage, error) {
	if claim.Activity == ports.CommandRuns {
		w.disk.claimed.Store(true)
	}
	return w.TreeWatcher.Claim(ctx, claim)
}

func TestACommandWaitsForTheFirstCopiesAndAnEditDoesNot(t *testing.T) {
	b := start(t, "echo old > f")
	disk := slowCopies{b.disk, make(chan struct{}), new(atomic.Bool)}
	b.service.Disk = disk
	b.begin()
	b.tool("g", "new")
	ran := make(chan struct{})
	go func() {
		defer close(ran)
		b.shell("rm f")
	}()

	harness.Eventually(t, "the reason for the wait", func() bool {
		b.mu.Lock()
		defer b.mu.Unlock()
		return len(b.warnings) > 0
	})
	harness.Equal(t, "the command has started", disk.claimed.Load(), false)
	close(disk.finish)
	<-ran

	harness.Equal(t, "files", outcomes(b.rollBack(to(0))), "restored f, removed g")
}
