package snapshot

import (
	"errors"
	"io"
	"io/fs"
	"os"
)

// handle is a folder's path.
type handle string

func openFolder(path string) (handle, error) { return handle(path), nil }

func (handle) close() {}

func (h handle) stamp(name string) stamp { return stampOf(join(string(h), name)) }

func (h handle) names() ([]string, error) {
	folder, err := os.Open(string(h))
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }()
	return folder.Readdirnames(-1)
}

func stampOf(path string) stamp {
	info, err := os.Lstat(path)
	if err != nil {
		return stamp{hidden: !errors.Is(err, fs.ErrNotExist)}
	}
	modified := info.ModTime().UnixNano()
	return stamp{exists: true, mode: info.Mode(), size: info.Size(), modified: modified, changed: modified}
}

// readFile fills content as far as the file goes, and gives its stamp after that.
func readFile(path string, content []byte) (n int, after stamp, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, stamp{}, err
	}
	defer func() { _ = file.Close() }()
	n, err = io.ReadFull(file, content)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return n, stampOf(path), err
}
