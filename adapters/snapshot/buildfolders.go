package snapshot

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"icode/domain/rollback"
)

// searchPatience is how long build folders are searched for a change. After that they count as changed.
const searchPatience = 2 * time.Second

func (n *node) isBuildFolder() bool { return n.skipped && rollback.BuildFolder(n.name) }

// inBuildFolder reports whether a path is a build folder that is left out, or lies below one that is or would be.
func (t *tree) inBuildFolder(path string) bool {
	for at, below := path, ""; at != filepath.Dir(at); at, below = filepath.Dir(at), at {
		if n := t.index.find(at); n != nil {
			yetToBeMade := below != "" && below != path && rollback.BuildFolder(filepath.Base(below))
			return n.isBuildFolder() || !n.skipped && yetToBeMade && t.disk.leftOut(below)
		}
	}
	return false
}

// recordOperand is record for a path in a build folder. A folder there has no copy, so it is only named.
func (s *settlement) recordOperand(c change, movedIn bool) {
	shares, was, now := s.suspects(c), c.was.stamp, c.node.stamp
	switch {
	case was.mode.IsDir():
		if !now.mode.IsDir() || now.inode != was.inode || now.changed != was.changed {
			s.noteDestroyed(c.path, shares)
		}
	case now.mode.IsDir() && !was.exists:
		s.noteMade(c.path, shares)
	default:
		s.record(c, shares, movedIn)
	}
}

// Uncovered implements ports.Snapshots. To watch build folders would cost every
// session a scan of them, so their times are read when a rollback asks.
func (d *Disk) Uncovered(ctx context.Context, sessionID string, since time.Time) (folders []string, err error) {
	for _, root := range d.rootsOf(sessionID) {
		t := d.acquire(root)
		err = errors.Join(err, t.use(ctx, func() error {
			t.index.root.visitBelow(t.root, func(dir string, n *node) {
				if n.isBuildFolder() {
					folders = append(folders, join(dir, n.name))
				}
			})
			return nil
		}))
		t.release()
	}
	ctx, cancel := context.WithTimeout(ctx, searchPatience)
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
