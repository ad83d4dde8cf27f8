package sqlite

import (
	"context"
	"errors"
	"io/fs"
	"syscall"

	driver "modernc.org/sqlite"
	lib "modernc.org/sqlite/lib"

	"icode/ports"
)

// resultCode is SQLite's primary result code, or SQLITE_OK if err is not SQLite's.
func resultCode(err error) int {
	if failure, ok := errors.AsType[*driver.Error](err); ok {
		return failure.Code() & 0xff
	}
	return lib.SQLITE_OK
}

// isDamage reports whether the file's content is at fault, as opposed to a lock,
// a permission or the disk.
func isDamage(err error) bool {
	code := resultCode(err)
	return code == lib.SQLITE_CORRUPT || code == lib.SQLITE_NOTADB
}

// explain gives an error its code, and says what to do about it.
func (c *connection) explain(err error) error {
	if err == nil {
		return nil
	}
	if _, coded := errors.AsType[*ports.Error](err); coded || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return ports.AsError(err)
	}
	var advice string
	switch code := resultCode(err); {
	case code == lib.SQLITE_FULL, errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		advice = "the disk is full. Free some space and try again"
	case code == lib.SQLITE_READONLY, errors.Is(err, syscall.EROFS), errors.Is(err, fs.ErrPermission):
		advice = "it is read-only. Make the folder and its files writable for your user"
	case code == lib.SQLITE_BUSY, errors.Is(err, errLocked):
		advice = "another process keeps it locked. Resume or end that process and try again"
	case code == lib.SQLITE_CANTOPEN:
		advice = databaseName + " cannot be opened. Check that it is a file that your user can read and write"
	case code == lib.SQLITE_IOERR:
		advice = "the disk reported an error. Check that it is connected and has space"
	default:
		return ports.Errorf(ports.CodeStorage, "Cannot use the session store in %s: %w.", c.dir, err)
	}
	explained := ports.Errorf(ports.CodeStorage, "Cannot use the session store in %s: %s.", c.dir, advice)
	explained.Detail = err.Error()
	return explained
}

func notFound(selector string) error {
	return ports.Errorf(ports.CodeSessionNotFound, "Session not found: %q. Run 'icode sessions list' to see the stored ones.", selector)
}

func tooNew(path string, schema, known int) error {
	return ports.Errorf(ports.CodeStorage,
		"The session database %s was written by a newer icode (schema %d; this one reads up to %d). Upgrade icode to use it.",
		path, schema, known)
}
