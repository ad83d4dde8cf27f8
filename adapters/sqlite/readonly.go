package sqlite

import (
	"errors"
	"os"
	"path/filepath"
)

// isReadOnly reports whether there is a database that cannot be written, as in a backup.
func (c *connection) isReadOnly() bool {
	_, err := os.Stat(c.path())
	return err == nil && (c.writable(c.dir) != nil || c.writable(c.path()) != nil)
}

// connectReadOnly reads from a private copy, since SQLite has to write to take
// in a journal, and so does a migration of an older store.
func (c *connection) connectReadOnly() error {
	_ = c.disconnect() // it may be a file that is gone
	original, err := os.Stat(c.path())
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "icode-store-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) // the open file outlives its name; on Windows, close removes it
	path := filepath.Join(dir, databaseName)
	for _, suffix := range []string{"", "-wal", "-journal"} {
		if err := copyFile(c.path()+suffix, path+suffix); err != nil {
			return err
		}
	}
	db, err := openDatabase(path, false)
	if err != nil {
		return err
	}
	db.file, db.readOnly = original, true
	if err := db.script("PRAGMA query_only = ON"); err != nil {
		return errors.Join(err, db.close())
	}
	c.db = db
	return nil
}
