package sqlite

import (
	"context"
	"errors"
	"time"

	"github.com/gofrs/flock"
)

var errLocked = errors.New("locked by another process")

// tryLock takes an exclusive lock that the system frees when its process dies. It
// fails with errLocked if the lock is taken, also by another holder in this process.
func tryLock(path string) (*flock.Flock, error) {
	lock := flock.New(path)
	locked, err := lock.TryLock()
	if err == nil && !locked {
		err = errLocked
	}
	return lock, err
}

// awaitLock is tryLock with patience.
func awaitLock(ctx context.Context, path string) (*flock.Flock, error) {
	patient, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	lock := flock.New(path)
	_, err := lock.TryLockContext(patient, time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = errLocked
	}
	return lock, err
}
