package osfs

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"icode/ports"
)

// ConfigWriter saves icode's own files, such as settings, approvals and tokens.
// It implements ports.FileUpdater and ports.PrivateFiles.
type ConfigWriter struct{}

// Update writes through links, keeps a file's mode, and makes a new file private.
func (w ConfigWriter) Update(ctx context.Context, path string, change func() ([]byte, error)) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return saveError(path, err)
	}
	// The lock is a file of its own, since saving replaces the other.
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, time.Millisecond); err != nil {
		return cmp.Or(ctx.Err(), saveError(path, err))
	}
	defer lock.Close()

	content, err := change()
	if err != nil || content == nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := w.replace(path, content); err != nil {
		return saveError(path, err)
	}
	return nil
}

// WritePrivate implements ports.PrivateFiles. It writes through links.
func (w ConfigWriter) WritePrivate(path string, content []byte) error {
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	// The new file takes the mode of the old one, so that is narrowed first.
	if info, statErr := os.Stat(path); statErr == nil {
		err = os.Chmod(path, info.Mode().Perm()&0o600)
	}
	if err == nil {
		err = w.replace(path, content)
	}
	if err != nil {
		return saveError(path, err)
	}
	return nil
}

// Rewrite implements ports.PrivateFiles.
func (w ConfigWriter) Rewrite(path string, content []byte) error {
	if err := w.replace(path, content); err != nil {
		return saveError(path, err)
	}
	return nil
}

// Remove implements ports.PrivateFiles.
func (ConfigWriter) Remove(path string) error {
	if err := os.Remove(path); err != nil {
		return ports.Errorf(ports.CodeStorage, "Cannot delete the file: %w. Check that its folder can be written.", err)
	}
	return nil
}

func (ConfigWriter) replace(path string, content []byte) error {
	target, err := Files{}.Resolve(path)
	if err != nil {
		return err
	}
	// A rename would replace even a file that its owner has made read-only.
	if file, err := os.OpenFile(target, os.O_WRONLY, 0); err == nil {
		_ = file.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return atomic.WriteFile(target, bytes.NewReader(content))
}

func saveError(path string, err error) error {
	return ports.Errorf(ports.CodeStorage,
		"Cannot save %s: %w. Check that it and its folder can be written.", path, err)
}
