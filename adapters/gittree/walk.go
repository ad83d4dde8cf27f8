package gittree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"icode/domain/rollback"
	"icode/ports"
)

// workers is how many files are copied or read at a time.
const workers = 4

// entry is something in a checkout.
type entry struct {
	name string // a slash path from the top
	kind fs.FileMode
	// ignored is set if git ignores it, or it lies in a folder that is plainly rebuilt.
	ignored bool
}

func (e entry) isGit() bool { return strings.EqualFold(path.Base(e.name), ".git") }

// walker lists a checkout as git sees it, with the files of its submodules.
type walker struct {
	top string
	// known holds the names that count whatever the rules say, and the folders above them.
	known map[string]bool
	// enters says whether a folder that holds nothing known is listed too.
	enters func(folder entry, rebuilt bool) bool
	// lenient passes over folders that cannot be read, unless they hold something known.
	lenient bool
	found   []entry
}

func (w *walker) know(name string) {
	if w.known == nil {
		w.known = map[string]bool{}
	}
	for ; name != "." && !w.known[name]; name = path.Dir(name) {
		w.known[name] = true
	}
}

// walk lists each folder ahead of what it holds, and enters no .git.
func (w *walker) walk(ctx context.Context, folder entry, rules ports.IgnoreRules) error {
	children, err := os.ReadDir(filepath.Join(w.top, folder.name))
	if w.lenient && errors.Is(err, fs.ErrPermission) && !w.known[folder.name] {
		return nil
	}
	if err != nil || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	for _, child := range children {
		e := entry{name: path.Join(folder.name, child.Name()), kind: child.Type()}
		e.ignored = folder.ignored || rules.Ignores(child.Name(), child.IsDir())
		if !child.IsDir() || e.isGit() {
			e.ignored = e.isGit() || e.ignored && !w.known[e.name]
			if e.name != ".git" {
				w.found = append(w.found, e)
			}
			continue
		}
		if !w.known[e.name] {
			rebuilt := rollback.Rebuilt(child.Name(), func() bool { return e.ignored })
			if e.ignored = e.ignored || rebuilt; !w.enters(e, rebuilt) {
				continue
			}
		}
		w.found = append(w.found, e)
		if err := w.walk(ctx, e, rules.Enter(child.Name())); err != nil {
			return err
		}
	}
	return nil
}

// inParallel calls work for each index below a count, until one fails.
func inParallel(ctx context.Context, count int, work func(i int) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var next atomic.Int64
	var running sync.WaitGroup
	for range workers {
		running.Go(func() {
			for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if err := work(i); err != nil {
					stop(err)
				}
			}
		})
	}
	running.Wait()
	return context.Cause(ctx)
}

// version tells whether an ignored file has changed, without reading it.
func version(path string) string {
	info, err := os.Lstat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%d@%d", info.Size(), info.ModTime().UnixNano())
}
