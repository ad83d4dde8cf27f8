// Package snapshot watches workspaces for changes and keeps what it takes to put them back.
//
// A tree is one workspace: an index of its files and a copy of each as it is now, on disk and
// shared by all sessions and processes. Before and after a call, a session settles the tree
// under a lock. That finds each change once, gives it to the sessions whose claims stood, and
// writes it with both contents to their stores.
package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"icode/domain/rollback"
	"icode/ports"
)

// Why a file has no copy.
const (
	tooLarge   = "larger than " + string(ports.SnapshotMaxFileMB)
	binaryFile = "binary, and " + string(ports.SnapshotSkipBinary) + " is on"
	unreadable = "unreadable"
	noRoom     = "beyond the room or the time for snapshots"
	damaged    = "missing from the snapshots"
)

// Disk implements ports.Snapshots. A process needs only one, so that its sessions share their trees.
type Disk struct {
	// Sessions is the folder of the sessions' folders, and Home is icode's. Neither is watched.
	Sessions, Home string
	UserHome       string
	Files          ports.Files
	Ignore         func(dir string) ports.IgnoreRules
	// ScanOnly does without the kernel's change notifications, as most systems must.
	ScanOnly bool

	tracked tracked

	mu    sync.Mutex
	trees map[string]*tree // those that are open, by root
}

// Store implements ports.Snapshots.
func (d *Disk) Store(sessionID string) ports.SnapshotStore { return d.store(sessionID) }

func (d *Disk) store(sessionID string) store {
	return store{dir: filepath.Join(d.Sessions, sessionID, "snapshots")}
}

// Read implements ports.Snapshots.
func (d *Disk) Read(path string, maxBytes int64) (ports.FileState, []byte) {
	s := d.exactStamp(path)
	state, content := read(path, s, maxBytes)
	if s.kind() != ports.FileRegular {
		return state, nil
	}
	return state, content
}

// exactStamp is that of an absent path unless no link leads to it and it is spelled as on the disk.
func (d *Disk) exactStamp(path string) stamp {
	if !d.direct(path) || d.spelling(path) != path {
		return stamp{}
	}
	return stampOf(path)
}

// pinStamp also tells a folder from a new one in its place, which may well have got the same inode.
func (d *Disk) pinStamp(path string) stamp {
	whole := d.exactStamp(path)
	s := whole.essence()
	if s.mode.IsDir() {
		s.inode, s.changed = whole.inode, born(path)
	}
	return s
}

// direct reports whether no link leads to a path.
func (d *Disk) direct(path string) bool {
	resolved, err := d.Files.Resolve(filepath.Dir(path))
	return err == nil && resolved == filepath.Dir(path)
}

// read gives a file's content or a link's target, or else nil.
func read(path string, s stamp, maxBytes int64) (ports.FileState, []byte) {
	state := s.state(maxBytes)
	if !s.hasContent() || state.Unkept == tooLarge {
		return state, nil
	}
	content, _, err := readContent(path, s)
	if err != nil {
		state.Unkept = unreadable
		return state, nil
	}
	return withContent(state, content), content
}

func withContent(state ports.FileState, content []byte) ports.FileState {
	if state.Unkept = ""; state.Kind == ports.FileLink {
		state.Content = string(content)
	} else {
		state.Content = rollback.Digest(content)
	}
	return state
}

// readContent reads no more than the size that was seen, however the file grows.
// It reports whether the path still had that stamp afterwards.
func readContent(path string, s stamp) (content []byte, steady bool, err error) {
	if s.kind() == ports.FileLink {
		target, err := os.Readlink(path)
		return []byte(target), stampOf(path) == s, err
	}
	content = make([]byte, s.size)
	n, after, err := readFile(path, content)
	return content[:n], after == s, err
}

// Put implements ports.Snapshots.
func (d *Disk) Put(ctx context.Context, path string, state ports.FileState, content []byte) error {
	if !d.direct(path) {
		return errors.New("a link or a file has taken the place of its folder")
	}
	if other := d.spelling(path); other != path {
		return fmt.Errorf("%s stands in its place, and this disk ignores case", other)
	}
	now := stampOf(path).kind()
	if now != ports.FileAbsent && (now != state.Kind || now == ports.FileLink) {
		if err := remove(path); err != nil {
			return err
		}
	}
	var err error
	switch state.Kind {
	case ports.FileFolder:
		err = os.MkdirAll(path, 0o777)
	case ports.FileRegular:
		err = d.write(ctx, path, state.Mode, content)
	case ports.FileLink:
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		return os.Symlink(state.Content, path)
	default:
		return nil
	}
	if err != nil || stampOf(path).state(0).Mode == state.Mode {
		return err
	}
	return os.Chmod(path, state.Mode)
}

// write leaves the content alone if there is none, and gets past a read-only mode.
func (d *Disk) write(ctx context.Context, path string, mode fs.FileMode, content []byte) error {
	if content == nil {
		return nil
	}
	if now := stampOf(path); now.kind() == ports.FileRegular && now.mode&0o200 == 0 {
		_ = os.Chmod(path, now.mode|0o200) // the write says what is wrong
	}
	return d.Files.Write(ctx, path, content, mode)
}

func remove(path string) error {
	err := os.Remove(path)
	if errors.Is(err, fs.ErrExist) {
		return errors.New("it holds other files")
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("it cannot be removed: %w", failure.Err)
	}
	return err
}
