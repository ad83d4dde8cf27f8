// Package fswatch tells of changes to files and folders, also to those that do
// not exist yet. It holds nothing of the system's until the first path is added.
package fswatch

import (
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settle lets an editor finish saving, which is often several writes and renames.
const settle = 100 * time.Millisecond

// Watcher implements ports.Watcher.
type Watcher struct {
	changed func()

	mu     sync.Mutex
	system *fsnotify.Watcher
	// wanted gives for each path the folder above it that is watched for its sake.
	wanted map[string]string
	closed bool
}

// New makes a Watcher that calls changed, from one goroutine, once for each burst of changes.
func New(changed func()) *Watcher {
	return &Watcher{changed: changed, wanted: map[string]string{}}
}

// Add implements ports.Watcher.
func (w *Watcher) Add(path string) (err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return nil
	}
	if w.system == nil {
		if w.system, err = fsnotify.NewWatcher(); err != nil {
			return err
		}
		go w.listen(w.system)
	}
	// The folder above sees the path appear, or be replaced by a rename.
	for above := filepath.Dir(path); ; above = filepath.Dir(above) {
		w.wanted[path] = above
		// Elsewhere a watch opens every file in its folder, which is too much for a home folder.
		climbs := runtime.GOOS == "linux" || runtime.GOOS == "windows"
		if err := w.system.Add(above); !isAbsent(err) || !climbs || above == filepath.Dir(above) {
			break
		}
	}
	if err := w.system.Add(path); !isAbsent(err) {
		return err
	}
	return nil
}

// Remove implements ports.Watcher.
func (w *Watcher) Remove(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.wanted, path)
	if w.system == nil || w.closed {
		return
	}
	needed := map[string]bool{}
	for wanted, above := range w.wanted {
		needed[wanted], needed[above] = true, true
	}
	for _, watched := range w.system.WatchList() {
		if !needed[watched] {
			_ = w.system.Remove(watched) // it may have gone with its folder
		}
	}
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func (w *Watcher) listen(system *fsnotify.Watcher) {
	var due <-chan time.Time
	for {
		select {
		case event, open := <-system.Events:
			if !open {
				return
			}
			if due == nil && event.Op != fsnotify.Chmod && w.matters(event.Name) {
				due = time.After(settle)
			}
		case _, open := <-system.Errors: // events may have been lost
			if !open {
				return
			}
			due = time.After(settle)
		case <-due:
			due = nil
			w.changed()
		}
	}
}

// matters reports whether a path is wanted, lies in a wanted folder, or leads to one.
func (w *Watcher) matters(path string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.wanted[path] != "" || w.wanted[filepath.Dir(path)] != "" {
		return true
	}
	for wanted := range w.wanted {
		if strings.HasPrefix(wanted, path+string(filepath.Separator)) {
			return true
		}
	}
	return false
}

// Close ends the watching. It does not wait, since the system takes milliseconds to let go.
func (w *Watcher) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed = true; w.system != nil {
		go w.system.Close()
	}
	return nil
}
