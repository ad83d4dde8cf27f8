package osfs

import (
	"os"
	"path/filepath"
)

// respell gives each name in a path the spelling that the disk has stored, where storedName
// knows it. Rules and trust then see one path, however it was typed.
func respell(path string, storedName func(path string) string) string {
	parent, name := filepath.Dir(path), filepath.Base(path)
	if parent == path {
		return path
	}
	// The name of a mount or of a hard link may be one that it has elsewhere.
	if stored := storedName(path); stored != "" && stored != name && sameFile(path, filepath.Join(parent, stored)) {
		name = stored
	}
	return filepath.Join(respell(parent, storedName), name)
}

func sameFile(a, b string) bool {
	first, firstErr := os.Lstat(a)
	second, secondErr := os.Lstat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
