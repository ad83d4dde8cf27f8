package snapshot

import (
	"os"
	"syscall"
)

// born is when a file was created, in Unix nanoseconds, or 0 if it cannot be asked.
func born(path string) int64 {
	info, err := os.Lstat(path)
	if err != nil {
		return 0
	}
	return info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds()
}
