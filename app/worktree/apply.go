package worktree

import (
	"context"
	"path/filepath"
	"slices"

	"icode/app/rollback"
	rules "icode/domain/worktree"
	"icode/ports"
)

// Apply implements ports.Worktrees. It writes working files only. Its decision is saved before the
// first write, with all that it will replace, so the next call can finish what a kill cut short.
func (v *Service) Apply(ctx context.Context, id string, options ports.ApplyOptions) (ports.ApplyReport, error) {
	tree, err := v.byID(id)
	if err == nil {
		err = v.checkApply(tree, options)
	}
	if err != nil {
		return ports.ApplyReport{}, err
	}
	unlock, err := v.Disk.Lock(ctx)
	if err != nil {
		return ports.ApplyReport{}, err
	}
	defer unlock()
	s, err := v.open(ctx, tree)
	if err != nil {
		return ports.ApplyReport{}, err
	}
	report := ports.ApplyReport{
		Worktree: tree, Undone: options.Undo, DryRun: options.DryRun,
		Files: []ports.AppliedFile{}, Conflicts: []ports.Conflict{},
	}
	if pending := s.record.Pending; pending != nil && !options.DryRun {
		report.Files = rules.Written(pending.Writes)
		err := s.carryOut(&report)
		if err != nil || pending.Undo && options.Undo { // asking again must not undo an earlier apply too
			return report, err
		}
		report.Conflicts = report.Conflicts[:0] // what is still left out is planned anew
		if pending.Undo || options.Undo {
			report.Files = report.Files[:0]
		}
	}
	err = s.transfer(options, &report)
	return report, err
}

func (v *Service) checkApply(tree ports.Worktree, options ports.ApplyOptions) error {
	if options.Undo && options.Conflicts == ports.ConflictsOverwrite {
		return ports.Errorf(ports.CodeInvalidInput,
			"An undo overwrites nothing, since what you changed after the apply would be lost. Use skip.")
	}
	if _, err := v.Files.Stat(tree.Origin); err != nil {
		return ports.Errorf(ports.CodeWorkingDirMissing,
			"The checkout %s is no longer there. The work is still in %s.", tree.Origin, tree.Dir)
	}
	return nil
}

func (s *sides) transfer(options ports.ApplyOptions, report *ports.ApplyReport) error {
	plan, transfer, err := s.plan(options, report)
	if err != nil {
		return err
	}
	report.Conflicts = append(report.Conflicts, plan.Conflicts...)
	if report.Stopped = len(plan.Conflicts) > 0 && options.Conflicts == ports.ConflictsStop; report.Stopped {
		return nil
	}
	if report.Files = append(report.Files, plan.Files...); options.DryRun {
		return nil
	}
	if err := s.keepContents(transfer); err != nil {
		return err
	}
	transfer.At = s.Clock.Now().UnixNano()
	s.record.Pending = &transfer
	if err := s.store.Save(s.record); err != nil {
		return err
	}
	return s.carryOut(report)
}

func (s *sides) plan(options ports.ApplyOptions, report *ports.ApplyReport) (rules.Plan, ports.Transfer, error) {
	if !options.Undo {
		changes, ignored, err := s.changes()
		plan := rules.NewPlan(changes, s, s.inWorktree, options.Conflicts == ports.ConflictsOverwrite)
		report.Ignored = ignored
		return plan, rules.Applying(plan), err
	}
	if len(s.record.Applied) == 0 {
		return rules.Plan{}, ports.Transfer{}, ports.Errorf(ports.CodeInvalidInput,
			"Worktree %s has no apply to undo.", s.tree.ID)
	}
	applied := s.record.Applied[len(s.record.Applied)-1]
	changes, source := rules.Reversal(applied, s)
	plan := rules.NewPlan(changes, s, source, false)
	return plan, rules.Undoing(plan, applied), nil
}

// keepContents copies what the writes need and what they destroy, and what later changes will be measured from.
func (s *sides) keepContents(transfer ports.Transfer) error {
	type version struct {
		name  string
		state ports.FileState
	}
	var versions []version
	for _, write := range transfer.Writes {
		versions = append(versions, version{write.Path, write.Before}, version{write.Path, write.After})
	}
	for name, base := range transfer.Bases {
		if !transfer.Undo {
			versions = append(versions, version{name, base.FileState})
		}
	}
	kept := map[string]bool{}
	for _, v := range versions {
		if v.state.Kind != ports.FileRegular || kept[v.state.Content] {
			continue
		}
		content := s.content(v.name, v.state.Content)
		if content == nil {
			return ports.Errorf(ports.CodeConflict,
				"Nothing was changed: %s is being written, or icode's copy of it is damaged. Try again.", v.name)
		}
		if _, err := s.store.Keep(content); err != nil {
			return err
		}
		kept[v.state.Content] = true
	}
	return s.ctx.Err()
}

// carryOut does what is still to do of the pending transfer, and reports as conflicts the writes that failed.
func (s *sides) carryOut(report *ports.ApplyReport) error {
	writes := slices.Clone(s.record.Pending.Writes)
	for i := range writes {
		writes[i].Path = filepath.Join(s.tree.Origin, writes[i].Path)
	}
	failures := s.Rollback.Write(s.ctx, rollback.Writes{
		Owner: s.tree.ID, Dir: s.tree.Origin, Mutations: writes, MaxFileBytes: rules.MaxFileBytes,
		Content: func(digest string) ([]byte, error) {
			return s.store.Content(s.ctx, ports.BaseFile{FileState: ports.FileState{Content: digest}})
		},
	})
	if s.ctx.Err() != nil {
		return ports.Errorf(ports.CodeInterrupted, "The apply was interrupted. Ask for it again to finish it, or undo it.")
	}
	failure := func(name string) error { return failures[filepath.Join(s.tree.Origin, name)] }
	report.Files = slices.DeleteFunc(report.Files, func(file ports.AppliedFile) bool {
		if err := failure(file.Name); err != nil {
			report.Conflicts = append(report.Conflicts, ports.Conflict{Name: file.Name, Reason: err.Error()})
		}
		return failure(file.Name) != nil
	})
	rules.Complete(&s.record, func(name string) bool { return failure(name) != nil })
	clear(s.looked)
	return s.store.Save(s.record)
}

// Choose finds the worktree that /apply means in a working directory: the one that is named, for an
// undo the one that was last applied there, or else the directory's own.
func (v *Service) Choose(ctx context.Context, selector, dir string, undo bool) (ports.Worktree, error) {
	if selector != "" {
		return v.Find(ctx, selector)
	}
	if tree, found := v.lastApplied(dir); found && undo {
		return tree, nil
	}
	if tree, found := v.At(dir); found {
		return tree, nil
	}
	if undo {
		return ports.Worktree{}, ports.Errorf(ports.CodeInvalidInput, "There is no apply to undo.")
	}
	return ports.Worktree{}, ports.Errorf(ports.CodeWorktreeNotFound,
		"This session has no worktree. /worktree makes one, and /apply with an id takes another session's.")
}

// lastApplied is the worktree whose apply to the checkout of a working directory is the latest that can be undone.
func (v *Service) lastApplied(dir string) (last ports.Worktree, found bool) {
	trees, _ := v.Disk.List() // one that is damaged has nothing to undo
	origin, latest := v.checkoutOf(dir), int64(0)
	for _, tree := range trees {
		if tree.Origin != origin {
			continue
		}
		record, _ := v.Disk.Store(tree).Load()
		if record.Pending != nil {
			record.Applied = append(record.Applied, *record.Pending)
		}
		if n := len(record.Applied); n > 0 && record.Applied[n-1].At >= latest {
			last, latest, found = tree, record.Applied[n-1].At, true
		}
	}
	return last, found
}
