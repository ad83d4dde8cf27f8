// Package rollback records what a session's agent does to files, shows it, and
// takes it back together with the conversation.
package rollback

import (
	"context"
	"errors"
	"slices"

	rules "icode/domain/rollback"
	"icode/ports"
)

// Service implements ports.ChangeReader, and rolls sessions back.
type Service struct {
	Sessions ports.SessionStore
	Disk     ports.Snapshots
	Clock    ports.Clock
	Files    ports.Files
	UserHome string
	Settings func(dir string) ports.Settings
	// Withheld gives the test for the paths that a model at work in dir must not be told of.
	Withheld func(dir string) func(path string) bool
}

// subject is a session with its file history, at one moment.
type subject struct {
	*Service
	record  ports.SessionRecord
	dir     string // the working directory, without links
	store   ports.SnapshotStore
	history ports.FileHistory
	// unsynced says why the file history may lack the changes of a job, or of a call that a kill cut short.
	unsynced error
}

// open takes a session that is not stored yet for an empty one.
func (v *Service) open(ctx context.Context, id string) (*subject, error) {
	record, err := v.Sessions.Find(ctx, id)
	if err != nil && ports.AsError(err).Code != ports.CodeSessionNotFound {
		return nil, err
	}
	s := &subject{Service: v, record: record, dir: v.resolve(record.Dir), store: v.Disk.Store(record.ID)}
	if record.ID == "" {
		return s, nil
	}
	s.unsynced = v.Disk.Sync(ctx, record.ID)
	var found bool
	if s.history, found, err = s.store.Load(); !found {
		s.history.Floor = record.Turns
	}
	return s, err
}

func (v *Service) resolve(path string) string {
	if resolved, err := v.Files.Resolve(path); err == nil {
		return resolved
	}
	return path
}

func (s *subject) name(path string) string { return ports.RelPath(s.dir, path) }

func (s *subject) maxFileBytes() int64 { return maxFileBytes(s.Settings(s.record.Dir)) }

func maxFileBytes(settings ports.Settings) int64 {
	megabytes, _ := settings.Int(ports.SnapshotMaxFileMB)
	return int64(megabytes) << 20
}

func watchOptions(roots []string, settings ports.Settings) ports.WatchOptions {
	return ports.WatchOptions{Roots: roots, MaxFileBytes: maxFileBytes(settings), SkipBinary: settings.Bool(ports.SnapshotSkipBinary)}
}

// turns lists the turns, without their files.
func turns(items []ports.Item) (turns []ports.TurnChanges) {
	for _, item := range items {
		switch {
		case len(turns) > 0 && turns[len(turns)-1].Turn == item.Turn:
		case item.User != nil:
			turns = append(turns, ports.TurnChanges{Turn: item.Turn, Prompt: item.User.Said(), From: item.User.From})
		case item.Ran != nil:
			turns = append(turns, ports.TurnChanges{Turn: item.Turn, Prompt: "!" + item.Ran.Title.Subject})
		}
	}
	return turns
}

// Log implements ports.ChangeReader.
func (v *Service) Log(ctx context.Context, id string) (ports.ChangeLog, error) {
	s, err := v.open(ctx, id)
	if err != nil {
		return ports.ChangeLog{}, err
	}
	log := ports.ChangeLog{
		Floor: s.history.Floor, CanUndo: len(s.history.Undo) > 0, Interrupted: s.history.Intent != nil,
	}
	if s.record.Turns == 0 {
		return log, nil
	}
	items, err := s.Sessions.Items(ctx, s.record.ID)
	log.Turns = turns(items)
	for i, turn := range log.Turns {
		mutations := rules.Between(s.history.Footprints, turn.Turn, turn.Turn)
		for _, path := range mutations.Paths() {
			if shown(mutations.Net(path)) {
				log.Turns[i].Files = append(log.Turns[i].Files, s.name(path))
			}
		}
	}
	return log, err
}

// shown leaves out what has come to nothing, and folders that come and go with their files.
func shown(before, after ports.FileState) bool {
	kinds := []ports.FileKind{before.Kind, after.Kind}
	return !rules.Same(before, after) && (!slices.Contains(kinds, ports.FileFolder) || !slices.Contains(kinds, ports.FileAbsent))
}

// Preview implements ports.ChangeReader.
func (v *Service) Preview(ctx context.Context, id string, command ports.Rollback) (ports.RollbackReport, error) {
	s, err := v.open(ctx, id)
	if err != nil {
		return ports.RollbackReport{}, err
	}
	intent := s.history.Intent
	if intent == nil {
		if intent, err = s.plan(ctx, command, newDraft(s.store)); err != nil {
			return ports.RollbackReport{}, err
		}
	}
	return intent.Report, nil
}

// RollBack claims a stored session and rolls it back. It needs no model and runs no hooks.
func (v *Service) RollBack(ctx context.Context, id string, command ports.Rollback) (ports.RollbackReport, error) {
	log, _, err := v.Sessions.Claim(ctx, id)
	if err != nil {
		return ports.RollbackReport{}, err
	}
	report, err := v.rollBack(ctx, id, log, command)
	return report, errors.Join(err, log.Close())
}

func (v *Service) rollBack(ctx context.Context, id string, log ports.SessionLog, command ports.Rollback) (ports.RollbackReport, error) {
	s, err := v.open(ctx, id)
	if err != nil {
		return ports.RollbackReport{}, err
	}
	if intent := s.history.Intent; intent != nil {
		report, err := s.carryOut(ctx, log, intent)
		if report.Finished = true; err != nil || !command.Undo || report.Undone {
			return report, err
		}
		return v.rollBack(ctx, id, log, command)
	}
	intent, err := s.plan(ctx, command, &contents{store: s.store})
	if err != nil {
		return ports.RollbackReport{}, err
	}
	if err := s.setAside(intent); err != nil {
		return ports.RollbackReport{}, err
	}
	intended := s.history
	intended.Intent = intent
	if err := s.store.Save(intended); err != nil {
		return ports.RollbackReport{}, err
	}
	return s.carryOut(ctx, log, intent)
}
