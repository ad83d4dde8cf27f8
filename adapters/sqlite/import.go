package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"

	"icode/domain/foreign"
	"icode/ports"
)

// importedFolder has an empty file for each session that was ever imported, which outlives the session.
const importedFolder = "imported"

// ImportedCopy says what has become of an earlier import.
func (s *Store) ImportedCopy(ctx context.Context, id string) (found foreign.Copy, err error) {
	err = s.use(ctx, func(db *database) (err error) {
		found, err = s.importedCopy(db, id)
		return err
	})
	return found, err
}

func (s *Store) importedCopy(db *database, id string) (foreign.Copy, error) {
	key, err := sessionKey(db, id)
	if errors.Is(err, sql.ErrNoRows) {
		_, missing := os.Stat(filepath.Join(s.dir, importedFolder, id))
		return foreign.Copy{Deleted: missing == nil}, nil
	} else if err != nil {
		return foreign.Copy{}, err
	}
	// Quotes within a text are escaped, so only the notice itself can match.
	found := foreign.Copy{Stored: true}
	err = db.scan(`SELECT seq, at, dropped != 0 OR seq < (SELECT max(seq) FROM items WHERE session = ?1)
		FROM items WHERE session = ?1 AND instr(body, ?2) ORDER BY seq DESC LIMIT 1`,
		[]any{key, `"topic":"` + foreign.Topic + `"`}, &found.Version.Items, &found.Version.UnixNano, &found.Continued)
	if errors.Is(err, sql.ErrNoRows) {
		return foreign.Copy{Stored: true, Continued: true}, nil // the notice was lost to damage
	}
	return found, err
}

// Import stores a session in one transaction, in place of the items of an earlier copy.
func (s *Store) Import(ctx context.Context, id string, session foreign.Session, seen foreign.Copy) error {
	bodies := make([]string, len(session.Items))
	for i, item := range session.Items {
		body, err := encode(item)
		if err != nil {
			return s.explain(err)
		}
		bodies[i] = body
	}
	claim, err := s.lockSession(id)
	if err != nil {
		return err
	}
	defer claim.Close()
	err = s.use(ctx, func(db *database) error {
		return db.transact(func() error {
			current, err := s.importedCopy(db, id)
			if err != nil {
				return err
			}
			if current != seen {
				return ports.Errorf(ports.CodeSessionBusy,
					"Another icode has just changed session %s. Import it again.", ports.ShortID(id))
			}
			if !seen.Stored {
				if err := insertImported(db, id, session); err != nil {
					return err
				}
			}
			return replaceItems(db, id, session, bodies)
		})
	})
	if err != nil {
		return err
	}
	return s.markImported(id)
}

func (s *Store) markImported(id string) error {
	folder := filepath.Join(s.dir, importedFolder)
	if err := os.MkdirAll(folder, privateDir); err != nil {
		return s.explain(err)
	}
	return s.explain(os.WriteFile(filepath.Join(folder, id), nil, privateFile))
}

// migrateImportMarks keeps what was imported and deleted from returning in another root.
func migrateImportMarks(ctx context.Context, from, to *Store) error {
	marks, err := os.ReadDir(filepath.Join(from.dir, importedFolder))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return from.explain(err)
	}
	for _, mark := range marks {
		old, oldErr := from.ImportedCopy(ctx, mark.Name())
		moved, movedErr := to.ImportedCopy(ctx, mark.Name())
		if err := cmp.Or(oldErr, movedErr); err != nil {
			return err
		}
		if old.Stored && !moved.Stored {
			continue // it was left behind, and its mark would pass it off as deleted
		}
		if err := to.markImported(mark.Name()); err != nil {
			return err
		}
	}
	return nil
}

// insertImported names no agent or model, so the session takes the user's own when it is opened.
func insertImported(db *database, id string, session foreign.Session) error {
	binding, err := encode(ports.Binding{TitleChosen: session.TitleChosen})
	if err != nil {
		return err
	}
	err = db.exec(`INSERT INTO sessions (id, lookup, title, dir, agent, model, surface, created_at, updated_at)
		VALUES (?, ?, ?, ?, '', '', ?, ?, 0)`,
		id, lookup(id), session.Title, session.Dir, ports.SurfaceTUI, session.Items[0].At.UnixNano())
	if err != nil {
		return err
	}
	return db.exec("INSERT INTO bindings (session, body) VALUES (last_insert_rowid(), ?)", binding)
}

func replaceItems(db *database, id string, session foreign.Session, bodies []string) error {
	key, err := sessionKey(db, id)
	if err != nil {
		return err
	}
	if err := db.exec("DELETE FROM items WHERE session = ?", key); err != nil {
		return err
	}
	bytes, turns := 0, 0
	for i, item := range session.Items {
		err := db.exec("INSERT INTO items (session, seq, turn, at, body) VALUES (?, ?, ?, ?, ?)",
			key, item.Seq, item.Turn, item.At.UnixNano(), bodies[i])
		if err != nil {
			return err
		}
		bytes, turns = bytes+len(bodies[i]), item.Turn
	}
	return db.exec(`UPDATE sessions SET updated_at = ?1, turns = ?2, bytes = ?3, unindexed = 0,
		title = iif((SELECT instr(body, '"title_chosen":true') FROM bindings WHERE session = ?5), title, ?4)
		WHERE key = ?5`, session.Updated().UnixNano(), turns, bytes, session.Title, key)
}
