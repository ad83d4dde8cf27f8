package gittree

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"icode/ports"
)

// checkout implements ports.WorktreeCheckout.
type checkout struct {
	Disk
	tree ports.Worktree
}

func (c checkout) git() git    { return git{c.Processes, c.tree.Dir} }
func (c checkout) origin() git { return git{c.Processes, c.tree.Origin} }

// Scan fails for anything that it cannot read, which would otherwise pass for deleted.
func (c checkout) Scan(ctx context.Context, base map[string]ports.BaseFile) (ports.WorktreeFiles, error) {
	w := walker{top: c.tree.Dir, enters: func(_ entry, rebuilt bool) bool { return !rebuilt }}
	tracked, _ := c.git().list(ctx, "ls-files", "-z") // work must be recoverable when git's own files are not
	for _, name := range tracked {
		w.know(name)
	}
	for name := range base {
		w.know(name)
	}
	err := w.walk(ctx, entry{}, c.Ignore(c.tree.Dir))
	states := make([]ports.FileState, len(w.found))
	if err == nil {
		err = inParallel(ctx, len(w.found), func(i int) (err error) {
			if e := w.found[i]; !e.ignored {
				states[i], err = readState(filepath.Join(c.tree.Dir, e.name), e.kind)
			}
			return err
		})
	}
	if err != nil {
		return ports.WorktreeFiles{}, fmt.Errorf("worktree %s cannot be read: %w", c.tree.ID, err)
	}
	now := ports.WorktreeFiles{Files: map[string]ports.FileState{}, Ignored: map[string]string{}}
	for i, e := range w.found {
		if e.isGit() || e.ignored && (e.kind.IsRegular() || e.kind == fs.ModeSymlink) {
			now.Ignored[e.name] = version(filepath.Join(c.tree.Dir, e.name))
		} else if states[i].Kind != ports.FileAbsent {
			now.Files[e.name] = states[i]
		}
	}
	return now, nil
}

// readState takes all but files and links for absent.
func readState(path string, kind fs.FileMode) (ports.FileState, error) {
	if kind == fs.ModeSymlink {
		target, err := os.Readlink(path)
		if err != nil {
			return ports.FileState{}, err
		}
		return ports.FileState{Kind: ports.FileLink, Content: target}, nil
	}
	if !kind.IsRegular() {
		return ports.FileState{}, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return ports.FileState{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return ports.FileState{}, err
	}
	digest, err := digestOf(file)
	return ports.FileState{Kind: ports.FileRegular, Mode: info.Mode(), Content: digest}, err
}

// digestOf is rollback.Digest for a content of any size.
func digestOf(content io.Reader) (string, error) {
	sum := sha256.New()
	_, err := io.Copy(sum, content)
	return hex.EncodeToString(sum.Sum(nil)), err
}

func (c checkout) Commits(ctx context.Context) (commits ports.WorktreeCommits, err error) {
	own := c.git()
	if commits.Head, commits.Staged, err = own.committed(ctx, "HEAD"); err != nil {
		return commits, err
	}
	if commits.Unshared, err = own.unshared(ctx, "HEAD", c.tree.Commit); err != nil {
		return commits, err
	}
	_, noBranch := own.run(ctx, "symbolic-ref", "--quiet", "HEAD")
	lock, err := own.path(ctx, "locked")
	commits.Detached, commits.Locked = noBranch != nil, exists(lock)
	return commits, err
}

func (c checkout) Take() (release func(), ok bool) {
	hold := flock.New(filepath.Join(c.records(c.tree.ID), holdFile))
	ok, _ = hold.TryLock()
	return func() {
		_ = hold.Unlock()
		if ok && !exists(filepath.Join(c.records(c.tree.ID), ports.WorktreeHeader)) {
			_ = os.RemoveAll(c.records(c.tree.ID)) // only now, since Windows removes no open file
		}
	}, ok
}

// Remove takes the header last, so that a worktree whose removal was cut short is still listed.
func (c checkout) Remove(ctx context.Context) (keptBranch bool, err error) {
	if err := removeAll(filepath.Dir(c.tree.Dir)); err != nil {
		return false, err
	}
	keptBranch = c.unregister(ctx)
	if ctx.Err() != nil {
		return keptBranch, ctx.Err()
	}
	return keptBranch, os.Remove(filepath.Join(c.records(c.tree.ID), ports.WorktreeHeader))
}

// unregister does what it can: the repository may have gone, or never have heard of the worktree.
func (c checkout) unregister(ctx context.Context) (keptBranch bool) {
	repository := c.origin()
	_, _ = repository.run(ctx, "worktree", "remove", "--force", "--force", c.tree.Dir)
	keptBranch, err := repository.unshared(ctx, "refs/heads/"+c.tree.Branch, c.tree.Commit)
	if err == nil && !keptBranch {
		_, _ = repository.run(ctx, "branch", "--delete", "--force", c.tree.Branch) // not if it is checked out
	}
	return keptBranch
}

// removeAll gets past the read-only folders that some package managers leave.
func removeAll(dir string) error {
	if err := os.RemoveAll(dir); !errors.Is(err, fs.ErrPermission) {
		return err
	}
	_ = filepath.WalkDir(dir, func(path string, e fs.DirEntry, err error) error {
		if err == nil && e.IsDir() {
			_ = os.Chmod(path, 0o700) // the removal says what is wrong
		}
		return nil
	})
	return os.RemoveAll(dir)
}
