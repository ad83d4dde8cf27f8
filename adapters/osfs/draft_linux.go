package osfs

import (
	"io/fs"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

const openFiles = "/proc/self/fd/"

// createUnnamed fails on a file system without O_TMPFILE, and where the file could not be given a name.
func createUnnamed(dir string, mode fs.FileMode) (*os.File, error) {
	if _, err := os.Stat(openFiles); err != nil {
		return nil, err
	}
	return os.OpenFile(dir, os.O_WRONLY|unix.O_TMPFILE, mode)
}

func giveName(file *os.File, name string) error {
	path := openFiles + strconv.Itoa(int(file.Fd()))
	return os.NewSyscallError("link", unix.Linkat(unix.AT_FDCWD, path, unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW))
}
