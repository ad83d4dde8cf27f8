package sqlite

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// connect opens the database afresh, first moving aside the file known to be
// damaged, if any. Processes do this one at a time: SQLite's busy timeout covers
// neither the switch to WAL nor a file that is renamed while it is being opened.
func (c *connection) connect(ctx context.Context, damaged fs.FileInfo) error {
	if c.isReadOnly() {
		return c.connectReadOnly()
	}
	if err := os.MkdirAll(c.dir, privateDir); err != nil {
		return err
	}
	lock, err := awaitLock(ctx, filepath.Join(c.dir, "sessions.lock"))
	if err != nil {
		return err
	}
	defer lock.Close()

	// Asked before closing, while no new file can have taken the old one's identity.
	stillDamaged := damaged != nil && isAt(damaged, c.path())
	_ = c.disconnect() // a file that is damaged or gone may well not close cleanly
	wal := !c.network(c.dir)
	if !stillDamaged {
		if c.db, err = openDatabase(c.path(), wal); !isDamage(err) {
			return err
		}
	}
	aside, err := c.moveAside()
	if err != nil {
		return err
	}
	var rescued rescue
	if c.db, err = openDatabase(c.path(), wal); err == nil {
		rescued = salvage(c.db, aside)
	}
	c.warn(rescued.warning(aside))
	return err
}

func (c *connection) disconnect() error {
	if c.db == nil {
		return nil
	}
	db := c.db
	c.db = nil
	return db.close()
}

// moveAside puts the database and its journals in a new folder, under their own
// names, where SQLite's tools can still read them together.
func (c *connection) moveAside() (path string, err error) {
	aside, err := os.MkdirTemp(c.dir, "corrupt-"+time.Now().Format("20060102-150405")+"-")
	if err != nil {
		return "", err
	}
	path = filepath.Join(aside, databaseName)
	// The database goes last: SQLite discards a journal that it finds without one.
	for _, suffix := range []string{"-wal", "-shm", "-journal", ""} {
		if err := os.Rename(c.path()+suffix, path+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	return path, nil
}
