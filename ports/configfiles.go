package ports

import "context"

// FileUpdater changes files that several processes share.
type FileUpdater interface {
	// Update replaces a file with what change returns, unless that is nil. The
	// write is atomic, and no other Update of the file runs meanwhile, in any
	// process, so change can read the file and lose nothing.
	Update(ctx context.Context, path string, change func() ([]byte, error)) error
}

// PrivateFiles keeps files that may hold secrets.
type PrivateFiles interface {
	// WritePrivate replaces or creates a file atomically, for its owner alone.
	WritePrivate(path string, content []byte) error
	// Rewrite replaces a file atomically, and leaves it as readable as it was.
	Rewrite(path string, content []byte) error
	Remove(path string) error
}
