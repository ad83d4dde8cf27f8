// Package gittree keeps git worktrees in icode's home. Git only registers a worktree and
// lists names and objects. Files are copied and read here, byte for byte, so no filter,
// hook or merge driver runs, and the origin's index is never written.
package gittree

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"icode/ports"
)

const (
	branchPrefix = "icode/"
	holdFile     = "hold"
	lockRetry    = 2 * time.Millisecond
)

// Disk implements ports.WorktreeDisk.
type Disk struct {
	Home      string // icode's own folder
	Files     ports.Files
	Processes ports.Processes
	Ignore    func(dir string) ports.IgnoreRules
}

func (d Disk) home() string {
	if resolved, err := d.Files.Resolve(d.Home); err == nil {
		return resolved
	}
	return d.Home
}

// records joins a name to the folder of the records.
func (d Disk) records(name string) string { return filepath.Join(d.Home, ports.WorktreeRecords, name) }

// Reserve implements ports.WorktreeDisk.
func (d Disk) Reserve(ctx context.Context, origin string) (tree ports.Worktree, release func(), err error) {
	tree.Origin = origin
	if tree.Commit, err = d.headOf(ctx, origin); err != nil {
		return tree, nil, err
	}
	if err := os.MkdirAll(d.records(""), 0o700); err != nil {
		return tree, nil, fmt.Errorf("no worktree can be made: %w", err)
	}
	unlock, err := d.Lock(ctx) // or the folder could be swept before it is held
	if err != nil {
		return tree, nil, err
	}
	defer unlock()
	for err = fs.ErrExist; errors.Is(err, fs.ErrExist); {
		id := make([]byte, ports.WorktreeIDChars/2)
		rand.Read(id)
		tree.ID = hex.EncodeToString(id)
		err = os.Mkdir(d.records(tree.ID), 0o700)
	}
	if err != nil {
		return tree, nil, fmt.Errorf("no worktree can be made: %w", err)
	}
	// It has the origin's name, by which tools name a project.
	tree.Dir = filepath.Join(d.home(), ports.WorktreesFolder, tree.ID, filepath.Base(origin))
	tree.Branch = branchPrefix + tree.ID
	return tree, d.Hold(tree.Dir), nil
}

func (d Disk) headOf(ctx context.Context, origin string) (string, error) {
	repository := git{d.Processes, origin}
	if _, err := repository.line(ctx, "rev-parse", "--git-dir"); err != nil {
		return "", ports.Errorf(ports.CodeNoRepository, "No worktree can be made of %s: %w", origin, err)
	}
	commit, err := repository.line(ctx, "rev-parse", "--verify", "--quiet", "HEAD^{commit}")
	if err != nil && ctx.Err() == nil {
		return "", ports.Errorf(ports.CodeNoRepository,
			"A worktree needs a commit to start from, and %s has none yet. Make a first commit.", origin)
	}
	return commit, err
}

// Hold implements ports.WorktreeDisk. The hold ends with the process at the latest.
func (d Disk) Hold(path string) (release func()) {
	id, _ := ports.WorktreeAt(d.home(), path)
	if id == "" {
		return func() {}
	}
	hold := flock.New(filepath.Join(d.records(id), holdFile))
	_ = hold.RLock() // it fails only for a worktree that has no record, which nobody removes
	return func() { _ = hold.Unlock() }
}

// Lock implements ports.WorktreeDisk.
func (d Disk) Lock(ctx context.Context) (unlock func(), err error) {
	lock := flock.New(d.records("lock"))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}

// List implements ports.WorktreeDisk. A header that cannot be read is reported, beside the worktrees of the others.
func (d Disk) List() (trees []ports.Worktree, err error) {
	entries, err := os.ReadDir(d.records(""))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		path := filepath.Join(d.records(entry.Name()), ports.WorktreeHeader)
		content, failure := os.ReadFile(path)
		if !entry.IsDir() {
			continue
		}
		if errors.Is(failure, fs.ErrNotExist) {
			d.sweep(entry.Name())
			continue
		}
		var tree ports.Worktree
		if failure != nil || json.Unmarshal(content, &tree) != nil || tree.ID != entry.Name() {
			err = errors.Join(err, fmt.Errorf("%s is damaged, so its worktree is left alone", path))
			continue
		}
		// A home that was copied must not lead to the worktrees of the first.
		tree.Dir = filepath.Join(d.home(), ports.WorktreesFolder, tree.ID, filepath.Base(tree.Dir))
		trees = append(trees, tree)
	}
	slices.SortFunc(trees, func(a, b ports.Worktree) int { return a.Created.Compare(b.Created) })
	return trees, err
}

// sweep deletes a record that a kill has left without a header. It may hold copies of the user's files.
func (d Disk) sweep(id string) {
	lock := flock.New(d.records("lock"))
	if locked, _ := lock.TryLock(); !locked { // the next listing tries again
		return
	}
	defer func() { _ = lock.Unlock() }()
	if !exists(filepath.Join(d.home(), ports.WorktreesFolder, id)) {
		release, _ := d.Checkout(ports.Worktree{ID: id}).Take()
		release()
	}
}

// Checkout implements ports.WorktreeDisk.
func (d Disk) Checkout(tree ports.Worktree) ports.WorktreeCheckout { return checkout{d, tree} }

// Store implements ports.WorktreeDisk.
func (d Disk) Store(tree ports.Worktree) ports.WorktreeStore { return d.store(tree) }

func (d Disk) store(tree ports.Worktree) store {
	return store{dir: d.records(tree.ID), repository: git{d.Processes, tree.Origin}}
}
