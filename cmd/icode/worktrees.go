package main

import (
	"context"
	"errors"
	"slices"

	"icode/adapters/gittree"
	"icode/adapters/headless"
	"icode/adapters/osfs"
	"icode/adapters/proc"
	"icode/adapters/search"
	"icode/app/worktree"
	"icode/ports"
)

func worktreeDisk(w *wiring) gittree.Disk {
	return gittree.Disk{
		Home: w.home, Files: osfs.Files{}, Processes: w.processes, Ignore: search.GitIgnore(w.userHome, w.getenv),
	}
}

func worktrees(w *wiring) *worktree.Service {
	return &worktree.Service{
		Disk: worktreeDisk(w), Sessions: w.store(), Rollback: w.changes(),
		Files: osfs.Files{}, Processes: w.processes, Clock: w.clock, UserHome: w.userHome,
		Shell:  func() ports.Shell { return proc.DetectShell(w.getenv) },
		Trusts: func(dir, path string) bool { return w.config(dir).Trusts(ports.PartHooks, path) },
	}
}

type worktreesCmd struct {
	JSON   bool               `help:"Write JSON."`
	List   worktreesListCmd   `cmd:"" default:"withargs" help:"List the worktrees, with the work that each holds."`
	Diff   worktreesDiffCmd   `cmd:"" help:"Print the changes in a worktree that are not applied."`
	Remove worktreesRemoveCmd `cmd:"" help:"Remove worktrees, unless they hold work."`
	Prune  worktreesPruneCmd  `cmd:"" help:"Remove every worktree that holds no work."`
}

func (c *worktreesCmd) service(w *wiring) *worktree.Service {
	w.printer.JSON = c.JSON
	return worktrees(w)
}

// projectFlags select the worktrees of one project, or of all.
type projectFlags struct {
	Workdir string `short:"C" xor:"where" placeholder:"DIR" help:"A directory of the project (default: this one)."`
	All     bool   `xor:"where" help:"Those of every project."`
}

func (f projectFlags) worktrees(w *wiring, service *worktree.Service) (trees []ports.Worktree, err error) {
	dir := ""
	if !f.All {
		if dir, err = workDir(f.Workdir); err != nil {
			return nil, err
		}
	}
	trees, damage := service.Of(dir)
	if damage != nil {
		w.warn(ports.Warnf("invalid_file", "%v", damage))
	}
	return trees, nil
}

type worktreesListCmd struct{ projectFlags }

func (c worktreesListCmd) Perform(ctx context.Context, w *wiring, parent *worktreesCmd) error {
	service := parent.service(w)
	trees, err := c.worktrees(w, service)
	if err != nil {
		return err
	}
	statuses, err := service.Inspect(ctx, trees)
	if err == nil {
		headless.PrintWorktrees(w.printer, statuses, c.All)
	}
	return err
}

type worktreesDiffCmd struct {
	ID   string `arg:"" help:"A worktree's id, or a session's."`
	Stat bool   `help:"List the files without their lines."`
}

func (c worktreesDiffCmd) Perform(ctx context.Context, w *wiring, parent *worktreesCmd) error {
	service := parent.service(w)
	tree, err := service.Find(ctx, c.ID)
	if err != nil {
		return err
	}
	files, err := service.Diff(ctx, tree.ID)
	if err == nil {
		headless.PrintDiff(w.printer, files, c.Stat)
	}
	return err
}

type worktreesRemoveCmd struct {
	IDs   []string `arg:"" name:"id" help:"The ids of worktrees, or of their sessions."`
	Force bool     `help:"Give up the work that they hold."`
}

// Perform finds every worktree before it removes any, so that a typo removes nothing.
func (c worktreesRemoveCmd) Perform(ctx context.Context, w *wiring, parent *worktreesCmd) error {
	service := parent.service(w)
	var trees []ports.Worktree
	for _, selector := range c.IDs {
		tree, err := service.Find(ctx, selector)
		if err != nil {
			return err
		}
		if !slices.Contains(trees, tree) {
			trees = append(trees, tree)
		}
	}
	removals, err := service.RemoveAll(ctx, trees, c.Force)
	headless.PrintWorktreesRemoved(w.printer, removals)
	if err == nil && slices.ContainsFunc(removals, func(r ports.WorktreeRemoval) bool { return !r.Removed }) {
		return ports.Errorf(ports.CodeWorktreeKept, "Not every worktree was removed. Close its session, "+
			"and apply its work with `icode sessions apply ID` or give that up with --force.")
	}
	return err
}

type worktreesPruneCmd struct {
	projectFlags
	Force bool `help:"Remove those that hold work too. One in which a session is open still stays."`
}

func (c worktreesPruneCmd) Perform(ctx context.Context, w *wiring, parent *worktreesCmd) error {
	service := parent.service(w)
	trees, err := c.worktrees(w, service)
	if err != nil {
		return err
	}
	removals, err := service.RemoveAll(ctx, trees, c.Force)
	headless.PrintWorktreesRemoved(w.printer, removals)
	return err
}

type sessionsApplyCmd struct {
	ID        string           `arg:"" help:"A session id or a unique start of one, or a worktree's id."`
	Undo      bool             `help:"Take back the latest apply, around what you have changed since."`
	Conflicts ports.OnConflict `enum:",skip,overwrite" default:"" placeholder:"WAY" help:"With a conflict, go on: skip those files, or overwrite them with the worktree's."`
	DryRun    bool             `help:"Say what would happen, and change nothing."`
}

func (c sessionsApplyCmd) validate() error {
	if c.ID == "" {
		return errors.New("the id is empty")
	}
	return nil
}

func (c sessionsApplyCmd) Perform(ctx context.Context, w *wiring, parent *sessionsCmd) error {
	parent.store(w)
	service := worktrees(w)
	tree, err := service.Find(ctx, c.ID)
	if err != nil {
		return err
	}
	report, err := service.Apply(ctx, tree.ID, ports.ApplyOptions{Undo: c.Undo, Conflicts: c.Conflicts, DryRun: c.DryRun})
	if err != nil {
		return err
	}
	headless.PrintApplied(w.printer, report)
	return conflictsOf(report)
}

// conflictsOf is the error of an apply that left anything out.
func conflictsOf(report ports.ApplyReport) error {
	command := "icode sessions apply " + report.Worktree.ID
	switch {
	case len(report.Conflicts) == 0:
		return nil
	case !report.Stopped:
		return ports.Errorf(ports.CodeConflict, "The files named as conflicts are left as they were.")
	case report.Undone:
		return ports.Errorf(ports.CodeConflict, "`%s --undo --conflicts skip` takes back the rest.", command)
	}
	return ports.Errorf(ports.CodeConflict, "Settle the conflicts in either checkout (the worktree is %s), "+
		"or run `%s` with --conflicts skip or --conflicts overwrite.", report.Worktree.Dir, command)
}
