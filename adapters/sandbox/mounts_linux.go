//go:build amd64 || arm64

package sandbox

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// mountAll gives this thread mounts of its own, and then gives up the means to undo them.
func mountAll(mounts []mount) error {
	dir, err := unix.Getwd()
	if err != nil {
		return err
	}
	if err := unix.Unshare(unix.CLONE_NEWNS); err != nil {
		return os.NewSyscallError("unshare", err)
	}
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_SLAVE, ""); err != nil {
		return os.NewSyscallError("mount", err)
	}
	// All are copied first, so that a writable one below a read-only one stays writable.
	trees := make([]int, len(mounts))
	for i, m := range mounts {
		if trees[i], err = copyTree(m); err != nil {
			return fmt.Errorf("%s: %w", m.Path, err)
		}
	}
	for i, m := range mounts {
		if err := unix.MoveMount(trees[i], "", unix.AT_FDCWD, m.Path, unix.MOVE_MOUNT_F_EMPTY_PATH); err != nil {
			return fmt.Errorf("%s: %w", m.Path, err)
		}
	}
	// The old working directory is still the one beneath the mounts.
	if err := unix.Chdir(dir); err != nil {
		return err
	}
	return dropMountRights()
}

// copyTree takes a link itself, which a mount then keeps from being replaced.
func copyTree(m mount) (tree int, err error) {
	const flags = unix.OPEN_TREE_CLONE | unix.OPEN_TREE_CLOEXEC | unix.AT_RECURSIVE | unix.AT_SYMLINK_NOFOLLOW
	if tree, err = unix.OpenTree(unix.AT_FDCWD, m.Path, flags); err != nil || !m.ReadOnly {
		return tree, err
	}
	readOnly := unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}
	return tree, unix.MountSetattr(tree, "", unix.AT_EMPTY_PATH|unix.AT_RECURSIVE, &readOnly)
}

// dropMountRights is needed because Landlock forbids unmounting, but neither making
// a mount writable nor opening a file by its handle. With no_new_privs set, even
// root does not get these back at exec.
func dropMountRights() error {
	const rights = 1<<unix.CAP_SYS_ADMIN | 1<<unix.CAP_DAC_READ_SEARCH
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var sets [2]unix.CapUserData
	if err := unix.Capget(&header, &sets[0]); err != nil {
		return err
	}
	sets[0].Effective &^= rights
	sets[0].Permitted &^= rights
	sets[0].Inheritable &^= rights
	return unix.Capset(&header, &sets[0])
}
