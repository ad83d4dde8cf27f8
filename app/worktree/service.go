// Package worktree gives sessions checkouts of their own, brings their changes
// back, and removes those that hold no work.
package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"icode/app/rollback"
	"icode/domain/project"
	"icode/ports"
)

// Service implements ports.Worktrees. It is safe for concurrent use, also among processes.
type Service struct {
	Disk     ports.WorktreeDisk
	Sessions ports.SessionStore
	// Rollback reads and writes single files.
	Rollback  *rollback.Service
	Files     ports.Files
	Processes ports.Processes
	Shell     func() ports.Shell
	Clock     ports.Clock
	// Trusts reports whether a project's file that starts programs may be used in a working directory.
	Trusts   func(dir, path string) bool
	UserHome string
}

// Made is a new worktree, which is held until Release.
type Made struct {
	ports.Worktree
	// WorkDir is where the folder that it was made from lies in it.
	WorkDir string
	Release func()
}

// Create copies the checkout that holds a working directory, and sets the copy up.
func (v *Service) Create(ctx context.Context, dir, purpose string) (Made, error) {
	origin := v.checkoutOf(dir)
	if project.Root(v.Files, origin) != origin || origin == v.resolve(v.UserHome) {
		return Made{}, ports.Errorf(ports.CodeNoRepository,
			"A worktree needs a Git repository, and %s belongs to no project that has one. "+
				"Run `git init` and commit, or start in another folder.", dir)
	}
	recipe, err := v.readRecipe(ctx, dir, origin)
	if err != nil {
		return Made{}, err
	}
	tree, release, err := v.Disk.Reserve(ctx, origin)
	if err != nil {
		return Made{}, err
	}
	tree.Created, tree.Purpose = v.Clock.Now().UTC(), purpose
	made := Made{tree, filepath.Join(tree.Dir, ports.RelPath(origin, v.resolve(dir))), release}
	if err := v.build(ctx, tree, recipe); err != nil {
		return Made{}, errors.Join(err, v.Discard(ctx, made))
	}
	if _, err := v.Files.Stat(made.WorkDir); err != nil { // git ignores that folder
		made.WorkDir = tree.Dir
	}
	made.Ready = true
	return made, nil
}

func (v *Service) build(ctx context.Context, tree ports.Worktree, recipe recipe) error {
	store := v.Disk.Store(tree)
	if err := store.SaveHeader(tree); err != nil {
		return err
	}
	record, err := v.Disk.Checkout(tree).Fill(ctx, recipe.include)
	if err != nil {
		return fmt.Errorf("no worktree could be made of %s: %w", tree.Origin, err)
	}
	if recipe.setup != "" {
		if err := v.setUp(ctx, tree, recipe.setup, &record); err != nil {
			return err
		}
	}
	if err := store.Save(record); err != nil {
		return err
	}
	tree.Ready = true
	return store.SaveHeader(tree)
}

// Discard releases and removes a worktree in which nobody has worked.
func (v *Service) Discard(ctx context.Context, made Made) error {
	made.Release()
	_, err := v.remove(context.WithoutCancel(ctx), made.Worktree, true)
	return err
}

// At is the worktree that holds a working directory.
func (v *Service) At(dir string) (tree ports.Worktree, found bool) {
	dir = v.resolve(dir)
	tree, err := v.first(func(tree ports.Worktree) bool { return ports.Within(tree.Dir, dir) })
	return tree, err == nil
}

// Find takes the id of a worktree, or selects a session that works in one.
func (v *Service) Find(ctx context.Context, selector string) (ports.Worktree, error) {
	if tree, err := v.byID(selector); err == nil {
		return tree, nil
	}
	session, err := v.Sessions.Find(ctx, selector)
	if err != nil && ports.AsError(err).Code == ports.CodeSessionNotFound {
		return ports.Worktree{}, ports.Errorf(ports.CodeWorktreeNotFound,
			"There is no worktree or session %.40q. `icode worktrees` lists them.", selector)
	}
	tree, found := v.At(session.Dir)
	if err == nil && !found {
		err = ports.Errorf(ports.CodeWorktreeNotFound,
			"Session %s has no worktree, or it has been removed. Its directory is %s.",
			ports.ShortID(session.ID), session.Dir)
	}
	return tree, err
}

func (v *Service) byID(id string) (ports.Worktree, error) {
	return v.first(func(tree ports.Worktree) bool { return tree.ID == id })
}

func (v *Service) first(matches func(ports.Worktree) bool) (ports.Worktree, error) {
	trees, _ := v.Disk.List() // one that is damaged is not found, and a listing says why
	if i := slices.IndexFunc(trees, matches); i >= 0 {
		return trees[i], nil
	}
	return ports.Worktree{}, ports.Errorf(ports.CodeWorktreeNotFound, "The worktree has been removed.")
}

func (v *Service) resolve(path string) string {
	if resolved, err := v.Files.Resolve(path); err == nil {
		return resolved
	}
	return path
}

// SessionOpener starts a new session, or claims a stored one.
type SessionOpener interface {
	Open(ctx context.Context, options ports.OpenOptions) (ports.Session, error)
}

// Opener opens a session in a new worktree, if its options ask for one.
type Opener struct {
	Worktrees *Service
	Sessions  SessionOpener
}

// Open leaves no worktree behind if the session cannot be opened.
func (o Opener) Open(ctx context.Context, options ports.OpenOptions) (ports.Session, error) {
	if !options.Worktree {
		return o.Sessions.Open(ctx, options)
	}
	if options.Resume != "" {
		record, err := o.Worktrees.Sessions.Find(ctx, options.Resume)
		if err != nil {
			return nil, err
		}
		if _, hasOne := o.Worktrees.At(record.Dir); hasOne {
			options.Dir = ""
			return o.Sessions.Open(ctx, options)
		}
		options.Dir = cmp.Or(options.Dir, record.Dir)
	}
	made, err := o.Worktrees.Create(ctx, options.Dir, "")
	if err != nil {
		return nil, err
	}
	options.Dir = made.WorkDir
	session, err := o.Sessions.Open(ctx, options)
	if err != nil {
		return nil, errors.Join(err, o.Worktrees.Discard(ctx, made))
	}
	made.Release() // the session's workspace holds it now
	return session, nil
}
