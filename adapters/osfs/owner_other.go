//go:build !unix

package osfs

import "io/fs"

// Foreign reports whether a file belongs to another user, which only Unix tells so simply.
func Foreign(fs.FileInfo) bool { return false }
