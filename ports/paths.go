package ports

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	// OnWindows is set in the build for Windows.
	OnWindows = runtime.GOOS == "windows"
	// IgnoresCase is set for the systems whose disks usually do.
	IgnoresCase = OnWindows || runtime.GOOS == "darwin"
)

// Within reports whether a path is a folder or lies below it. It goes by the
// spelling alone, so resolve links first where they matter.
func Within(folder, path string) bool {
	_, inside := below(folder, path)
	return inside
}

// RelPath spells a path from a folder, with slashes, or leaves it if it lies elsewhere.
func RelPath(folder, path string) string {
	if rel, inside := below(folder, path); inside {
		return filepath.ToSlash(rel)
	}
	return path
}

func below(folder, path string) (rel string, inside bool) {
	rel, err := filepath.Rel(folder, path)
	return rel, err == nil && filepath.IsLocal(rel)
}

// AbsPath makes a path that was written in dir absolute and clean. A first
// element of "~" is the user's home, if that is known.
func AbsPath(dir, userHome, path string) string {
	if rest, found := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/"); found && userHome != "" {
		return filepath.Join(userHome, rest)
	}
	if path = NativePath(dir, path); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// NativePath is the system's usual spelling of a path that was written in dir. A relative
// path stays relative. Only Windows has more than one spelling.
func NativePath(dir, path string) string {
	if !OnWindows {
		return path
	}
	return WindowsPath(dir, os.TempDir(), path)
}

// RepositoryRoot is the nearest folder at or above dir that holds .git, or "".
func RepositoryRoot(dir string, exists func(path string) bool) string {
	for ; !exists(filepath.Join(dir, ".git")); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
	return dir
}

// GitFolders are those of the checkout at root: its own, and the one that its
// worktrees share. In a submodule or a linked worktree, .git is a file that
// points there. read gives the text of a small file, and "" for anything else.
func GitFolders(root string, read func(path string) string) (own, common string) {
	from := func(dir, target string) string {
		if filepath.IsAbs(target) {
			return filepath.Clean(target)
		}
		return filepath.Join(dir, target)
	}
	own = filepath.Join(root, ".git")
	if target, linked := strings.CutPrefix(strings.TrimSpace(read(own)), "gitdir: "); linked {
		own = from(root, target)
	}
	return own, from(own, strings.TrimSpace(read(filepath.Join(own, "commondir"))))
}
