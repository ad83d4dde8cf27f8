// Package osfs is the user's real file system. Reading never hangs on something
// that is not a file, and writing changes nothing about a file but its content.
package osfs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// maxLinks is how many dangling links in a row Resolve follows.
const maxLinks = 40

// Files implements ports.Files.
type Files struct{}

// Stat follows links.
func (Files) Stat(path string) (fs.FileInfo, error) { return os.Stat(path) }

// Lstat describes a link itself.
func (Files) Lstat(path string) (fs.FileInfo, error) { return os.Lstat(path) }

// ReadDir lists a folder by name.
func (Files) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }

// StatDir implements ports.Files.
func (Files) StatDir(path string) ([]fs.FileInfo, error) {
	dir, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a pipe in its place must not block
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.Readdir(0)
}

// Resolve follows every link in a path, whose end need not exist.
func (Files) Resolve(path string) (string, error) { return resolve(path, maxLinks) }

func resolve(path string, links int) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		return asStored(resolved), nil
	} else if !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	// Paths stay uncleaned until resolved: ".." after a link is the parent of its target.
	const separator = string(filepath.Separator)
	dir, name := filepath.Split(strings.TrimRight(filepath.FromSlash(path), separator))
	if dir == "" || name == "" {
		return "", err
	}
	if dir, err = resolve(dir, links); err != nil {
		return "", err
	}
	path = filepath.Join(dir, name)
	target, err := os.Readlink(path)
	if err != nil {
		return path, nil //nolint:nilerr // not a link, so this is the end that does not exist
	}
	if links == 0 {
		return "", &fs.PathError{Op: "resolve", Path: path, Err: syscall.ELOOP}
	}
	if !filepath.IsAbs(target) {
		target = dir + separator + target
	}
	return resolve(target, links-1)
}

// Open reads a regular file until ctx ends. For anything else it fails at once.
func (Files) Open(ctx context.Context, path string) (io.ReadCloser, error) {
	file, _, err := openRegular(path, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	// Closing frees a read of the rare regular file that blocks, as some in /proc do.
	return &reader{ctx: ctx, file: file, stop: context.AfterFunc(ctx, func() { file.Close() })}, nil
}

type reader struct {
	ctx  context.Context
	file *os.File
	stop func() bool
}

func (r *reader) Read(p []byte) (int, error) {
	n, err := r.file.Read(p)
	if r.ctx.Err() != nil {
		return 0, r.ctx.Err()
	}
	return n, err
}

func (r *reader) Close() error {
	if !r.stop() {
		return nil
	}
	return r.file.Close()
}

// openRegular looks before it opens, since opening a device can have effects,
// and again after, in case the path was swapped in between.
func openRegular(path string, flag int) (*os.File, fs.FileInfo, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, nil, notRegular(path, info)
	}
	file, err := os.OpenFile(path, flag|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = notRegular(path, info)
	}
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	return file, info, nil
}

func notRegular(path string, info fs.FileInfo) error {
	return &fs.PathError{Op: "open", Path: path, Err: fmt.Errorf("is %s, not a regular file", kindOf(info.Mode()))}
}

func kindOf(mode fs.FileMode) string {
	switch {
	case mode.IsDir():
		return "a directory"
	case mode&fs.ModeNamedPipe != 0:
		return "a named pipe (FIFO)"
	case mode&fs.ModeSocket != 0:
		return "a socket"
	case mode&fs.ModeDevice != 0:
		return "a device"
	}
	return "a special file"
}

// Remove deletes a file, or a link and not what it leads to.
func (Files) Remove(path string) error { return os.Remove(path) }
