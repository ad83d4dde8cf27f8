package rollback

import (
	"cmp"
	"context"
	"math"
	"slices"

	"icode/domain/foreign"
	rules "icode/domain/rollback"
	"icode/ports"
)

// noticeEntries is the most files that the model is told of after a rollback.
const noticeEntries = 50

func invalid(format string, args ...any) error {
	return ports.Errorf(ports.CodeInvalidInput, format, args...)
}

// plan decides everything and changes no file.
func (s *subject) plan(ctx context.Context, command ports.Rollback, c *contents) (*ports.Intent, error) {
	if command.Undo {
		return s.planUndo(c)
	}
	keep, err := s.target(command)
	if err != nil {
		return nil, err
	}
	items, err := s.Sessions.Items(ctx, s.record.ID)
	if err != nil {
		return nil, err
	}
	items = slices.DeleteFunc(items, func(item ports.Item) bool { return item.Turn <= keep })
	intent := &ports.Intent{Report: ports.RollbackReport{Turn: keep, Files: []ports.RestoredFile{}}, Then: s.history}
	if command.Files {
		if err := s.checkSnapshots(keep, items); err != nil {
			return nil, err
		}
		chosen, err := s.choose(command, keep)
		if err != nil {
			return nil, err
		}
		intent.Then.Footprints = rules.Without(chosen.footprints, keep, s.revert(intent, chosen.sure, c))
		s.reportDoubts(intent, chosen.doubted)
		s.reportUnseen(ctx, &intent.Report, items)
	}
	undoable := ports.Undoable{Writes: intent.Writes, Footprints: s.history.Footprints, Floor: s.history.Floor}
	if undoable.Notice = s.notice(intent, command.Conversation); command.Conversation {
		if dropped := turns(items); len(dropped) > 0 {
			intent.Report.Prompt = ownPrompt(dropped[0])
		}
		intent.Rewind = &ports.Rewind{Keep: keep, Mark: s.Clock.Now().UnixNano()}
		intent.Report.Turns = s.record.Turns - keep
		intent.Then, undoable.Rewind = rules.Folded(intent.Then, keep), intent.Rewind
	}
	intent.Then.Undo = append(slices.Clip(s.history.Undo), undoable)
	return intent, c.err
}

// reportUnseen says what the dropped items may have changed beyond the files that are on record.
func (s *subject) reportUnseen(ctx context.Context, report *ports.RollbackReport, dropped []ports.Item) {
	var err error
	if slices.ContainsFunc(dropped, func(item ports.Item) bool { return item.Reply != nil && len(item.Reply.Calls()) > 0 }) {
		report.Uncovered, err = s.Disk.Uncovered(ctx, s.record.ID, dropped[0].At)
	}
	for i, folder := range report.Uncovered {
		report.Uncovered[i] = s.name(folder)
	}
	report.Gaps = rules.Gaps(s.history.Footprints, report.Turn, s.dir)
	if err := cmp.Or(s.unsynced, err); err != nil {
		report.Gaps = append(report.Gaps, "The latest changes may not be on record. "+err.Error())
	}
}

func (s *subject) target(command ports.Rollback) (keep int, err error) {
	turns := s.record.Turns
	if keep = command.Keep; command.Drop != 0 {
		keep = turns - command.Drop
	}
	switch {
	case turns == 0:
		return 0, invalid("There is no turn to roll back.")
	case !command.Conversation && !command.Files:
		return 0, invalid("Choose what to roll back: the conversation, the files or both.")
	case command.Drop != 0 && (keep < 0 || keep >= turns):
		return 0, invalid(
			"%d turns cannot be dropped: the session has %d. Give a number from 1 to %[2]d.",
			command.Drop,
			turns,
		)
	case keep < 0 || keep >= turns:
		return 0, invalid(
			"The session ends with turn %d, so it cannot go back to turn %d. Give a turn from 0 to %d.",
			turns,
			keep,
			turns-1,
		)
	}
	return keep, nil
}

// checkSnapshots fails unless the files can go back to the end of a turn, which the dropped items follow.
func (s *subject) checkSnapshots(keep int, dropped []ports.Item) error {
	const advice = "Choose a later turn, or roll back only the conversation."
	if imported := foreign.LastImportedTurn(dropped); imported > 0 {
		return invalid("The session was imported up to turn %d, and has no snapshots of those turns. %s",
			imported, advice)
	}
	if keep < s.history.Floor {
		return invalid("The snapshots go back only to the end of turn %d (see %s). %s",
			s.history.Floor, ports.SnapshotsKeep, advice)
	}
	return nil
}

func (s *subject) planUndo(c *contents) (*ports.Intent, error) {
	last := len(s.history.Undo) - 1
	if last < 0 {
		return nil, invalid("There is no rollback to undo. One can be undone until the next turn starts.")
	}
	undoable := s.history.Undo[last]
	intent := &ports.Intent{
		Report: ports.RollbackReport{Turn: s.record.Turns, Undone: true, Files: []ports.RestoredFile{}},
		Then:   ports.FileHistory{Floor: undoable.Floor, Footprints: undoable.Footprints, Undo: s.history.Undo[:last]},
	}
	if rewind := undoable.Rewind; rewind != nil {
		intent.Rewind = &ports.Rewind{Keep: rewind.Keep, Mark: rewind.Mark, Undo: true}
	}
	mutations := rules.Between([]ports.Footprint{{Mutations: undoable.Writes}}, 0, 0)
	s.revert(intent, mutations, c)
	return intent, c.err
}

// revert adds the writes that take mutations back, and returns how many of each path's stand.
func (s *subject) revert(intent *ports.Intent, mutations rules.ByPath, c *contents) (standing map[string]int) {
	// Every file is copied first, for an undo, and as it may be the only copy of one that was renamed.
	paths, limit, states := mutations.Paths(), s.maxFileBytes(), map[string]ports.FileState{}
	for _, path := range paths {
		var content []byte
		if states[path], content = s.Disk.Read(path, limit); content != nil {
			c.add(content)
		}
	}
	standing = map[string]int{}
	reversals := rules.RevertAll(mutations, states, c)
	for _, path := range paths {
		now, reversal := states[path], reversals[path]
		if standing[path] = reversal.Standing; !rules.Same(now, reversal.State) {
			intent.Writes = append(intent.Writes, ports.Mutation{Path: path, Before: now, After: reversal.State})
		}
		if reversal.Reason != "" || shown(now, reversal.State) {
			intent.Report.Files = append(intent.Report.Files, ports.RestoredFile{
				Path:     path,
				Name:     s.name(path),
				Outcome:  outcome(reversal),
				Reason:   reversal.Reason,
				Inferred: !intent.Report.Undone && inferred(mutations[path]),
			})
		}
	}
	return standing
}

func outcome(reversal rules.Reversal) ports.Restoration {
	switch {
	case reversal.Reason != "":
		return ports.FileLeft
	case reversal.Merged:
		return ports.FileMerged
	case reversal.State.Kind == ports.FileAbsent:
		return ports.FileRemoved
	}
	return ports.FileRestored
}

// notice tells the model where the files no longer match the conversation.
func (s *subject) notice(intent *ports.Intent, conversation bool) string {
	section := rules.Section{Heading: "The user has taken back your latest changes to these files:"}
	withheld := s.Withheld(s.dir)
	if conversation {
		section.Heading = "The user has removed the latest turns from this conversation. What they did to these files is still on disk:"
		mutations := rules.Between(intent.Then.Footprints, intent.Report.Turn+1, math.MaxInt)
		for _, path := range mutations.Paths() {
			if before, after := mutations.Net(path); shown(before, after) && !withheld(path) {
				section.Entries = append(
					section.Entries,
					rules.Entry{What: string(rules.Operation(before, after)), Name: s.name(path)},
				)
			}
		}
		return rules.Notice(noticeEntries, section)
	}
	for _, file := range intent.Report.Files {
		if file.Outcome != ports.FileLeft && !withheld(file.Path) {
			section.Entries = append(section.Entries, rules.Entry{What: string(file.Outcome), Name: file.Name})
		}
	}
	return rules.Notice(noticeEntries, section)
}

// ownPrompt is what goes back into the user's draft, where another's words would become theirs.
func ownPrompt(turn ports.TurnChanges) string {
	if turn.From != "" {
		return ""
	}
	return turn.Prompt
}

// inferred reports whether any of a file's changes was made by a call that had not named it.
func inferred(mutations []ports.Mutation) bool {
	return slices.ContainsFunc(mutations, func(m ports.Mutation) bool { return !m.Declared })
}
