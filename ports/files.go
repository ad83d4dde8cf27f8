package ports

import (
	"context"
	"io"
	"io/fs"
)

// Files is the user's file system. Paths are absolute; errors wrap those of io/fs.
type Files interface {
	// Stat follows links.
	Stat(path string) (fs.FileInfo, error)
	// Lstat describes a link itself.
	Lstat(path string) (fs.FileInfo, error)
	// ReadDir lists a folder by name.
	ReadDir(path string) ([]fs.DirEntry, error)
	// StatDir describes all in a folder as Lstat does, in the disk's order, without looking each path up anew.
	StatDir(path string) ([]fs.FileInfo, error)
	// Resolve follows every link in a path, whose end need not exist.
	Resolve(path string) (string, error)
	// Open reads a regular file. For anything else it fails at once, with an
	// error that says what the path is.
	Open(ctx context.Context, path string) (io.ReadCloser, error)
	// Write replaces a file's content, keeping its links and metadata, or creates
	// it, and its folders, with the given mode.
	Write(ctx context.Context, path string, content []byte, mode fs.FileMode) error
	// Remove deletes a file, or a link and not what it leads to.
	Remove(path string) error
}

// Spiller keeps output that is too long for the model in the session's folder.
type Spiller interface {
	// Spill creates a private file, named after label, and returns its path.
	// A label of the form folder/name.ext also chooses its folder and extension.
	Spill(label string) (file io.WriteCloser, path string, err error)
}
