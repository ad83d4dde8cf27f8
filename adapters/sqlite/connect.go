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
func (s *Store) connect(ctx context.Context, damaged fs.FileInfo) error {
	if s.isReadOnly() {
		return s.connectReadOnly()
	}
	if err := os.MkdirAll(s.dir, privateDir); err != nil {
		return err
	}
	lock, err := awaitLock(ctx, filepath.Join(s.dir, "sessions.lock"))
	if err != nil {
		return err
	}
	defer lock.Close()

	// Asked before closing, while no new file can have taken the old one's identity.
	stillDamaged := damaged != nil && isAt(damaged, s.path())
	_ = s.disconnect() // a file that is damaged or gone may well not close cleanly
	wal := !s.network(s.dir)
	if !stillDamaged {
		if s.db, err = openDatabase(s.path(), wal); !isDamage(err) {
			return err
		}
	}
	aside, err := s.moveAside()
	if err != nil {
		return err
	}
	var rescued rescue
	if s.db, err = openDatabase(s.path(), wal); err == nil {
		rescued = salvage(s.db, aside)
	}
	s.warn(rescued.warning(aside))
	return err
}

func (s *Store) disconnect() error {
	if s.db == nil {
		return nil
	}
	db := s.db
	s.db = nil
	return db.close()
}

// moveAside puts the database and its journals in a new folder, under their own
// names, where SQLite's tools can still read them together.
func (s *Store) moveAside() (path string, err error) {
	aside, err := os.MkdirTemp(s.dir, "corrupt-"+time.Now().Format("20060102-150405")+"-")
	if err != nil {
		return "", err
	}
	path = filepath.Join(aside, databaseName)
	// The database goes last: SQLite discards a journal that it finds without one.
	for _, suffix := range []string{"-wal", "-shm", "-journal", ""} {
		if err := os.Rename(s.path()+suffix, path+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	return path, nil
}
