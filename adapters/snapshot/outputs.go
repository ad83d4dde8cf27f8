package snapshot

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"icode/domain/rollback"
)

// outputPatience is how long left-out folders are searched for a change. After that they count as changed.
const outputPatience = 2 * time.Second

// isOutput holds for a folder that is left out since a build or an install makes it.
func (n *node) isOutput() bool { return n.skipped && rollback.Output(n.name) }

// inOutput reports whether a path lies below such a folder.
func (x index) inOutput(path string) bool {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if n := x.find(dir); n != nil {
			return n.isOutput()
		}
	}
	return false
}

// Uncovered implements ports.Snapshots. To watch these folders would cost every
// session a scan of them, so their times are read when a rollback asks.
func (d *Disk) Uncovered(ctx context.Context, sessionID string, since time.Time) (folders []string, err error) {
	for _, root := range d.rootsOf(sessionID) {
		t := d.acquire(root)
		err = errors.Join(err, t.use(ctx, func() error {
			t.index.root.visitBelow(t.root, func(dir string, n *node) {
				if n.isOutput() {
					folders = append(folders, join(dir, n.name))
				}
			})
			return nil
		}))
		t.release()
	}
	ctx, cancel := context.WithTimeout(ctx, outputPatience)
	defer cancel()
	slices.Sort(folders)
	return slices.DeleteFunc(slices.Compact(folders), func(folder string) bool {
		return stampOf(folder).changed < since.UnixNano() && !changedBelow(ctx, folder, since.UnixNano())
	}), err
}

// changedBelow stops at the first change. A removal shows in the time of its folder.
func changedBelow(ctx context.Context, folder string, since int64) bool {
	h, names, err := list(folder)
	if err != nil {
		return false // what icode cannot list, its commands could not either
	}
	defer h.close()
	return ctx.Err() != nil || slices.ContainsFunc(names, func(name string) bool {
		s := h.stamp(name)
		return s.changed >= since || s.mode.IsDir() && changedBelow(ctx, join(folder, name), since)
	})
}
