package snapshot

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	// treesName is the folder, beside the sessions', that holds one for each tree.
	treesName = "workspaces"
	// usersName holds a file for each session that has worked in a tree, with the tree's root in it.
	usersName = "sessions"
	// A tree that nobody has used for maxIdle is dropped. It holds nothing that a rollback needs.
	maxIdle = 30 * 24 * time.Hour
)

func (d *Disk) treeFolders() []string { return pathsIn(filepath.Join(d.Sessions, treesName), "*") }

func holders(treeFolder string) []string { return pathsIn(filepath.Join(treeFolder, holdersName), "*") }

// enrol notes that a session needs the tree, and that this process has it open.
func (t *tree) enrol(sessionID string) error {
	if t.index.root.unlisted {
		t.disk.Prune() // a new tree is what makes the stores grow
	}
	claimed := map[string]bool{}
	for _, c := range t.index.claims {
		claimed[c.Holder] = true
	}
	for _, path := range holders(t.dir) {
		if !claimed[filepath.Base(path)] && !alive(path) {
			_ = os.Remove(path) // the next session tries again
		}
	}
	return errors.Join(create(filepath.Join(t.dir, usersName, sessionID), []byte(t.root)), t.holder.open(t.dir))
}

// rootsOf lists the roots of the trees in which a session has worked.
func (d *Disk) rootsOf(sessionID string) (roots []string) {
	for _, dir := range d.treeFolders() {
		if root, _ := os.ReadFile(filepath.Join(dir, usersName, sessionID)); len(root) > 0 {
			roots = append(roots, string(root))
		}
	}
	return roots
}

// Sync implements ports.Snapshots.
func (d *Disk) Sync(ctx context.Context, sessionID string) (err error) {
	for _, root := range d.rootsOf(sessionID) {
		if len(holders(d.treeFolder(root))) == 0 {
			continue
		}
		t := d.acquire(root)
		err = errors.Join(err, t.use(ctx, func() error {
			for _, c := range t.index.claims {
				if c.SessionID == sessionID {
					t.maxBytes = c.MaxBytes
					return t.settle(ctx)
				}
			}
			return nil
		}))
		t.release()
	}
	return err
}

// Prune removes the trees whose sessions have all been deleted, and those that have long been idle.
func (d *Disk) Prune() {
	for _, dir := range d.treeFolders() {
		lock := treeLock(dir)
		if free, _ := lock.TryLock(); !free {
			continue
		}
		needless := d.needless(dir)
		for _, path := range pathsIn(dir, "*") {
			if needless && path != lock.Path() {
				_ = os.RemoveAll(path) // the next pruning tries again
			}
		}
		if _ = lock.Unlock(); needless { // first, as Windows cannot remove a file that is open
			_, _ = os.Remove(lock.Path()), os.Remove(dir)
		}
	}
}

func (d *Disk) needless(dir string) bool {
	held := holders(dir)
	if slices.ContainsFunc(held, alive) {
		return false
	}
	used := slices.ContainsFunc(pathsIn(filepath.Join(dir, usersName), "*"), func(path string) bool {
		if d.store(filepath.Base(path)).exists() {
			return true
		}
		_ = os.Remove(path)
		return false
	})
	touched := time.Unix(0, stampOf(filepath.Join(dir, journalName)).modified)
	// A killed process may have left a call that is not on record yet.
	return !used || len(held) == 0 && time.Since(touched) > maxIdle
}
