package search

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"icode/adapters/search/glob"
	"icode/adapters/search/ignore"
	"icode/ports"
)

const (
	separator = string(filepath.Separator)
	// maxReadAhead is how many folders may wait to be read ahead of the walk.
	maxReadAhead = 256
)

// tree is the set of files that a query selects.
type tree struct {
	root   entry
	depth  int // how many names the root's path has
	filter glob.Filter
	query  ports.FileQuery
	// tracked holds the hidden files that git tracks, and their folders.
	tracked func() map[string]bool
}

// entry is a file, or a folder if it has a listing.
type entry struct {
	path    string
	listing func() listing // reads the folder, once
	aside   bool           // a hidden file that is not shown, but named if it matches
}

func (s *searcher) open(query ports.FileQuery) (*tree, error) {
	filter, err := glob.ParseFilter(query.Glob)
	if err != nil {
		return nil, ports.Errorf(ports.CodeInvalidInput, "invalid glob: %w", err)
	}
	t := &tree{root: entry{path: query.Root}, filter: filter, query: query}
	t.tracked = sync.OnceValue(t.listTracked)
	info, err := os.Stat(query.Root)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("cannot search %s: %w", query.Root, fs.ErrNotExist)
	case err != nil:
		return nil, fmt.Errorf("cannot search: %w", err)
	case info.Mode().IsRegular():
		return t, nil
	case !info.IsDir():
		return nil, fmt.Errorf("cannot search %s: it is a pipe, socket or device, not a file or folder", query.Root)
	}
	resolved, err := filepath.EvalSymlinks(query.Root)
	if err != nil {
		return nil, fmt.Errorf("cannot search: %w", err)
	}
	rules := ignore.New(nil)
	if query.RespectGitignore {
		rules = ignore.New(&s.git)
	}
	root := descend(resolved, rules)
	root.path = query.Root
	t.depth, t.root = len(root.names), t.entryOf(root)
	return t, nil
}

func (t *tree) listTracked() map[string]bool {
	if t.query.Tracked == nil {
		return nil
	}
	tracked := map[string]bool{}
	for _, path := range t.query.Tracked() {
		for ; !tracked[path]; path = filepath.Dir(path) {
			tracked[path] = true
		}
	}
	return tracked
}

// descend gathers the rules of the folders above dir.
func descend(dir string, rules ignore.Rules) folder {
	parent := filepath.Dir(dir)
	if parent == dir {
		return folder{resolved: dir, rules: rules, named: true}
	}
	above := descend(parent, rules)
	rules = above.rules.Enter(parent, len(above.names), func(name string) bool {
		_, err := os.Lstat(filepath.Join(parent, name))
		return err == nil
	})
	names := append(above.names, filepath.Base(dir))
	if rules.Ignores(names, true) {
		rules = rules.Lifted()
	}
	return folder{resolved: dir, names: names, rules: rules, named: true}
}

func (t *tree) entryOf(f folder) entry {
	return entry{path: f.path, listing: sync.OnceValue(func() listing { return t.list(f) })}
}

// files yields the files in order, and counts what it passes over. Other
// goroutines read the folders that are coming up.
func (t *tree) files(ctx context.Context, skipped *ports.Skipped) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		ctx, cancel := context.WithCancel(ctx)
		ahead := make(chan entry, maxReadAhead)
		defer close(ahead)
		defer cancel()
		for range runtime.GOMAXPROCS(0) - 1 {
			go func() {
				for e := range ahead {
					if ctx.Err() == nil {
						e.listing()
					}
				}
			}()
		}
		for stack := []entry{t.root}; len(stack) > 0 && ctx.Err() == nil; {
			top := len(stack) - 1
			e := stack[top]
			stack = slices.Delete(stack, top, top+1)
			if e.listing == nil {
				switch withheld := t.query.Withhold != nil && t.query.Withhold(strings.TrimSuffix(e.path, separator)); {
				case withheld && e.aside:
					skipped.Hidden++
				case withheld:
					skipped.Withheld++
				case !yield(e):
					return
				}
				continue
			}
			l := e.listing()
			addSkipped(skipped, l.skipped)
			offer(ahead, l.entries)
			for _, child := range slices.Backward(l.entries) {
				stack = append(stack, child)
			}
		}
	}
}

// offer queues folders for reading ahead, as far as there is room.
func offer(ahead chan<- entry, entries []entry) {
	for _, e := range entries {
		if e.listing == nil {
			continue
		}
		select {
		case ahead <- e:
		default:
			return
		}
	}
}

// child joins a clean folder and a name, without the cost of cleaning again.
func child(dir, name string) string {
	return strings.TrimSuffix(dir, separator) + separator + name
}
