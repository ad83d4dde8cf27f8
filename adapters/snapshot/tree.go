package snapshot

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"icode/domain/rollback"
)

const (
	lockName = "lock"
	lockPoll = time.Millisecond
	// spareRecords is how far a journal may grow past one and a half times what it holds before it is rewritten.
	spareRecords = 10_000
)

// tree is one workspace as a process knows it. All of its sessions that work there share it.
type tree struct {
	disk      *Disk
	root, dir string
	ceiling   string   // no tree above it reaches into this one
	private   []string // icode's own folders
	users     int      // under the disk's mutex

	// turn is a mutex that can be given up on. It guards the rest, and lock keeps other processes out.
	turn     chan struct{}
	lock     *flock.Flock
	index    index
	journal  journal
	blobs    blobs
	packs    packs
	notifier *notifier
	holder   holder
	copier   copier
	// stored holds the sizes of the sessions' stores, as far as they were needed.
	stored map[string]int64
	// maxBytes is the size above which a file is not copied, as the latest session to ask has it.
	maxBytes int64
	// current is set while the notifier knows of all that the index does not.
	current bool
	settled time.Time
	// failure says why the tree is not scanned any more.
	failure             error
	entries, unreadable int
}

// treeFolder is where the store of a root is.
func (d *Disk) treeFolder(root string) string {
	return filepath.Join(d.Sessions, treesName, rollback.Digest([]byte(root))[:32])
}

// acquire gives the tree at a root until release.
func (d *Disk) acquire(root string) *tree {
	private := d.private()
	ceiling := d.ceiling(root)
	d.mu.Lock()
	defer d.mu.Unlock()
	t := d.trees[root]
	if t == nil {
		dir := d.treeFolder(root)
		t = &tree{
			disk: d, root: root, dir: dir, ceiling: ceiling, private: private,
			turn: make(chan struct{}, 1), lock: treeLock(dir), stored: map[string]int64{},
			journal: journal{path: filepath.Join(dir, journalName)},
			packs:   packs{dir: filepath.Join(dir, "git"), root: root},
		}
		if !d.ScanOnly {
			t.notifier = newNotifier()
		}
		if d.trees == nil {
			d.trees = map[string]*tree{}
		}
		d.trees[root] = t
	}
	t.users++
	return t
}

func treeLock(dir string) *flock.Flock { return flock.New(filepath.Join(dir, lockName)) }

func (t *tree) release() {
	t.disk.mu.Lock()
	t.users--
	last := t.users == 0
	if last {
		delete(t.disk.trees, t.root)
	}
	t.disk.mu.Unlock()
	if last {
		t.notifier.close()
		t.holder.close()
	}
}

// use runs work with the tree locked and its index up to date with other processes.
func (t *tree) use(ctx context.Context, work func() error) error {
	select {
	case t.turn <- struct{}{}:
		defer func() { <-t.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	_, err := t.lock.TryLockContext(ctx, lockPoll)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(t.dir, privateDir); err == nil {
			_, err = t.lock.TryLockContext(ctx, lockPoll)
		}
	}
	if err != nil {
		return explain(t.dir, err)
	}
	defer func() { _ = t.lock.Unlock() }() // closing the file frees it in any case
	if err = t.catchUp(); err == nil {
		err = work()
	}
	if err == nil {
		err = t.tidy()
	}
	t.packs.close()
	if err = errors.Join(err, t.blobs.close(), t.journal.close()); err != nil {
		t.forget()
	}
	return explain(t.dir, err)
}

// forget has the index read again, after it got ahead of the journal.
func (t *tree) forget() { t.journal.header = header{} }

func (t *tree) catchUp() error {
	replaced, err := t.journal.open()
	if err != nil {
		return err
	}
	if replaced {
		t.index, t.blobs, t.current = newIndex(t.root), newBlobs(t.dir, t.journal.header.blobs), false
	}
	return t.journal.catchUp(t.apply)
}

func (t *tree) apply(kind byte, body []byte) {
	switch kind {
	case unpinRecord:
		delete(t.index.pins, string(body))
	case claimRecord:
		var c claim
		if json.Unmarshal(body, &c) == nil {
			t.index.setClaim(recoding(unescape).claim(c))
		}
	case pinRecord, entryRecord:
		e, path := decodeEntry(body)
		if e.held == copied {
			t.blobs.offsets[e.id] = e.offset
		}
		if kind == pinRecord {
			t.index.pins[path] = &node{entry: e}
		} else if n := t.index.set(path, e); n != nil && t.current {
			t.copier.want(filepath.Dir(join(t.root, path)), n)
		}
	}
}

func (t *tree) save(path string, n *node) {
	rest, _ := t.index.relative(path)
	t.journal.add(entryRecord, &n.entry, rest)
}

// tidy keeps the store in proportion to the tree.
func (t *tree) tidy() (err error) {
	switch {
	case t.blobs.untidy(t.index):
		if t.blobs, err = t.blobs.tidied(t.index); err != nil {
			return err
		}
		t.current = false // the room may do for more now
	case t.entries == 0 || t.journal.records <= t.entries*3/2+spareRecords:
		return nil
	}
	return t.rewrite()
}

func (t *tree) rewrite() error {
	err := t.journal.rewrite(t.index, t.blobs.edition)
	if err == nil {
		t.blobs.removeOthers()
	}
	return err
}

// look brings the index up to date with the disk: by the kernel's word if it can, and else by a scan.
func (t *tree) look(ctx context.Context) ([]change, error) {
	if t.failure != nil {
		return nil, nil //nolint:nilerr // the paths that claims name are still covered, and the rest is owned up to
	}
	paths, complete := t.notifier.drain(t.root)
	var changes []change
	var err error
	// No event tells of a move of the folders above.
	scan := !complete || !t.current || t.index.root.unlisted || stampOf(t.root).essence() != t.index.root.stamp
	if !scan && len(paths) > 0 {
		changes, err = t.walk(ctx, paths)
		// Nor does one tell that a file has got a second name, through which it may have been written.
		scan = slices.ContainsFunc(changes, func(c change) bool { return c.node.stamp.linked && !c.was.stamp.linked })
	}
	if scan && err == nil {
		changes, err = t.scan(ctx, changes)
	}
	if err == nil || ctx.Err() != nil {
		return changes, err
	}
	t.failure = err
	t.notifier.close()
	t.forget()
	_ = errors.Join(t.blobs.close(), t.journal.close()) // catchUp meets the same trouble
	return nil, t.catchUp()
}

// scan walks the whole tree, and adds its changes to those that were just found.
func (t *tree) scan(ctx context.Context, changes []change) ([]change, error) {
	first := t.index.root.unlisted
	more, err := t.walk(ctx, []string{t.root})
	if err != nil {
		return nil, err
	}
	known := map[string]bool{}
	for _, c := range changes {
		known[c.path] = true
	}
	changes = append(changes, slices.DeleteFunc(more, func(c change) bool { return known[c.path] })...)
	t.current, t.copier.waiting, t.copier.crowded = true, nil, 0
	t.index.root.visitBelow(t.root, t.copier.want)
	if first {
		err = t.rewrite()
	}
	return changes, err
}
