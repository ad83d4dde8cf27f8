// Package sqlite keeps sessions in one SQLite database that any number of
// processes share, with a folder beside it for each session's files.
package sqlite

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"icode/domain/stack"
	"icode/ports"
)

const (
	databaseName = "sessions.db"
	privateDir   = 0o700
	privateFile  = 0o600
	// lockPatience is how long another process may keep the database to itself.
	lockPatience = 15 * time.Second
)

// Store implements ports.SessionStore. It is safe for concurrent use.
//
// A context ends only the wait to open the database. Statements run to their
// end, so that an interrupted turn can still record how it ended.
type Store struct {
	// Snapshots, if set, keeps in step with the sessions that are copied and deleted.
	Snapshots Snapshots

	dir     string
	warn    func(ports.Warning)
	network func(dir string) bool
	// writable fails for a path that this user may not change.
	writable func(path string) error

	mu sync.Mutex
	db *database // nil until first used
}

// New returns the store in root's sessions folder, without touching the disk.
// warn is told when a damaged database is moved aside.
func New(root string, warn func(ports.Warning)) *Store {
	return &Store{dir: filepath.Join(root, "sessions"), warn: warn, network: onNetwork, writable: writable}
}

// Close closes the database. Claims end with their own logs.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.explain(s.disconnect())
}

// Leave is Close for a process that is about to exit. Where Close would change nothing
// on disk, it leaves the files for the system to close, which is quicker.
func (s *Store) Leave() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db != nil && s.db.hasSmallWAL() {
		return nil
	}
	return s.explain(s.disconnect())
}

func (s *Store) path() string { return filepath.Join(s.dir, databaseName) }

// errNoDatabase is how useExisting reports that nothing was ever stored.
var errNoDatabase = errors.New("its database is missing")

// useExisting is use for work that has no reason to create a database.
func (s *Store) useExisting(ctx context.Context, work func(*database) error) error {
	if _, err := os.Stat(s.path()); errors.Is(err, fs.ErrNotExist) {
		return s.explain(errNoDatabase)
	}
	return s.use(ctx, work)
}

// use runs work with the database to itself. If the database proves damaged, it
// is moved aside and work runs once more, on a new one with what could be rescued.
func (s *Store) use(ctx context.Context, work func(*database) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db == nil || !isAt(s.db.file, s.path()) {
		if err := s.connect(ctx, nil); err != nil {
			return s.explain(err)
		}
	}
	err := work(s.db)
	if isDamage(err) && !s.db.readOnly {
		if err = s.connect(ctx, s.db.file); err == nil {
			err = work(s.db)
		}
	}
	return s.explain(err)
}

// OpenAhead readies an existing database for writing while the caller does
// other things. What goes wrong here is met again, and reported, on first use.
func (s *Store) OpenAhead(ctx context.Context) {
	s.mu.Lock() // now, so that any later call waits
	go func() {
		stack.Reserve()
		if _, err := os.Stat(s.path()); err == nil && s.db == nil {
			_ = s.connect(ctx, nil)
		}
		s.mu.Unlock()
	}()
	go func() { // encoding/json is slow the first time that it meets a type
		stack.Reserve()
		_, _ = encode(ports.Binding{})
		_, _ = encode(ports.Item{})
	}()
}

// isAt reports whether path still names a file, which another process may have moved aside.
func isAt(file fs.FileInfo, path string) bool {
	current, err := os.Stat(path)
	return err == nil && os.SameFile(file, current)
}
