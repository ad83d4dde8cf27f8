package osfs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// errNoSwap means that a new file cannot stand in for the old one.
var errNoSwap = errors.New("cannot be replaced by a copy")

// Write replaces a file's content, keeping its links and metadata, or creates
// it, and its folders, with the given mode less the umask. It swaps in a
// finished copy where that loses nothing, and otherwise writes in place.
func (f Files) Write(ctx context.Context, path string, content []byte, mode fs.FileMode) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	path, err := f.Resolve(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return create(path, content, mode)
	case err == nil && info.Mode().IsRegular() && info.Mode()&0o222 == 0:
		// The system would let root through, but the mark still says "leave this alone".
		return &fs.PathError{Op: "write", Path: path, Err: fmt.Errorf("is read-only: %w", fs.ErrPermission)}
	}
	file, info, err := openRegular(path, os.O_RDWR)
	if err != nil {
		return err
	}
	defer file.Close()
	if swappable(info) {
		if err := swap(file, info, content); !errors.Is(err, errNoSwap) {
			return err
		}
	}
	return overwrite(file, info, content)
}

func create(path string, content []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	temp, err := newDraft(path, mode)
	if err != nil {
		return about(path, err)
	}
	defer temp.discard()
	if err := temp.fill(content); err != nil {
		return about(path, err)
	}
	return about(path, temp.commit())
}

// swap renames a copy with new content over a file. An unwritable folder, an
// owner or attribute that cannot be copied, or a mount point gives errNoSwap.
func swap(file *os.File, info fs.FileInfo, content []byte) error {
	temp, err := newDraft(file.Name(), 0o600)
	if err != nil {
		return errNoSwap
	}
	defer temp.discard()
	if err := temp.fill(content); err != nil {
		return about(file.Name(), err)
	}
	if copyMetadata(temp.File, file, info) != nil || temp.commit() != nil {
		return errNoSwap
	}
	return nil
}

// overwrite writes in place. It claims the extra space first, so that a full
// disk is met before any old byte is gone, and puts the old bytes back on failure.
func overwrite(file *os.File, info fs.FileInfo, content []byte) error {
	old := make([]byte, min(info.Size(), int64(len(content))))
	if _, err := file.ReadAt(old, 0); err != nil {
		return err
	}
	// A write may clear the setuid and setgid bits, which only the owner can restore.
	defer file.Chmod(info.Mode()) //nolint:errcheck // see above
	if _, err := file.WriteAt(content[len(old):], int64(len(old))); err != nil {
		return errors.Join(err, file.Truncate(info.Size()))
	}
	if _, err := file.WriteAt(content[:len(old)], 0); err != nil {
		_, undo := file.WriteAt(old, 0)
		return errors.Join(err, undo, file.Truncate(info.Size()))
	}
	if err := file.Truncate(int64(len(content))); err != nil {
		return err
	}
	return file.Sync()
}

// about makes an error name the file that was asked for, not its temporary copy.
func about(path string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		return &fs.PathError{Op: "write", Path: path, Err: cause}
	}
	return err
}
