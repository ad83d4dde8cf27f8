package snapshot

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"icode/domain/rollback"
	"icode/ports"
)

// tempPattern is the name of the copy that a write swaps in.
const tempPattern = ".icode-*.tmp"

// resolve gives a path without links, and spelled as on the disk.
func (d *Disk) resolve(path string) string {
	if resolved, err := d.Files.Resolve(path); err == nil {
		path = resolved
	}
	return d.spelling(path)
}

func (d *Disk) private() []string { return []string{d.resolve(d.Sessions), d.resolve(d.Home)} }

// rootOf is the top of the repository that a folder is in, or else the folder. A repository of
// dot-files does not make the whole home folder the workspace, and one that leaves the folder out does not count.
func (d *Disk) rootOf(folder string) string {
	root := ports.RepositoryRoot(folder, func(path string) bool { return stampOf(path).exists })
	if root == "" || root == filepath.Dir(root) || d.UserHome != "" && ports.Within(root, d.resolve(d.UserHome)) {
		return folder
	}
	for dir := folder; dir != root; dir = filepath.Dir(dir) {
		if d.leftOut(dir) {
			return folder
		}
	}
	return root
}

func (d *Disk) leftOut(folder string) bool {
	return d.leavesOut(folder, d.private(), func() ports.IgnoreRules { return d.Ignore(filepath.Dir(folder)) })
}

// ceiling is the nearest folder at or above a root that a tree further up would leave out, or else the topmost.
func (d *Disk) ceiling(root string) string {
	for root != filepath.Dir(root) && !d.leftOut(root) {
		root = filepath.Dir(root)
	}
	return root
}

// gitFolders are those of the repository at root: its own, and the one that its worktrees share.
func gitFolders(root string) (own, common string) {
	if !stampOf(join(root, ".git")).exists {
		return "", ""
	}
	return ports.GitFolders(root, pointer)
}

// pointer is the text of one of git's files that name a folder, and empty for anything else.
func pointer(path string) string {
	if s := stampOf(path); s.kind() != ports.FileRegular || s.size > 4096 {
		return ""
	}
	text, _ := os.ReadFile(path)
	return strings.TrimSpace(string(text))
}

// leavesOut holds for icode's own folders, those that are plainly rebuilt and have no tracked file,
// and linked worktrees, which are workspaces of their own.
func (d *Disk) leavesOut(folder string, private []string, around ignoreRules) bool {
	name := filepath.Base(folder)
	rebuilt := rollback.Rebuilt(name, func() bool { return around().Ignores(name, true) })
	if slices.Contains(private, folder) || rebuilt && !d.tracked.holds(folder) {
		return true
	}
	own, common := gitFolders(folder)
	return own != common
}

func isTemp(name string) bool {
	matches, _ := filepath.Match(tempPattern, name)
	return matches
}
