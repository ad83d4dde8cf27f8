package worktree

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"

	"icode/domain/project"
	rules "icode/domain/worktree"
	"icode/ports"
)

func (v *Service) checkoutOf(dir string) string {
	return project.Find(v.Files, dir, v.UserHome).Checkout
}

// Of lists the worktrees of the project that holds a working directory, or with "" of every
// project, oldest first. An error about one comes with the others.
func (v *Service) Of(dir string) ([]ports.Worktree, error) {
	trees, err := v.Disk.List()
	if dir == "" {
		return trees, err
	}
	projectOf := func(dir string) string { return project.Find(v.Files, dir, v.UserHome).ID }
	here := projectOf(dir)
	return slices.DeleteFunc(trees, func(tree ports.Worktree) bool { return projectOf(tree.Origin) != here }), err
}

// Inspect says how some worktrees stand.
func (v *Service) Inspect(ctx context.Context, trees []ports.Worktree) ([]ports.WorktreeStatus, error) {
	sessions, err := v.Sessions.List(ctx, ports.SessionQuery{})
	statuses := []ports.WorktreeStatus{}
	for _, tree := range trees {
		release, free := v.Disk.Checkout(tree).Take()
		release()
		status := ports.WorktreeStatus{Worktree: tree, Sessions: []string{}, InUse: !free, Work: v.work(ctx, tree)}
		for _, session := range sessions {
			if ports.Within(tree.Dir, session.Dir) {
				status.Sessions = append(status.Sessions, session.ID)
				status.Purpose = cmp.Or(status.Purpose, session.Title)
			}
		}
		statuses = append(statuses, status)
	}
	return statuses, errors.Join(err, ctx.Err())
}

// work says what removing a worktree would lose. What cannot be told counts as work.
func (v *Service) work(ctx context.Context, tree ports.Worktree) string {
	if _, err := v.Files.Lstat(tree.Dir); !tree.Ready || errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	s, err := v.open(ctx, tree)
	if err != nil {
		return err.Error()
	}
	survey, err := s.survey()
	switch {
	case err != nil:
		return err.Error()
	case s.record.Pending != nil:
		return "an apply that was interrupted"
	case survey.Commits.Locked:
		return "a lock, from git worktree lock"
	}
	return survey.Work()
}

func (s *sides) survey() (rules.Survey, error) {
	changes, ignored, err := s.changes()
	if err != nil {
		return rules.Survey{}, err
	}
	survey := rules.Survey{Ignored: ignored, Given: s.record.Staged, Content: func(name string) ([]byte, bool) {
		state, content := s.read(s.tree.Dir, name, rules.MaxFileBytes)
		if state.Kind == ports.FileLink {
			content = []byte(state.Content)
		}
		return content, state.Kind == ports.FileLink || state.Kind == ports.FileRegular
	}}
	plan := rules.NewPlan(changes, s, s.inWorktree, false)
	for _, file := range plan.Files {
		survey.Unapplied = append(survey.Unapplied, file.Name)
	}
	for _, conflict := range plan.Conflicts {
		survey.Unapplied = append(survey.Unapplied, conflict.Name)
	}
	survey.Commits, err = s.Disk.Checkout(s.tree).Commits(s.ctx)
	return survey, err
}

// Remove implements ports.Worktrees. Force gives up work, but never a worktree that is in use.
func (v *Service) Remove(ctx context.Context, id string, force bool) (ports.WorktreeRemoval, error) {
	tree, err := v.byID(id)
	if err != nil {
		return ports.WorktreeRemoval{}, err
	}
	return v.remove(ctx, tree, force)
}

func (v *Service) remove(ctx context.Context, tree ports.Worktree, force bool) (ports.WorktreeRemoval, error) {
	removal := ports.WorktreeRemoval{ID: tree.ID}
	unlock, err := v.Disk.Lock(ctx)
	if err != nil {
		return removal, err
	}
	defer unlock()
	checkout := v.Disk.Checkout(tree)
	release, free := checkout.Take()
	defer release()
	if removal.Reason = v.whyKeep(ctx, tree.ID, free, force); removal.Reason != "" {
		return removal, ctx.Err()
	}
	tree.Ready = false
	if err := v.Disk.Store(tree).SaveHeader(tree); err != nil {
		return removal, err
	}
	keptBranch, err := checkout.Remove(ctx)
	if removal.Removed = err == nil; keptBranch {
		removal.KeptBranch = tree.Branch
	}
	return removal, err
}

func (v *Service) whyKeep(ctx context.Context, id string, free, force bool) string {
	if !free {
		return "a session is open in it"
	}
	tree, _ := v.byID(id) // afresh: it may have become ready before it was free
	if child, err := v.first(func(other ports.Worktree) bool { return other.Origin == tree.Dir }); err == nil {
		return "worktree " + child.ID + " was made from it"
	}
	if force {
		return ""
	}
	if work := v.work(ctx, tree); work != "" {
		return "it holds " + work
	}
	return ""
}

// RemoveAll removes the newest first, so that one which was made from another is out of its way.
func (v *Service) RemoveAll(ctx context.Context, trees []ports.Worktree, force bool) ([]ports.WorktreeRemoval, error) {
	removals := []ports.WorktreeRemoval{}
	newestFirst := func(a, b ports.Worktree) int { return b.Created.Compare(a.Created) }
	for _, tree := range slices.SortedFunc(slices.Values(trees), newestFirst) {
		removal, err := v.remove(ctx, tree, force)
		if err != nil {
			return removals, err
		}
		removals = append(removals, removal)
	}
	return removals, nil
}
