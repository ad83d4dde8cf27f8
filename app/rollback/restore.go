package rollback

import (
	"context"
	"maps"
	"slices"

	"icode/ports"
)

// setAside keeps what a rollback is about to destroy for longer than it can be
// undone, since a change that passed for the agent's may have been the user's.
func (s *subject) setAside(intent *ports.Intent) (err error) {
	digests := map[string]string{}
	for _, write := range intent.Writes {
		if write.Before.Kind == ports.FileRegular && write.Before.Content != write.After.Content {
			digests[s.name(write.Path)] = write.Before.Content
		}
	}
	if len(digests) > 0 && !intent.Report.Undone {
		intent.Report.SetAside, err = s.store.SetAside(digests)
	}
	return err
}

// carryOut does what is still to do of an intent that has been saved.
func (s *subject) carryOut(
	ctx context.Context,
	log ports.SessionLog,
	intent *ports.Intent,
) (ports.RollbackReport, error) {
	report, then := intent.Report, intent.Then
	if intent.Rewind != nil {
		if err := log.Rewind(ctx, *intent.Rewind); err != nil {
			_ = s.store.Save(s.history) // nothing has happened; if this fails too, the intent stays
			return report, err
		}
		if record, err := s.Sessions.Find(ctx, s.record.ID); err == nil && report.Undone {
			report.Turn, report.Turns = record.Turns, record.Turns-intent.Rewind.Keep
		}
	}
	failures := s.Write(ctx, Writes{
		Owner: s.record.ID, Dir: s.dir, Mutations: intent.Writes,
		MaxFileBytes: s.maxFileBytes(), Content: s.store.Content,
	})
	if ctx.Err() != nil {
		return report, ports.Errorf(
			ports.CodeInterrupted,
			"The rollback was interrupted. Ask for it again to finish it.",
		)
	}
	// What could not be written is still the agent's doing, and another rollback may try again.
	unwritten := ports.Footprint{Turn: report.Turn}
	if intent.Rewind == nil {
		unwritten.Turn++
	}
	for _, write := range intent.Writes {
		if failures[write.Path] != nil && !report.Undone {
			unwritten.Mutations = append(
				unwritten.Mutations,
				ports.Mutation{Path: write.Path, Before: write.After, After: write.Before},
			)
		}
	}
	if len(unwritten.Mutations) > 0 {
		then.Footprints = append(then.Footprints, unwritten)
	}
	report.Files = s.amend(report.Files, failures)
	return report, s.store.Save(then)
}

// amend reports the failures in place of what was planned. A folder that stays
// for the sake of a file that is reported needs no word of its own.
func (s *subject) amend(files []ports.RestoredFile, failures map[string]error) []ports.RestoredFile {
	failed := func(file ports.RestoredFile) bool { return failures[file.Path] != nil }
	files = slices.DeleteFunc(slices.Clone(files), failed)
	for _, path := range slices.Backward(slices.Sorted(maps.Keys(failures))) {
		leftBelow := func(file ports.RestoredFile) bool {
			return file.Outcome == ports.FileLeft && below(path, file.Path)
		}
		if !slices.ContainsFunc(files, leftBelow) {
			files = append(files, ports.RestoredFile{
				Path: path, Name: s.name(path), Outcome: ports.FileLeft, Reason: failures[path].Error(),
			})
		}
	}
	slices.SortFunc(files, byPath)
	return files
}
