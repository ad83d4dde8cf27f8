package sandbox

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"icode/ports"
)

// maxModuleDepth bounds the search for submodules, whose names may hold slashes.
const maxModuleDepth = 12

// repository is a checkout, and the folder in which Git keeps what all its worktrees share.
type repository struct {
	root   string
	common string // empty if the checkout's .git leads somewhere that it cannot vouch for
}

// repositoryOf finds the checkout that holds a folder. Its root is empty if there is none.
func repositoryOf(dir string) repository {
	for {
		entry := filepath.Join(dir, ".git")
		if info, err := os.Lstat(entry); err == nil && info.IsDir() {
			return repository{dir, entry}
		} else if err == nil {
			return repository{dir, commonOf(entry)}
		}
		if filepath.Dir(dir) == dir {
			return repository{}
		}
		dir = filepath.Dir(dir)
	}
}

// commonOf follows a .git file. Anyone can write one, so it counts only if it is a
// worktree that its repository knows, or a submodule of a checkout around it.
func commonOf(entry string) string {
	own := pointer(entry)
	switch {
	case own == "":
		return ""
	case filepath.Base(filepath.Dir(own)) == "worktrees" && pointer(filepath.Join(own, "gitdir")) == entry:
		return filepath.Dir(filepath.Dir(own))
	}
	checkout := filepath.Dir(entry)
	if outside := filepath.Dir(checkout); outside != checkout {
		if outer := repositoryOf(outside).common; outer != "" && ports.Within(outer, own) && isGitFolder(own) {
			return own
		}
	}
	return ""
}

// pointer is the real path that one of Git's one-line files names, or "".
func pointer(path string) string {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, 4096))
	target := strings.TrimSpace(strings.TrimPrefix(string(text), "gitdir:"))
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(path), target)
	}
	resolved, _ := filepath.EvalSymlinks(target)
	return resolved
}

func isGitFolder(dir string) bool { return exists(filepath.Join(dir, "HEAD")) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// controls lists what can make Git run a program in the checkout.
func (r repository) controls() (paths []protectedPath) {
	entry, gitFolder := filepath.Join(r.root, ".git"), r.common
	if gitFolder == "" { // not made writable, but it may lie in a place that is
		gitFolder = pointer(entry)
	}
	if entry != gitFolder {
		paths = append(paths, protectedPath{entry, nothing})
	}
	if gitFolder != "" {
		paths = append(paths, controls(gitFolder, 0)...)
	}
	return paths
}

// controls lists what, in a Git folder and those of its worktrees and submodules, can name a program.
func controls(dir string, depth int) (paths []protectedPath) {
	if depth > maxModuleDepth {
		return nil
	}
	in := func(names ...string) string { return filepath.Join(dir, filepath.Join(names...)) }
	if depth > 0 && !isGitFolder(dir) {
		for _, below := range folders(dir) {
			paths = append(paths, controls(below, depth+1)...)
		}
		return paths
	}
	paths = []protectedPath{{in("hooks"), emptyFolder}, {in("config"), emptyFile}}
	for _, own := range append(folders(in("worktrees")), dir) {
		for _, name := range []string{"commondir", "config.worktree", "gitdir"} {
			paths = append(paths, protectedPath{filepath.Join(own, name), nothing})
		}
		for _, module := range folders(filepath.Join(own, "modules")) {
			paths = append(paths, controls(module, depth+1)...)
		}
	}
	return paths
}

func folders(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir) // most repositories have none
	for _, entry := range entries {
		if entry.IsDir() {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}
