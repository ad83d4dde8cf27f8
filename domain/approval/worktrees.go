package approval

import (
	"context"
	"encoding/json"
	"io"
	"path/filepath"
	"sync"

	"icode/ports"
)

// maxNesting bounds a chain of worktrees that were made from one another.
const maxNesting, maxHeaderBytes = 8, 64 << 10

// originals returns what lists the paths that one in a worktree of icode's is a copy of.
// A deny rule for the original holds for the copy, and the other way round.
func (p Policy) originals(home string) func(path string) []string {
	var origins sync.Map
	return func(path string) (paths []string) {
		for id, top := ports.WorktreeAt(home, path); id != "" && len(paths) < maxNesting; {
			origin, known := origins.Load(id)
			if !known {
				origin = p.originOf(filepath.Join(home, ports.WorktreeRecords, id, ports.WorktreeHeader))
				origins.Store(id, origin)
			}
			if origin == "" {
				break
			}
			path = filepath.Join(origin.(string), ports.RelPath(top, path))
			paths = append(paths, path)
			id, top = ports.WorktreeAt(home, path)
		}
		return paths
	}
}

func (p Policy) originOf(header string) string {
	file, err := p.Disk.Open(context.Background(), header)
	if err != nil {
		return ""
	}
	defer file.Close()
	var tree ports.Worktree
	_ = json.NewDecoder(io.LimitReader(file, maxHeaderBytes)).Decode(&tree) // a damaged one names no origin
	return tree.Origin
}

// inOwnWorktree spells a path from the top of the project, if that is one of icode's worktrees
// and holds it. Such a project is a workspace like any other, although it lies in icode's home.
func (at places) inOwnWorktree(path string) (name string, inside bool) {
	if _, top := ports.WorktreeAt(at.home, path); top != "" && top == at.project {
		return ports.RelPath(top, path), true
	}
	return path, false
}
