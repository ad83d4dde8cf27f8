package snapshot

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

const watchedEvents = unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVED_FROM | unix.IN_MOVED_TO | unix.IN_MODIFY |
	unix.IN_CLOSE_WRITE | unix.IN_ATTRIB | unix.IN_DELETE_SELF | unix.IN_MOVE_SELF |
	unix.IN_ONLYDIR | unix.IN_DONT_FOLLOW | unix.IN_EXCL_UNLINK

// notifier asks the kernel which paths have changed. Events are queued before the call that
// causes them returns, so a drain misses nothing that a command has done. No library offers
// such a drain. A nil notifier, like one that has given up, asks for a scan each time.
type notifier struct {
	mu      sync.Mutex
	fd      int // negative once it has given up
	folders map[int32]string
	// distrusted holds the files that can change through a name in another folder.
	distrusted map[string]bool
	buffer     []byte
}

func newNotifier() *notifier {
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil
	}
	return &notifier{fd: fd, folders: map[int32]string{}, distrusted: map[string]bool{}, buffer: make([]byte, 32<<10)}
}

func (n *notifier) working() bool { return n != nil && n.fd >= 0 }

// watch is safe for concurrent use. When the user's watches are used up, it frees all of its own.
func (n *notifier) watch(folder string) {
	if n == nil {
		return
	}
	shared := changesElsewhere(folder)
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.fd < 0 {
		return
	}
	id, err := unix.InotifyAddWatch(n.fd, folder, watchedEvents)
	switch {
	case err == nil && !shared:
		n.folders[int32(id)] = folder
	case errors.Is(err, unix.ENOENT), errors.Is(err, unix.ENOTDIR), errors.Is(err, unix.EACCES):
		// The folder above tells when that changes.
	default:
		n.close()
	}
}

// changesElsewhere reports whether a folder can change without this kernel's knowledge.
func changesElsewhere(folder string) bool {
	var system unix.Statfs_t
	return unix.Statfs(folder, &system) == nil && slices.Contains([]uint32{
		unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CEPH_SUPER_MAGIC,
		unix.V9FS_MAGIC, unix.FUSE_SUPER_MAGIC,
	}, uint32(system.Type))
}

// distrust has the next drain name a file whatever happens. It is safe for concurrent use.
func (n *notifier) distrust(path string) {
	if n != nil {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.distrusted[path] = true
	}
}

// drain gives the paths that may have changed since the last drain, or false if any may have.
func (n *notifier) drain(root string) (paths []string, complete bool) {
	if !n.working() {
		return nil, false
	}
	for path := range n.distrusted {
		paths = append(paths, path)
	}
	clear(n.distrusted)
	complete = len(n.folders) > 0
	// A writer that never pauses could otherwise keep the queue from running dry.
	const maxReads = 256
	for range maxReads {
		size, err := unix.Read(n.fd, n.buffer)
		if err != nil {
			return paths, complete && errors.Is(err, unix.EAGAIN)
		}
		for rest := n.buffer[:size]; len(rest) >= unix.SizeofInotifyEvent; {
			id, mask := int32(binary.NativeEndian.Uint32(rest)), binary.NativeEndian.Uint32(rest[4:])
			end := unix.SizeofInotifyEvent + int(binary.NativeEndian.Uint32(rest[12:]))
			name := bytes.TrimRight(rest[unix.SizeofInotifyEvent:end], "\x00")
			rest = rest[end:]
			switch folder, known := n.folders[id]; {
			case mask&(unix.IN_Q_OVERFLOW|unix.IN_UNMOUNT) != 0, folder == root && len(name) == 0:
				complete = false
			case known && len(name) > 0:
				paths = append(paths, join(folder, string(name)))
			}
			if mask&unix.IN_IGNORED != 0 {
				delete(n.folders, id)
			}
		}
	}
	return nil, false
}

func (n *notifier) close() {
	if n.working() {
		_ = unix.Close(n.fd)
		n.fd, n.folders = -1, nil
	}
}
