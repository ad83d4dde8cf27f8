package snapshot

import (
	"slices"
	"strings"
)

// holding says where the copy of a file's content, or of a link's target, is.
type holding uint8

const (
	unread   holding = iota
	copied           // among the tree's blobs
	borrowed         // in one of git's packs
	crowded          // there was no room for it
	refused          // it could not be read
)

// entry is a path as it was last seen.
type entry struct {
	stamp  stamp
	offset int64 // among the blobs
	id     blobID
	held   holding
	// fresh says that an unchanged stamp proves nothing.
	fresh bool
	// skipped is decided once, when a name appears. Were it not, a change of the
	// ignore rules would pass for the creation of files, and a rollback delete them.
	skipped bool
	// unlisted marks a folder whose content is not known, so that what turns up in it is not new.
	unlisted bool
}

func (e entry) hasCopy() bool { return e.held == copied || e.held == borrowed }

// wanting reports whether a copy has yet to be made.
func (e entry) wanting() bool { return e.held == unread && !e.skipped && e.stamp.hasContent() }

type node struct {
	name string
	entry
	nodes []*node // of a folder, by name
}

func (n *node) search(name string) (int, bool) {
	return slices.BinarySearchFunc(n.nodes, name, func(n *node, name string) int {
		return strings.Compare(n.name, name)
	})
}

// child adds an absent one if there is none.
func (n *node) child(name string) *node {
	at, found := n.search(name)
	if !found {
		n.nodes = slices.Insert(n.nodes, at, &node{name: strings.Clone(name)})
	}
	return n.nodes[at]
}

func (n *node) remove(name string) {
	if at, found := n.search(name); found {
		n.nodes = slices.Delete(n.nodes, at, at+1)
	}
}

// visitBelow goes through all that a folder holds, each folder before its content.
func (n *node) visitBelow(path string, visit func(dir string, n *node)) {
	for _, child := range n.nodes {
		if visit(path, child); len(child.nodes) > 0 {
			child.visitBelow(join(path, child.name), visit)
		}
	}
}

// index is what all processes know of a tree. The journal holds it between them.
type index struct {
	root *node // named by its whole path
	// pins holds the paths that claims name, wherever they are. For them it overrules the root.
	pins   map[string]*node
	claims map[string]claim // by the id of the watcher
}

func newIndex(root string) index {
	return index{
		root: &node{name: root, entry: entry{unlisted: true}}, pins: map[string]*node{}, claims: map[string]claim{},
	}
}

// relative is empty for the root.
func (x index) relative(path string) (rest string, inside bool) {
	if path == x.root.name {
		return "", true
	}
	return strings.CutPrefix(path, strings.TrimSuffix(x.root.name, separator)+separator)
}

// find is nil for a path that is not there.
func (x index) find(path string) *node {
	rest, inside := x.relative(path)
	if !inside {
		return nil
	}
	n := x.root
	for name := ""; rest != ""; {
		name, rest, _ = strings.Cut(rest, separator)
		at, found := n.search(name)
		if !found {
			return nil
		}
		n = n.nodes[at]
	}
	return n
}

// set gives a relative path its entry, and returns its node if it still has one.
func (x index) set(rest string, e entry) *node {
	n := x.root
	for name := ""; rest != ""; {
		name, rest, _ = strings.Cut(rest, separator)
		if _, found := n.search(name); !e.stamp.exists && (!found || rest == "") {
			n.remove(name)
			return nil
		}
		n = n.child(name)
	}
	if n.entry = e; !e.stamp.mode.IsDir() {
		n.nodes = nil
	}
	return n
}

// visitAll goes through every entry that may have a content.
func (x index) visitAll(visit func(n *node)) {
	x.root.visitBelow(x.root.name, func(_ string, n *node) { visit(n) })
	for _, n := range x.pins {
		visit(n)
	}
}
