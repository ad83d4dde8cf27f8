package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// row is a row by column name, so that a copy carries the columns that later migrations add.
type row map[string]any

// member is all that the database holds of one session.
type member struct {
	session row
	tables  map[string][]row
}

func (m member) id() string {
	id, _ := m.session["id"].(string)
	return id
}

// forkedTables are those whose rows belong to a session, through their column of that name, and to its forks.
func forkedTables() []string { return []string{"bindings", "items"} }

// movedTables adds those that only the session itself has.
func movedTables() []string { return append(forkedTables(), "kept") }

// readFamily reads a session, which comes first, and the sub-agents below it, as of one moment.
func (s *Store) readFamily(ctx context.Context, id string, tables []string) (family []member, err error) {
	err = s.useSession(ctx, id, func(db *database) error {
		if err := db.exec("BEGIN"); err != nil {
			return err
		}
		defer func() { _ = db.script("ROLLBACK") }() // it only read
		var stored string
		if err := db.scan("SELECT id FROM sessions WHERE lookup = ?", []any{lookup(id)}, &stored); err != nil {
			return err
		}
		ids, err := collect(db, readID, withFamily+"SELECT id FROM family", stored)
		family = make([]member, len(ids))
		for i := 0; i < len(ids) && err == nil; i++ {
			family[i], err = readMember(db, ids[i], tables)
		}
		return err
	})
	return family, err
}

func readMember(db *database, id string, tables []string) (member, error) {
	sessions, err := collect(db, readRow, "SELECT * FROM sessions WHERE lookup = ?", lookup(id))
	if err != nil {
		return member{}, err
	}
	m := member{session: sessions[0], tables: map[string][]row{}}
	for _, table := range tables {
		if m.tables[table], err = collect(db, readRow, "SELECT * FROM "+table+" WHERE session = ? ORDER BY rowid", m.session["key"]); err != nil {
			break
		}
	}
	return m, err
}

func readRow(rows *sql.Rows) (row, error) {
	columns, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	values := make([]any, len(columns))
	for i := range values {
		values[i] = &values[i]
	}
	err = rows.Scan(values...)
	r := row{}
	for i, column := range columns {
		r[column] = values[i]
	}
	return r, err
}

// rewrite changes the ids and paths that results and notices mention. A reply
// stays as it is, since its provider may have signed it.
func (m member) rewrite(replacer *strings.Replacer) {
	for _, rows := range m.tables {
		for _, r := range rows {
			if body, ok := r["body"].(string); ok && !strings.Contains(body[:min(len(body), 128)], `"reply":`) {
				r["body"] = replacer.Replace(body)
			}
		}
	}
}

// adopt stores a family, with copies of the folders in from, which are in the
// same order. The folders go first: a session is never seen without its files.
func (s *Store) adopt(ctx context.Context, family []member, from []string, leaveOut ...string) (err error) {
	var made []string
	for i := 0; i < len(family) && err == nil; i++ {
		folder := s.Folder(family[i].id())
		if _, missing := os.Lstat(folder); missing != nil {
			made = append(made, folder)
		}
		err = copyFolder(ctx, from[i], folder, append(leaveOut, claimName))
	}
	if err == nil {
		err = s.use(ctx, func(db *database) error {
			return db.transact(func() error { return insertFamily(db, family) })
		})
	}
	if err != nil {
		for _, folder := range made {
			_ = os.RemoveAll(folder) // the first error is the one to report
		}
	}
	return s.explain(err)
}

func insertFamily(db *database, family []member) error {
	for _, m := range family {
		m.session["unindexed"] = 0
		if err := insertRow(db, "sessions", m.session); err != nil {
			return err
		}
		key, err := sessionKey(db, m.id())
		for table, rows := range m.tables {
			for i := 0; i < len(rows) && err == nil; i++ {
				rows[i]["session"] = key
				err = insertRow(db, table, rows[i])
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// insertRow lets the database choose the key.
func insertRow(db *database, table string, r row) error {
	var columns []string
	for column := range r {
		if column != "key" {
			columns = append(columns, column)
		}
	}
	slices.Sort(columns)
	values := make([]any, len(columns))
	for i, column := range columns {
		values[i] = r[column]
	}
	return db.exec("INSERT INTO "+table+` ("`+strings.Join(columns, `", "`)+`") VALUES (?`+strings.Repeat(", ?", len(columns)-1)+")", values...)
}

// copyFolder copies folders and regular files. One that vanishes meanwhile is passed over.
func copyFolder(ctx context.Context, from, to string, leaveOut []string) error {
	entries, err := os.ReadDir(from)
	if err == nil {
		err = os.MkdirAll(to, privateDir)
	}
	for _, entry := range entries {
		source, target := filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())
		switch {
		case err != nil:
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case slices.Contains(leaveOut, entry.Name()):
		case entry.IsDir():
			err = copyFolder(ctx, source, target, nil)
		case entry.Type().IsRegular():
			err = copyFile(source, target)
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, privateFile)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
