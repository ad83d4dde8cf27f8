package sqlite

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"icode/ports"
)

const forkMark = " (fork)"

// Snapshots is what rollback keeps beside the sessions.
type Snapshots interface {
	// Sync completes what a session's folder holds.
	Sync(ctx context.Context, sessionID string) error
	// Prune drops what no session needs any more.
	Prune()
}

// syncFolder comes before a folder is copied, since its last call may have been cut short by a kill.
func (s *Store) syncFolder(ctx context.Context, id string) error {
	if s.Snapshots == nil {
		return nil
	}
	return s.Snapshots.Sync(ctx, id)
}

// Folder is where a session's files are kept.
func (s *Store) Folder(id string) string { return filepath.Join(s.dir, id) }

// Fork implements ports.SessionArchive. The copy shares nothing with the original.
func (s *Store) Fork(ctx context.Context, id string) (ports.SessionRecord, error) {
	family, err := s.readFamily(ctx, id, forkedTables())
	if err != nil {
		return ports.SessionRecord{}, err
	}
	if parent, _ := family[0].session["parent"].(string); parent != "" {
		return ports.SessionRecord{}, ports.Errorf(ports.CodeInvalidInput,
			"Session %s is a sub-agent's. Fork session %s, which takes it along.", ports.ShortID(id), ports.ShortID(parent))
	}
	if err := s.syncFolder(ctx, family[0].id()); err != nil {
		return ports.SessionRecord{}, err
	}
	var folders, pairs []string
	for _, m := range family {
		folders, pairs = append(folders, s.Folder(m.id())), append(pairs, m.id(), uuid.NewString())
	}
	renamed := strings.NewReplacer(pairs...)
	for _, m := range family {
		parent, _ := m.session["parent"].(string)
		m.session["id"], m.session["parent"] = renamed.Replace(m.id()), renamed.Replace(parent)
		m.session["lookup"] = lookup(m.id())
		m.rewrite(renamed)
	}
	top, now := family[0].session, time.Now().UnixNano()
	title, _ := top["title"].(string)
	if top["created_at"], top["updated_at"] = now, now; title != "" {
		top["title"] = strings.TrimSuffix(title, forkMark) + forkMark
	}
	if err := s.adopt(ctx, family, folders, ports.RawHTTPLog, ports.TelemetryFolder); err != nil {
		return ports.SessionRecord{}, err
	}
	return s.Find(ctx, family[0].id())
}

// Prune implements ports.SessionArchive.
func (s *Store) Prune(ctx context.Context, pruning ports.Pruning, report func(ports.SessionOutcome)) error {
	records, err := s.List(ctx, ports.SessionQuery{Dir: pruning.Dir, Offset: pruning.Keep})
	if err != nil {
		return err
	}
	unlisted, err := s.records(ctx, "WHERE (?1 = '' OR dir = ?1) AND "+unused, pruning.Dir)
	if err != nil {
		return err
	}
	records = slices.DeleteFunc(append(records, unlisted...), func(r ports.SessionRecord) bool { return !pruning.Before.IsZero() && !r.Updated.Before(pruning.Before) })
	var ids []string
	for _, record := range records {
		if ids = append(ids, record.ID); pruning.DryRun {
			report(outcome(record, ports.FateSelected, nil))
		}
	}
	if pruning.DryRun || len(ids) == 0 {
		return nil
	}
	_ = s.use(ctx, func(db *database) error { return unindex(db, ids...) }) // it only saves time
	for _, record := range records {
		if ctx.Err() != nil {
			return s.explain(ctx.Err())
		}
		report(outcome(record, ports.FateDeleted, s.Delete(ctx, record.ID)))
	}
	// This needs room for a copy. Without it, the freed pages serve later sessions.
	_ = s.use(ctx, func(db *database) error { return db.script("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)") })
	return nil
}

func outcome(record ports.SessionRecord, fate ports.Fate, err error) ports.SessionOutcome {
	return ports.SessionOutcome{ID: record.ID, Title: record.Title}.After(fate, err)
}

// Migrate implements ports.SessionArchive.
func (s *Store) Migrate(ctx context.Context, migration ports.Migration, report func(ports.SessionOutcome)) (err error) {
	stores := []*Store{s, s}
	for i, root := range []string{migration.From, migration.To} {
		if root == "" {
			continue
		}
		if !filepath.IsAbs(root) {
			return ports.Errorf(ports.CodeInvalidInput, "The storage root %q is not an absolute path.", root)
		}
		stores[i] = New(root, s.warn)
		defer func() { err = errors.Join(err, stores[i].Close()) }()
	}
	from, to := stores[0], stores[1]
	if err := checkMigration(ctx, from, to); err != nil {
		return err
	}
	records, err := from.List(ctx, ports.SessionQuery{})
	for _, record := range slices.Backward(records) {
		switch {
		case ctx.Err() != nil:
			return s.explain(ctx.Err())
		case record.ID == migration.Active:
			report(outcome(record, ports.FateActive, nil))
		default:
			report(migrate(ctx, from, to, record))
		}
	}
	if err != nil {
		return err
	}
	return errors.Join(migrateMessages(ctx, from, to, report), migrateImportMarks(ctx, from, to))
}

func checkMigration(ctx context.Context, from, to *Store) error {
	source, err := os.Stat(from.path())
	if err != nil {
		return ports.Errorf(ports.CodeInvalidInput,
			"There are %w in %s. Name the root, which is the folder that holds the sessions folder.", ports.ErrNoSessions, from.dir)
	}
	if isAt(source, to.path()) {
		return ports.Errorf(ports.CodeInvalidInput, "The sessions are in %s already. Name another root.", to.dir)
	}
	if ports.Within(from.dir, to.dir) {
		return ports.Errorf(ports.CodeInvalidInput, "The new root is inside %s. Name a folder outside it.", from.dir)
	}
	return to.use(ctx, func(*database) error { return nil })
}

func migrate(ctx context.Context, from, to *Store, record ports.SessionRecord) ports.SessionOutcome {
	if there, err := to.Find(ctx, record.ID); err == nil && there.ID == record.ID {
		o := outcome(record, ports.FatePresent, nil)
		if there.Updated.Before(record.Updated) {
			o.Note = "The copy is older. To replace it, delete it and migrate again."
		}
		return o
	}
	claim, err := from.lockSession(record.ID)
	if err == nil {
		defer claim.Close()
		if err = from.syncFolder(ctx, record.ID); err == nil {
			err = transfer(ctx, from, to, record.ID)
		}
	}
	return outcome(record, ports.FateCopied, err)
}

func transfer(ctx context.Context, from, to *Store, id string) error {
	family, err := from.readFamily(ctx, id, movedTables())
	if err != nil {
		return err
	}
	var folders []string
	for _, m := range family {
		folders = append(folders, from.Folder(m.id()))
		m.rewrite(strings.NewReplacer(inJSON(from.Folder(m.id())), inJSON(to.Folder(m.id()))))
	}
	return to.adopt(ctx, family, folders)
}

// inJSON is a text as it appears inside a stored item.
func inJSON(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always can be
	return quoted.String()[1 : quoted.Len()-len("\"\n")]
}
