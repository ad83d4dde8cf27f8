package worktree

import (
	"maps"
	"slices"
	"strings"

	"icode/ports"
)

// Changes lists, by name, how a worktree's files differ from its base.
func Changes(base map[string]ports.BaseFile, files map[string]ports.FileState) (changes []Change) {
	for name, file := range base {
		if files[name] != file.FileState {
			changes = append(changes, Change{Name: name, From: file.FileState, To: files[name]})
		}
	}
	for name, file := range files {
		if _, known := base[name]; !known {
			changes = append(changes, Change{Name: name, To: file})
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Name, b.Name) })
	return changes
}

// NewlyIgnored names the ignored files that are no longer as the worktree was given them.
func NewlyIgnored(given, now map[string]string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(now)), func(name string) bool { return given[name] == now[name] })
}

// Applying is the transfer that carries a plan out, after which its settled changes are common to both sides.
func Applying(plan Plan) ports.Transfer {
	transfer := ports.Transfer{Writes: plan.Writes, Bases: map[string]ports.BaseFile{}}
	for _, change := range plan.Settled {
		transfer.Bases[change.Name] = ports.BaseFile{FileState: change.To}
	}
	return transfer
}

// Written lists the files of some writes.
func Written(writes []ports.Mutation) []ports.AppliedFile {
	files := []ports.AppliedFile{}
	for _, write := range writes {
		if before, after := asFile(write.Before), asFile(write.After); before != after {
			files = append(files, ports.AppliedFile{Name: write.Path, Operation: operation(before, after)})
		}
	}
	return files
}

// Reversal gives the changes that take an apply back. Its source has the folders of
// the target, but for those that the apply made or removed.
func Reversal(applied ports.Transfer, target Target) (changes []Change, source Source) {
	before := map[string]ports.FileState{}
	for _, write := range applied.Writes {
		before[write.Path] = write.Before
		if from, to := asFile(write.After), asFile(write.Before); from != to {
			changes = append(changes, Change{Name: write.Path, From: from, To: to})
		}
	}
	return changes, func(folder string) ports.FileState {
		if state, written := before[folder]; written {
			return state
		}
		return target.Look(folder)
	}
}

// Undoing is the transfer that carries out the plan for a Reversal. What is taken back can be applied again.
func Undoing(plan Plan, applied ports.Transfer) ports.Transfer {
	transfer := ports.Transfer{Writes: plan.Writes, Bases: maps.Clone(applied.Bases), Undo: true}
	for _, conflict := range plan.Conflicts {
		delete(transfer.Bases, conflict.Name)
	}
	return transfer
}

// Complete closes the pending transfer. What could not be written counts as never planned, so it can be tried again.
func Complete(record *ports.WorktreeRecord, failed func(name string) bool) {
	pending := *record.Pending
	record.Pending = nil
	done := ports.Transfer{Bases: map[string]ports.BaseFile{}, At: pending.At}
	done.Writes = slices.DeleteFunc(slices.Clone(pending.Writes), func(w ports.Mutation) bool { return failed(w.Path) })
	for name, base := range pending.Bases {
		if !failed(name) {
			done.Bases[name] = record.Base[name]
			SetBase(record, name, base)
		}
	}
	switch {
	case pending.Undo && len(done.Bases) == len(pending.Bases):
		record.Applied = record.Applied[:len(record.Applied)-1]
	case !pending.Undo && len(done.Writes) > 0:
		record.Applied = append(record.Applied, done)
	}
}

// SetBase makes a file, or its absence, what changes are measured from.
func SetBase(record *ports.WorktreeRecord, name string, base ports.BaseFile) {
	if base.Kind == ports.FileAbsent {
		delete(record.Base, name)
	} else {
		record.Base[name] = base
	}
}
