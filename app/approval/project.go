package approval

import (
	"context"
	"slices"

	"icode/domain/project"
	"icode/ports"
)

// projectOf is the project whose saved rules apply in a working directory.
func (s Store) projectOf(dir, userHome string) project.Project {
	return project.Find(s.Files, dir, userHome)
}

// rulesIn also gives the rules below the heading of a linked worktree, which hold only there.
func (s Store) rulesIn(ctx context.Context, p project.Project) ([]string, error) {
	return s.Rules(ctx, p.ID, p.Checkout)
}

// Revoke removes a rule, or with "" all, of the project that a directory is in and of its worktrees.
func (d Deps) Revoke(ctx context.Context, dir, rule string) ([]ports.SavedRule, error) {
	saved, err := d.Saved.List(ctx)
	if err != nil {
		return nil, err
	}
	id := d.Saved.projectOf(dir, d.UserHome).ID
	var worktrees []string
	for _, other := range saved {
		if !slices.Contains(worktrees, other.Project) && d.Saved.projectOf(other.Project, d.UserHome).ID == id {
			worktrees = append(worktrees, other.Project)
		}
	}
	return d.Saved.Revoke(ctx, id, rule, worktrees...)
}
