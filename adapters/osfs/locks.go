package osfs

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	// lockCount bounds the lock files, which can never safely be removed.
	lockCount    = 64
	lockPatience = 30 * time.Second
)

// Locks implements ports.FileLocks with lock files in a folder of its own.
type Locks struct{ Dir string }

// Lock takes its locks in order, so that two callers never wait for each other.
// Where the folder can hold no lock, as in a read-only home, the work goes on without.
func (l Locks) Lock(ctx context.Context, paths ...string) (unlock func(), err error) {
	waiting, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	var held []*flock.Flock
	unlock = func() {
		for _, lock := range held {
			_ = lock.Unlock() // it ends with the process at the latest
		}
	}
	_ = os.MkdirAll(l.Dir, 0o700)
	for _, name := range lockNames(paths) {
		lock := flock.New(filepath.Join(l.Dir, name))
		held = append(held, lock)
		if locked, _ := lock.TryLockContext(waiting, time.Millisecond); !locked && waiting.Err() != nil {
			unlock()
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			return nil, errors.New("another icode process is holding it, and may be suspended; nothing was written")
		}
	}
	return unlock, nil
}

func lockNames(paths []string) (names []string) {
	for _, path := range paths {
		// Some disks ignore case, and hard links give a file many paths.
		names = append(names, fmt.Sprintf("%02d", crc32.ChecksumIEEE([]byte(strings.ToLower(path)))%lockCount))
		if info, err := os.Stat(path); err == nil && !swappable(info) {
			names = append(names, "in-place")
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
