package sandbox

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// placeholderMode tells an empty folder that only holds a place from one that somebody made.
const placeholderMode = 0o755 | fs.ModeSticky

// holdFolder makes a placeholder if the path is missing, and keeps it there until release. Removing
// it would undo the mounts on it, so the last of the programs that need it, of any icode, does that.
func holdFolder(path string) (release func()) {
	for { // until no other holder has removed it meanwhile
		if err := os.Mkdir(path, placeholderMode); err != nil && !errors.Is(err, fs.ErrExist) {
			return func() {}
		}
		folder, err := os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return func() {}
		}
		if info, err := folder.Stat(); err != nil || info.Mode()&fs.ModeSticky == 0 {
			_ = folder.Close()
			return func() {}
		}
		_ = unix.Flock(int(folder.Fd()), unix.LOCK_SH) // where nothing can be locked, nothing is removed
		if isInPlace(folder) {
			return func() { releaseFolder(folder) }
		}
		_ = folder.Close()
	}
}

func releaseFolder(folder *os.File) {
	defer folder.Close()
	lock := func(how int) error { return unix.Flock(int(folder.Fd()), how) }
	if lock(unix.LOCK_EX|unix.LOCK_NB) == nil && isInPlace(folder) {
		_ = unix.Rmdir(folder.Name()) // it stays if it has been put to use
	}
	_ = lock(unix.LOCK_UN) // closing is not enough while a child that is starting has a copy
}

func isInPlace(folder *os.File) bool {
	opened, _ := folder.Stat() // SameFile is false without either
	named, _ := os.Lstat(folder.Name())
	return os.SameFile(opened, named)
}
