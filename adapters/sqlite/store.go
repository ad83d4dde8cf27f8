// Package sqlite keeps sessions in one SQLite database that any number of
// processes share, with a folder beside it for each session's files.
package sqlite

import (
	"path/filepath"
	"time"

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

	connection
}

// New returns the store in root's sessions folder, without touching the disk.
// warn is told when a damaged database is moved aside.
func New(root string, warn func(ports.Warning)) *Store {
	return &Store{connection: connection{
		dir: filepath.Join(root, "sessions"), warn: warn, network: onNetwork, writable: writable,
	}}
}
