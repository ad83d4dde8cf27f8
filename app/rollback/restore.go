package rollback

import (
	"context"
	"errors"
	"maps"
	"slices"

	rules "icode/domain/rollback"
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
	release := s.exempt(ctx, intent.Writes)
	failures := s.write(ctx, intent.Writes)
	release()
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

// exempt keeps the writes from passing for the work of another session's command.
func (s *subject) exempt(ctx context.Context, writes []ports.Mutation) (release func()) {
	var claim ports.Claim
	for _, write := range writes {
		claim.Exempt = append(claim.Exempt, write.Path)
	}
	watcher := s.Disk.Watch(s.record.ID, watchOptions([]string{s.dir}, s.Settings(s.record.Dir)))
	if !claim.Empty() {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		_, _ = watcher.Claim(ctx, claim) // no reason to keep the user's files from them
	}
	return watcher.Close
}

// write clears the way from the bottom up, and then builds from the top down.
func (s *subject) write(ctx context.Context, writes []ports.Mutation) (failures map[string]error) {
	failures = map[string]error{}
	limit := s.maxFileBytes()
	var due []ports.Mutation
	for _, write := range writes {
		switch now, _ := s.Disk.Read(write.Path, limit); {
		case rules.Same(now, write.After):
		case rules.Resumable(write, now):
			write.Before = now
			due = append(due, write)
		default:
			failures[write.Path] = errors.New("it has been changed since")
		}
	}
	put := func(write ports.Mutation, state ports.FileState) {
		if ctx.Err() == nil && failures[write.Path] == nil {
			if err := s.put(ctx, write, state); err != nil {
				failures[write.Path] = err
			}
		}
	}
	for _, write := range slices.Backward(due) {
		if write.Before.Kind != ports.FileAbsent && write.Before.Kind != write.After.Kind {
			put(write, ports.FileState{})
		}
	}
	for _, write := range due {
		if write.After.Kind == ports.FileFolder {
			put(write, ports.FileState{Kind: ports.FileFolder, Mode: write.After.Mode | 0o700})
		} else if write.After.Kind != ports.FileAbsent {
			put(write, write.After)
		}
	}
	for _, write := range slices.Backward(due) {
		if write.After.Kind == ports.FileFolder {
			put(write, write.After)
		}
	}
	return failures
}

func (s *subject) put(ctx context.Context, write ports.Mutation, state ports.FileState) (err error) {
	var content []byte
	if state.Kind == ports.FileRegular && (write.Before.Kind != state.Kind || write.Before.Content != state.Content) {
		if content, err = s.store.Content(state.Content); err != nil {
			return err
		}
	}
	return s.Disk.Put(ctx, write.Path, state, content)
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
