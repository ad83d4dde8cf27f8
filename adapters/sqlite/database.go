package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	driver "modernc.org/sqlite"

	"icode/migrations"
)

// maxKeptWAL bounds, in bytes, what the next process has to read when it opens the database.
const maxKeptWAL = 1 << 20

// database is one connection, for one goroutine at a time. It prepares each
// statement when first used and keeps it.
type database struct {
	path       string
	file       fs.FileInfo
	pool       *sql.DB
	conn       *sql.Conn
	statements map[string]*sql.Stmt
	readOnly   bool // path is a private copy of file
}

// openDatabase opens or creates the file at path and brings its schema up to date.
func openDatabase(path string, wal bool) (*database, error) {
	file, err := ensureFile(path)
	if err != nil {
		return nil, err
	}
	pool, err := newPool(path, fmt.Sprintf("_busy_timeout=%d&_synchronous=NORMAL&_foreign_keys=1", lockPatience.Milliseconds()))
	if err != nil {
		return nil, err
	}
	db := &database{path: path, file: file, pool: pool, statements: map[string]*sql.Stmt{}}
	if db.conn, err = db.pool.Conn(context.Background()); err != nil {
		return nil, errors.Join(err, db.pool.Close())
	}
	if err := db.setUp(wal); err != nil {
		return nil, errors.Join(err, db.close())
	}
	return db, nil
}

func newPool(path, options string) (*sql.DB, error) {
	connector, err := driver.NewConnector("file:" + url.PathEscape(path) + "?" + options)
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(connector), nil
}

// ensureFile creates the file before SQLite would, to make it private; journals
// copy its mode. It never opens an existing one, as closing that would drop every
// POSIX lock that this process has on it.
func ensureFile(path string) (fs.FileInfo, error) {
	if info, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return info, err
	}
	if err := os.WriteFile(path, nil, privateFile); err != nil {
		return nil, err
	}
	return os.Stat(path)
}

func (db *database) setUp(wal bool) error {
	scripts, err := migrations.Scripts()
	if err != nil {
		return err
	}
	var version int
	if err := db.scan("PRAGMA user_version", nil, &version); err != nil {
		return err
	}
	if version < 0 || version > len(scripts) {
		return tooNew(db.path, version, len(scripts))
	}
	journal := "DELETE"
	if wal {
		journal = "WAL"
	}
	if err := db.script("PRAGMA journal_mode = " + journal); err != nil {
		return err
	}
	for ; version < len(scripts); version++ {
		script := fmt.Sprintf("%s\nPRAGMA user_version = %d", scripts[version], version+1)
		if err := db.transact(func() error { return db.script(script) }); err != nil {
			return err
		}
	}
	return nil
}

// hasSmallWAL reports whether the WAL is better left to the next process. Checkpointing it,
// and starting another, takes four fsyncs, which is most of what a short run would spend here.
func (db *database) hasSmallWAL() bool {
	wal, err := os.Stat(db.path + "-wal")
	return err == nil && wal.Size() < maxKeptWAL && !db.readOnly && isAt(db.file, db.path)
}

func (db *database) close() error {
	if db.readOnly {
		defer os.RemoveAll(filepath.Dir(db.path))
	}
	if db.hasSmallWAL() {
		// SQLite checkpoints as the last connection closes, unless that one is
		// read-only. The driver has no switch for it. Failing here only costs time.
		if reader, err := newPool(db.path, "mode=ro"); err == nil {
			defer reader.Close()
			_, _ = reader.Exec("PRAGMA user_version")
		}
	}
	var err error
	for _, statement := range db.statements {
		err = errors.Join(err, statement.Close())
	}
	return errors.Join(err, db.conn.Close(), db.pool.Close())
}

// transact takes the write lock up front, where SQLite is willing to wait for it.
func (db *database) transact(work func() error) error {
	if err := db.exec("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	err := work()
	if err == nil {
		err = db.exec("COMMIT")
	}
	if err != nil {
		_ = db.script("ROLLBACK") // fails when the error has already rolled back
	}
	return err
}

// script runs statements that are not worth keeping.
func (db *database) script(text string) error {
	_, err := db.conn.ExecContext(context.Background(), text)
	return err
}

func (db *database) exec(query string, args ...any) error {
	statement, err := db.prepare(query)
	if err == nil {
		_, err = statement.Exec(args...)
	}
	return err
}

// scan reads a query's first row, or fails with sql.ErrNoRows.
func (db *database) scan(query string, args []any, columns ...any) error {
	statement, err := db.prepare(query)
	if err != nil {
		return err
	}
	return statement.QueryRow(args...).Scan(columns...)
}

// collect reads all of a query's rows. With none, the slice is empty but not nil.
func collect[T any](db *database, read func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	statement, err := db.prepare(query)
	if err != nil {
		return nil, err
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	values := []T{}
	for rows.Next() {
		value, err := read(rows)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
}

func (db *database) prepare(query string) (*sql.Stmt, error) {
	if statement, ok := db.statements[query]; ok {
		return statement, nil
	}
	statement, err := db.conn.PrepareContext(context.Background(), query)
	if err == nil {
		db.statements[query] = statement
	}
	return statement, err
}
