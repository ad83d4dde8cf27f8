package sandbox

import (
	"os"
	"path/filepath"
	"slices"

	"icode/domain/rollback"
)

// The search for nested repositories is bounded, since a command waits for it and each one takes several mounts.
const maxSearchedFolders, maxNested = 20_000, 100

// nestedCheckouts lists the checkouts below some folders, the nearest first.
func nestedCheckouts(tops []string) (roots []string) {
	queue := slices.Clone(tops)
	for i := 0; i < min(len(queue), maxSearchedFolders) && len(roots) < maxNested; i++ {
		entries, _ := os.ReadDir(queue[i]) // what cannot be listed is not searched
		for _, entry := range entries {
			switch name := entry.Name(); {
			case name == ".git" && i >= len(tops):
				roots = append(roots, queue[i])
			case name != ".git" && entry.IsDir() && !rollback.Rebuilt(name, func() bool { return false }):
				queue = append(queue, filepath.Join(queue[i], name))
			}
		}
	}
	return roots
}
