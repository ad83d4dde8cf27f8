package rollback

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// Rebuilt reports whether a folder plainly holds only what a tool can make again. Some names
// say so by themselves. Others are also given to people's own folders, and count if git ignores them.
func Rebuilt(name string, ignored func() bool) bool {
	switch name {
	case "node_modules", "bower_components", ".venv", ".tox", ".nox", ".next", ".nuxt", ".svelte-kit", ".dart_tool",
		".stack-work", ".cache":
		return true
	case "target", "build", "_build", ".build", "dist", "obj", "venv", "vendor", "Pods", "DerivedData", "coverage":
		return ignored()
	}
	return toolOnly(name)
}

// toolOnly holds for the folders that a tool keeps up to date unasked, and in which nobody else writes.
func toolOnly(name string) bool {
	switch name {
	case "__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".gradle", ".turbo", ".parcel-cache",
		".zig-cache", ".hg", ".svn", ".jj":
		return true
	}
	return false
}

// BuildFolder reports whether a name, if it is left out, is that of a folder which a build or an
// install makes. A person may have put work in it, and may have to make it again after a rollback.
func BuildFolder(name string) bool {
	return !toolOnly(name) && Rebuilt(name, func() bool { return true })
}

// MayBeInBuildFolder goes by the names in a path alone.
func MayBeInBuildFolder(path string) bool {
	return slices.ContainsFunc(strings.Split(path, string(filepath.Separator)), BuildFolder)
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
