//go:build unix

package osfs

import (
	"io/fs"
	"os"
	"syscall"
)

// Foreign reports whether a file belongs to another user, root aside. To root, none does.
func Foreign(info fs.FileInfo) bool {
	owner, me := int(info.Sys().(*syscall.Stat_t).Uid), os.Geteuid()
	return owner != me && owner != 0 && me != 0
}
