package snapshot

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"icode/domain/rollback"
	"icode/ports"
)

// withdrawPatience is how long a watcher that closes waits for the tree's lock.
const withdrawPatience = 5 * time.Second

// watcher implements ports.TreeWatcher.
type watcher struct {
	disk          *Disk
	id, sessionID string
	options       ports.WatchOptions

	folders  []string // the roots as they were given, without links
	trees    []*tree
	enrolled bool
	claiming bool
}

// Watch implements ports.Snapshots.
func (d *Disk) Watch(sessionID string, options ports.WatchOptions) ports.TreeWatcher {
	return &watcher{disk: d, id: rand.Text(), sessionID: sessionID, options: options}
}

// open finds the trees. A folder that another one covers needs none of its own.
func (w *watcher) open() {
	if w.trees != nil {
		return
	}
	w.folders = mapped(w.options.Roots, w.disk.resolve)
	roots := mapped(w.folders, w.disk.rootOf)
	for i, root := range roots {
		covers := func(other string) bool {
			return other != root && ports.Within(other, root) && ports.Within(w.disk.ceiling(root), other)
		}
		if !slices.Contains(roots[:i], root) && !slices.ContainsFunc(roots, covers) {
			w.trees = append(w.trees, w.disk.acquire(root))
		}
	}
}

// treeOf is the innermost tree that holds a path, or nil.
func (w *watcher) treeOf(path string) (found *tree) {
	for _, t := range w.trees {
		if ports.Within(t.root, path) && (found == nil || len(t.root) > len(found.root)) {
			found = t
		}
	}
	return found
}

// each works on one tree after the other, with its lock.
func (w *watcher) each(ctx context.Context, work func(*tree) error) (err error) {
	for _, t := range w.trees {
		err = errors.Join(err, t.use(ctx, func() error {
			if t.maxBytes != w.options.MaxFileBytes {
				t.maxBytes, t.current = w.options.MaxFileBytes, false
			}
			if !w.enrolled {
				if err := t.enrol(w.sessionID); err != nil {
					return err
				}
			}
			return work(t)
		}))
	}
	w.enrolled = w.enrolled || err == nil
	return err
}

// Prepare copies a slice at a time, so that other sessions get their turns.
func (w *watcher) Prepare(ctx context.Context) error {
	w.open()
	err := w.each(ctx, func(t *tree) error {
		delete(t.stored, w.sessionID) // a turn starts by freeing old contents
		if err := t.settle(ctx); err != nil {
			return err
		}
		return t.returnPacks()
	})
	for more := true; more && err == nil && ctx.Err() == nil; {
		more = false
		err = w.each(ctx, func(t *tree) error {
			if !t.current {
				return nil // the index was replaced, and the next settle finds what waits
			}
			err := t.copy(ctx, copySlice)
			more = more || len(t.copier.waiting) > 0
			return err
		})
	}
	return err
}

func (w *watcher) Claim(ctx context.Context, claimed ports.Claim) (coverage ports.Coverage, err error) {
	w.open()
	claimed.Paths, claimed.Operands = mapped(claimed.Paths, w.disk.spelling), mapped(claimed.Operands, w.disk.spelling)
	claimed.Exempt = slices.Sorted(slices.Values(claimed.Exempt))
	err = w.each(ctx, func(t *tree) error {
		c := claim{
			Claimant: rollback.Claimant{SessionID: w.sessionID, Claim: claimed},
			Watcher:  w.id, MaxBytes: w.options.MaxFileBytes, SkipBinary: w.options.SkipBinary,
		}
		if t != w.trees[0] { // which alone records the named paths
			c.Paths, c.Exempt = nil, slices.Sorted(slices.Values(slices.Concat(c.Paths, c.Exempt)))
		}
		if err := t.settle(ctx); err != nil {
			return err
		}
		c.Operands = slices.DeleteFunc(slices.Clone(c.Operands), func(path string) bool {
			return w.treeOf(path) != t || !t.inBuildFolder(path)
		})
		var failure error // to copy, after which the claim is still worth making
		if c.Activity != ports.NothingRuns {
			failure = t.copyForCommand(ctx)
			coverage.Uncopied += len(t.copier.waiting) + t.copier.crowded
		}
		coverage.Slow = coverage.Slow || !t.notifier.working() && t.entries > largeTree
		coverage.Unreadable += t.unreadable
		coverage.Failure = errors.Join(coverage.Failure, t.failure)
		return errors.Join(failure, t.publish(c))
	})
	w.claiming = err != nil || !claimed.Empty()
	return coverage, err
}

// Close withdraws the claim. If it cannot, the claim ends like that of a killed process.
func (w *watcher) Close() {
	if w.claiming {
		ctx, cancel := context.WithTimeout(context.Background(), withdrawPatience)
		defer cancel()
		_, _ = w.Claim(ctx, ports.Claim{})
	}
	for _, t := range w.trees {
		t.release()
	}
	w.trees = nil
}
