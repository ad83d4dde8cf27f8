package sqlite

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"icode/ports"
)

// connect opens the database afresh, first moving aside the file known to be
// damaged, if any. Processes do this one at a time: SQLite's busy timeout covers
// neither the switch to WAL nor a file that is renamed while it is being opened.
func (s *Store) connect(ctx context.Context, damaged fs.FileInfo) error {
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
	if err := s.moveAside(); err != nil {
		return err
	}
	s.db, err = openDatabase(s.path(), wal)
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
func (s *Store) moveAside() error {
	aside, err := os.MkdirTemp(s.dir, "corrupt-"+time.Now().Format("20060102-150405")+"-")
	if err != nil {
		return err
	}
	// The database goes last: SQLite discards a journal that it finds without one.
	for _, suffix := range []string{"-wal", "-shm", "-journal", ""} {
		err := os.Rename(s.path()+suffix, filepath.Join(aside, databaseName+suffix))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	s.warn(ports.Warnf("session_store_corrupt",
		"The session database was damaged, so a new one was started. Earlier sessions are kept in %s; the .recover command of sqlite3 may rescue them.",
		filepath.Join(aside, databaseName)))
	return nil
}
