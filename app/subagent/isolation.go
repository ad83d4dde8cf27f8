package subagent

import (
	"context"
	"fmt"

	"icode/domain/clip"
)

// isolate gives a sub-agent whose profile asks for it a worktree: the one that it had, or else a new one.
// The worktree is held until release.
func (r *run) isolate(ctx context.Context) (release func(), err error) {
	if tree, found := r.Worktrees.At(r.child.Dir); r.child.Dir != "" && found {
		r.worktree = tree
		return func() {}, nil
	}
	purpose := "sub-agent " + r.view.Agent + ": " + clip.Line(r.child.Title, titleChars)
	made, err := r.Worktrees.Create(ctx, r.Caller.Dirs[0], purpose)
	r.worktree, r.child.Dir = made.Worktree, made.WorkDir
	return made.Release, err
}

// leaveWorktree removes the sub-agent's worktree if it holds no work, and else tells the caller where that is.
func (r *run) leaveWorktree(ctx context.Context) (news string) {
	if r.worktree.ID == "" {
		return ""
	}
	removal, err := r.Worktrees.Remove(context.WithoutCancel(ctx), r.worktree.ID, false)
	switch {
	case removal.Removed && removal.KeptBranch == "":
		return ""
	case removal.Removed:
		return "\n\nIts commits are on the branch " + removal.KeptBranch + "."
	case err != nil:
		removal.Reason = err.Error()
	}
	return fmt.Sprintf("\n\nIt worked in the worktree %s, and your checkout has none of its changes. That is kept: %s. "+
		"`icode worktrees diff %[3]s` shows them, and `icode sessions apply %[3]s` or the user's `/apply %[3]s` merges them.",
		r.worktree.Dir, removal.Reason, r.worktree.ID)
}
