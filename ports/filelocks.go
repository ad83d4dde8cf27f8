package ports

import "context"

// FileLocks keeps icode's processes from changing the same files at once.
type FileLocks interface {
	// Lock waits for the files, given by their real paths, which need not exist.
	Lock(ctx context.Context, paths ...string) (unlock func(), err error)
}
