package osfs

import (
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// dataVolume holds /Users and its like a second time, with no link to show for it.
const dataVolume = "/System/Volumes/Data"

// asStored undoes the differences of case and Unicode composition that the disk ignores.
func asStored(path string) string {
	path = respell(path, storedName)
	if usual, found := strings.CutPrefix(path, dataVolume); found && sameFile(path, usual) {
		return usual
	}
	return path
}

// storedName asks for a file's name, as realpath does. It is "" if there is no answer.
func storedName(path string) string {
	text, err := unix.BytePtrFromString(path)
	if err != nil {
		return ""
	}
	wanted := unix.Attrlist{Bitmapcount: unix.ATTR_BIT_MAP_COUNT, Commonattr: unix.ATTR_CMN_NAME}
	var answer struct {
		_, _, _ uint32 // its length, and the offset and length of the name, which follows
		name    [1024]byte
	}
	_, _, errno := syscall.Syscall6(syscall.SYS_GETATTRLIST, uintptr(unsafe.Pointer(text)),
		uintptr(unsafe.Pointer(&wanted)), uintptr(unsafe.Pointer(&answer)), unsafe.Sizeof(answer), unix.FSOPT_NOFOLLOW, 0)
	if errno != 0 {
		return ""
	}
	return unix.ByteSliceToString(answer.name[:])
}
