package snapshot

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"icode/ports"
)

const (
	// A workspace beyond either limit is not scanned again.
	maxEntries, maxScanTime = 1_000_000, 45 * time.Second
	// A scan of more than largeTree entries is felt.
	largeTree = 5000
)

// change is a path whose stamp says that it may have changed. Its node has the new stamp.
type change struct {
	path string
	node *node
	was  entry
	// old is set for what was found in a folder's first listing, and so is not known to be new.
	old bool
}

// ignoreRules are those of one folder, which are read only if a name there calls for them.
type ignoreRules func() ports.IgnoreRules

// walker brings parts of an index up to date with the disk.
type walker struct {
	tree    *tree
	ctx     context.Context
	stop    context.CancelCauseFunc
	started time.Time
	helpers chan struct{}
	running sync.WaitGroup
	// first is set for the first scan of a tree, in which nothing is a change.
	first bool

	entries, unreadable atomic.Int64
	mu                  sync.Mutex
	changes             []change
}

// walk looks at some paths with all that is below them, and returns the changes in the order of their paths.
func (t *tree) walk(ctx context.Context, paths []string) ([]change, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, maxScanTime,
		fmt.Errorf("reading the workspace takes more than %s", maxScanTime))
	defer cancel()
	k := &walker{tree: t, started: time.Now(), first: t.index.root.unlisted}
	k.ctx, k.stop = context.WithCancelCause(ctx)
	defer k.stop(nil)
	k.helpers = make(chan struct{}, runtime.GOMAXPROCS(0)-1)
	if slices.Contains(paths, t.root) {
		k.top()
		t.entries, t.unreadable = int(k.entries.Load()), int(k.unreadable.Load())
	} else {
		k.some(paths)
	}
	slices.SortStableFunc(k.changes, func(a, b change) int { return strings.Compare(a.path, b.path) })
	return k.changes, context.Cause(k.ctx)
}

func (k *walker) top() {
	root := k.tree.index.root
	if now := stampOf(root.name).essence(); now != root.stamp && !now.hidden {
		was := root.entry
		root.stamp = now
		k.note(change{path: root.name, node: root, was: was})
	}
	if root.stamp.mode.IsDir() {
		k.folder(root.name, root, k.rulesIn(root.name))
	} else {
		k.gone(root.name, root)
		root.unlisted = false
	}
	k.running.Wait()
}

func (k *walker) rulesIn(dir string) ignoreRules {
	return sync.OnceValue(func() ports.IgnoreRules { return k.tree.disk.Ignore(dir) })
}

func (k *walker) some(paths []string) {
	slices.Sort(paths)
	visited := map[string]bool{}
	for _, path := range paths {
		dir, name := filepath.Dir(path), filepath.Base(path)
		parent := k.tree.index.find(dir)
		if parent == nil || parent.skipped || !parent.stamp.mode.IsDir() || isTemp(name) || covered(visited, path) {
			continue
		}
		visited[path] = true
		now := stampOf(path)
		if now.exists && k.tree.disk.nameIn(dir, name) != name {
			now = stamp{} // it was renamed to another case
		}
		n := parent.child(name)
		k.visit(dir, n, now, parent.unlisted, k.rulesIn(dir))
		if k.running.Wait(); !n.stamp.exists {
			parent.remove(name)
		}
	}
}

func covered(visited map[string]bool, path string) bool {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if visited[path] {
			return true
		}
	}
	return false
}

func (k *walker) note(c change) {
	if k.first {
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.changes = append(k.changes, c)
}

// folder asks for notifications before it lists, so that no change falls in between.
func (k *walker) folder(path string, dir *node, rules ignoreRules) {
	if k.ctx.Err() != nil {
		return
	}
	k.tree.notifier.watch(path)
	h, names, err := list(path)
	if err != nil {
		k.unreadable.Add(1)
		return
	}
	defer h.close()
	if k.entries.Add(int64(len(names))) > maxEntries {
		k.stop(fmt.Errorf("the workspace holds more than %d files and folders", maxEntries))
		return
	}
	dir.merge(names)
	dir.nodes = slices.DeleteFunc(dir.nodes, func(n *node) bool {
		var now stamp
		// Only the listing tells that a name has gone: a disk that ignores case still answers to it.
		if _, listed := slices.BinarySearch(names, n.name); listed {
			now = h.stamp(n.name)
		}
		k.visit(path, n, now, dir.unlisted, rules)
		return !n.stamp.exists
	})
	if dir.unlisted {
		dir.unlisted = false
		k.note(change{path: path, node: dir, old: true})
	}
}

// list opens a folder and gives its names in order.
func list(path string) (h handle, names []string, err error) {
	if h, err = openFolder(path); err != nil {
		return h, nil, err
	}
	if names, err = h.names(); err != nil {
		h.close()
		return h, nil, err
	}
	slices.Sort(names)
	return h, slices.DeleteFunc(names, isTemp), nil
}

// merge adds an absent node for each new name.
func (n *node) merge(names []string) {
	var added []*node
	for _, name := range names {
		if _, found := n.search(name); !found {
			added = append(added, &node{name: name})
		}
	}
	if len(added) > 0 {
		n.nodes = append(n.nodes, added...)
		slices.SortFunc(n.nodes, func(a, b *node) int { return strings.Compare(a.name, b.name) })
	}
}

func (k *walker) visit(dir string, n *node, now stamp, old bool, rules ignoreRules) {
	was := n.entry
	if now = now.essence(); now.hidden {
		return
	}
	if was.skipped && now.kind() == was.stamp.kind() {
		if !k.nowTracked(join(dir, n.name), rules) {
			return
		}
		n.skipped, n.unlisted = false, true
		was = n.entry
	}
	unchanged := now == was.stamp && !was.fresh
	if unchanged && !now.mode.IsDir() && !now.linked {
		return
	}
	path := join(dir, n.name)
	if now.linked {
		k.tree.notifier.distrust(path)
	}
	if !unchanged {
		n.entry = entry{
			stamp:    now,
			fresh:    now.hasContent() && now.fresh(k.started),
			unlisted: was.unlisted && now.mode.IsDir(),
		}
		if now.kind() != was.stamp.kind() && now.exists {
			n.skipped = n.name == ".git" || now.mode.IsDir() && k.tree.disk.leavesOut(path, k.tree.private, rules)
			n.unlisted = old && now.mode.IsDir()
		}
		k.note(change{path: path, node: n, was: was, old: old})
	}
	if !now.mode.IsDir() {
		k.gone(path, n)
	} else if !n.skipped {
		k.descend(path, n, sync.OnceValue(func() ports.IgnoreRules { return rules().Enter(n.name) }))
	}
}

// nowTracked reports whether git has come to track a file in a folder that was left out.
func (k *walker) nowTracked(folder string, rules ignoreRules) bool {
	disk := k.tree.disk
	return filepath.Base(folder) != ".git" && disk.tracked.holds(folder) && !disk.leavesOut(folder, k.tree.private, rules)
}

// descend hands a folder to a helper if one is free.
func (k *walker) descend(path string, n *node, rules ignoreRules) {
	select {
	case k.helpers <- struct{}{}:
		k.running.Go(func() {
			k.folder(path, n, rules)
			<-k.helpers
		})
	default:
		k.folder(path, n, rules)
	}
}

// gone reports all that a folder held.
func (k *walker) gone(path string, dir *node) {
	dir.visitBelow(path, func(dir string, n *node) {
		k.note(change{path: join(dir, n.name), node: &node{}, was: n.entry})
		n.entry = entry{} // it may be waiting for its copy
	})
	dir.nodes = nil
}
