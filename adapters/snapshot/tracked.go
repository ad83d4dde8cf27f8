package snapshot

import (
	"context"
	"path/filepath"
	"strings"
	"sync"

	"icode/domain/rollback"
	"icode/ports"
)

// tracked knows which folders hold files that git tracks, though they are named like those that tools
// rebuild. It asks git once for each state of a repository's index. It is safe for concurrent use.
type tracked struct {
	mu           sync.Mutex
	repositories map[string]trackedFolders // by root
}

type trackedFolders struct {
	index   stamp
	folders map[string]bool // from the root, with slashes
}

func (t *tracked) holds(folder string) bool {
	root := ports.RepositoryRoot(filepath.Dir(folder), func(path string) bool { return stampOf(path).exists })
	if root == "" {
		return false
	}
	own, _ := gitFolders(root)
	index := stampOf(filepath.Join(own, "index"))
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.repositories[root].index != index {
		if t.repositories == nil {
			t.repositories = map[string]trackedFolders{}
		}
		t.repositories[root] = trackedFolders{index, listTracked(root)}
	}
	return t.repositories[root].folders[filepath.ToSlash(ports.RelPath(root, folder))]
}

func listTracked(root string) map[string]bool {
	ctx, cancel := context.WithTimeout(context.Background(), maxScanTime)
	defer cancel()
	names, _ := git(ctx, root, "ls-files", "-z").Output() // without git, nothing is known to be tracked
	folders := map[string]bool{}
	for path := range strings.SplitSeq(string(names), "\x00") {
		for _, folder := range rollback.RebuiltAbove(path) {
			folders[folder] = true
		}
	}
	return folders
}
