package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"icode/ports"
)

// claimName is the file in a session's folder that its holder keeps locked.
const claimName = "claim.lock"

// Create stores a new session and claims it.
func (s *Store) Create(ctx context.Context, record ports.SessionRecord, binding ports.Binding) (ports.SessionLog, error) {
	body, err := encode(binding)
	if err != nil {
		return nil, s.explain(err)
	}
	// Claimed before it is visible, so that nobody else can take it first.
	log, err := s.lockSession(record.ID)
	if err != nil {
		return nil, err
	}
	err = s.use(ctx, func(db *database) error {
		return db.transact(func() error {
			err := db.exec(`INSERT INTO sessions (id, lookup, title, dir, agent, model, surface, created_at, updated_at, parent, name)
				VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?8, ?9, ?10)`,
				record.ID, lookup(record.ID), record.Title, record.Dir, record.Agent, record.Model, record.Surface, time.Now().UnixNano(),
				record.Parent, record.Name)
			if err != nil {
				return err
			}
			return db.exec("INSERT INTO bindings (session, body) VALUES (last_insert_rowid(), ?)", body)
		})
	})
	if err != nil {
		_ = log.Close()
		_ = os.Remove(filepath.Join(log.dir, claimName))
		_ = os.Remove(log.dir) // only if empty
		return nil, err
	}
	return log, nil
}

// Claim takes a stored session for writing. A binding that cannot be decoded is
// returned empty, with a warning, so that the conversation stays within reach.
func (s *Store) Claim(ctx context.Context, id string) (ports.SessionLog, ports.Binding, error) {
	log, err := s.lockStored(ctx, id)
	if err != nil {
		return nil, ports.Binding{}, err
	}
	// Read under the claim: until then, its holder could change or delete the session.
	var body []byte
	err = s.useSession(ctx, id, func(db *database) error {
		return db.scan("SELECT body FROM bindings JOIN sessions ON session = key WHERE lookup = ?", []any{lookup(id)}, &body)
	})
	if err != nil {
		return nil, ports.Binding{}, errors.Join(err, log.Close())
	}
	var binding ports.Binding
	if err := json.Unmarshal(body, &binding); err != nil {
		s.warn(ports.Warnf("session_binding_unreadable", "The agent saved with session %s cannot be read: %v.", ports.ShortID(log.id), err))
		binding = ports.Binding{}
	}
	return log, binding, nil
}

// Delete removes a session that nobody has claimed, with its sub-agents and their folders.
func (s *Store) Delete(ctx context.Context, id string) error {
	log, err := s.lockStored(ctx, id)
	if err != nil {
		return err
	}
	var family []string
	err = s.useSession(ctx, id, func(db *database) (err error) {
		if family, err = collect(db, readID, withFamily+"SELECT id FROM family", log.id); err != nil {
			return err
		}
		// The pragmas keep the text from lingering in free pages and in the WAL.
		if err := db.script("PRAGMA secure_delete = ON"); err != nil {
			return err
		}
		_ = unindex(db, log.id) // it only saves time
		if err := db.exec(withFamily+"DELETE FROM sessions WHERE lookup IN (SELECT lower(replace(id, '-', '')) FROM family)", log.id); err != nil {
			return err
		}
		_ = db.script("PRAGMA wal_checkpoint(TRUNCATE)") // the session is gone even if this fails
		return nil
	})
	_ = log.Close() // first, as Windows cannot remove a file that is open
	if err != nil {
		return err
	}
	for _, member := range family {
		err = errors.Join(err, os.RemoveAll(filepath.Join(s.dir, member)))
	}
	if s.Snapshots != nil {
		s.Snapshots.Prune()
	}
	return s.explain(err)
}

// withFamily names a session and the sub-agents below it.
const withFamily = "WITH RECURSIVE family (id) AS (SELECT ? UNION SELECT sessions.id FROM sessions JOIN family ON parent = family.id) "

func readID(rows *sql.Rows) (id string, err error) {
	err = rows.Scan(&id)
	return id, err
}

// lockStored claims a session under the id as stored, however the caller spelled it.
func (s *Store) lockStored(ctx context.Context, id string) (*sessionLog, error) {
	var stored string
	err := s.useSession(ctx, id, func(db *database) error {
		return db.scan("SELECT id FROM sessions WHERE lookup = ?", []any{lookup(id)}, &stored)
	})
	if err != nil {
		return nil, err
	}
	return s.lockSession(stored)
}

func (s *Store) lockSession(id string) (*sessionLog, error) {
	if lookup(id) == "" || strings.ContainsFunc(id, unsafeInName) {
		return nil, ports.Errorf(ports.CodeInvalidInput, "%q cannot be a session id: use letters, digits and dashes.", id)
	}
	dir := filepath.Join(s.dir, id)
	if err := os.MkdirAll(dir, privateDir); err != nil {
		return nil, s.explain(err)
	}
	lock, err := tryLock(filepath.Join(dir, claimName))
	if errors.Is(err, errLocked) {
		return nil, ports.Errorf(ports.CodeSessionBusy, "Session %s is open in another icode. Close it there and try again.", ports.ShortID(id))
	}
	if err != nil {
		return nil, s.explain(err)
	}
	return &sessionLog{store: s, id: id, dir: dir, lock: lock}, nil
}

// unsafeInName reports whether a character might mean something in a file name.
func unsafeInName(r rune) bool {
	return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_", r)
}
