package rollback

import (
	"strings"
	"unicode"
)

// Rebuilt reports whether a folder plainly holds only what a tool can make again. Some names
// say so by themselves. Others are also given to people's own folders, and count if git ignores them.
func Rebuilt(name string, ignored func() bool) bool {
	switch name {
	case "node_modules", "bower_components", "__pycache__", ".venv", ".tox", ".nox", ".mypy_cache", ".pytest_cache",
		".ruff_cache", ".gradle", ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache", ".dart_tool",
		".stack-work", ".zig-cache", ".cache", ".hg", ".svn", ".jj":
		return true
	case "target", "build", "_build", ".build", "dist", "obj", "venv", "vendor", "Pods", "DerivedData", "coverage":
		return ignored()
	}
	return false
}

// RebuiltAbove lists the folders on the way to a tracked file that may be Rebuilt, and are not after all.
// A file that only keeps an empty folder in git says nothing of the rest.
func RebuiltAbove(file string) (folders []string) {
	end := 0
	for name := range strings.SplitSeq(file, "/") {
		if end += len(name) + 1; end > len(file) {
			if name == ".gitkeep" || name == ".keep" || name == ".gitignore" {
				return nil
			}
		} else if Rebuilt(name, func() bool { return true }) {
			folders = append(folders, file[:end-1])
		}
	}
	return folders
}

// Moves reports whether a command may move files.
func Moves(command string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(command), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if word == "mv" || word == "move" || word == "rsync" {
			return true
		}
	}
	return false
}
