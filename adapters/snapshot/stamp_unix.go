//go:build unix

package snapshot

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// handle is an open folder, which spares the kernel a walk of the whole path for each file.
type handle struct {
	fd   int
	file *os.File
}

func openFolder(path string) (handle, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return handle{}, err
	}
	return handle{fd, os.NewFile(uintptr(fd), path)}, nil
}

func (h handle) close() { _ = h.file.Close() }

func (h handle) names() ([]string, error) { return h.file.Readdirnames(-1) }

func stampOf(path string) stamp { return handle{fd: unix.AT_FDCWD}.stamp(path) }

func (h handle) stamp(name string) stamp {
	var st unix.Stat_t
	if err := unix.Fstatat(h.fd, name, &st, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return stamp{
			hidden: !errors.Is(err, unix.ENOENT) && !errors.Is(err, unix.ENOTDIR) && !errors.Is(err, unix.ELOOP),
		}
	}
	return newStamp(&st)
}

// readFile fills content as far as the file goes, and gives its stamp after that.
// It spares the system calls of os.Open, which count when a whole tree is read.
func readFile(path string, content []byte) (n int, after stamp, err error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0, stamp{}, err
	}
	defer func() { _ = unix.Close(fd) }()
	for n < len(content) {
		count, err := unix.Pread(fd, content[n:], int64(n))
		if errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil {
			return 0, stamp{}, err
		} else if count == 0 {
			break
		}
		n += count
	}
	var st unix.Stat_t
	err = unix.Fstat(fd, &st)
	return n, newStamp(&st), err
}

func newStamp(st *unix.Stat_t) stamp {
	mode := fs.FileMode(st.Mode).Perm()
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		mode |= fs.ModeDir
	case unix.S_IFLNK:
		mode |= fs.ModeSymlink
	default:
		mode |= fs.ModeIrregular
	}
	for i, bit := range [...]fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if st.Mode&(unix.S_ISVTX<<i) != 0 {
			mode |= bit
		}
	}
	return stamp{
		exists: true, mode: mode, size: st.Size, inode: st.Ino,
		modified: st.Mtim.Nano(), changed: st.Ctim.Nano(), linked: mode.IsRegular() && st.Nlink > 1,
	}
}
