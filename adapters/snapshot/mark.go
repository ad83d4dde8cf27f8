package snapshot

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"icode/ports"
)

// listName holds the roots on its first line, and then "version path\0" for each file.
const listName = "files"

func (w *watcher) Mark(ctx context.Context) ([]ports.Difference, error) {
	w.open()
	own := w.disk.store(w.sessionID)
	path := filepath.Join(own.dir, listName)
	head := strconv.Quote(strings.Join(w.options.Roots, "\x00")) + "\n"
	if whole, err := w.writeList(ctx, path+".new", head); err != nil || !whole {
		return nil, err
	}
	var differences []ports.Difference
	saved, _ := os.ReadFile(path) // without one there is nothing to tell
	if bytes.HasPrefix(saved, []byte(head)) {
		list, err := os.ReadFile(path + ".new")
		if err != nil {
			return nil, own.explain(err)
		}
		if !bytes.Equal(saved, list) {
			differences = w.unignored(compare(unmatched(saved[len(head):], list[len(head):])))
		}
	}
	return differences, own.explain(os.Rename(path+".new", path))
}

// writeList reports false if a tree is too large to be listed.
func (w *watcher) writeList(ctx context.Context, path, head string) (whole bool, err error) {
	dir := filepath.Dir(path)
	_ = os.MkdirAll(dir, privateDir) // if this fails, so does the next
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, privateFile)
	if err != nil {
		return false, explain(dir, err)
	}
	out := bufio.NewWriterSize(file, writeBuffer)
	_, _ = out.WriteString(head) // Flush reports it
	whole = true
	err = w.each(ctx, func(t *tree) error {
		err := t.settle(ctx)
		whole = whole && t.failure == nil
		for _, folder := range w.folders {
			if n := t.index.find(folder); n != nil {
				listFiles(out, folder, n)
			}
		}
		return err
	})
	return whole, cmp.Or(err, explain(dir, errors.Join(out.Flush(), file.Close())))
}

func listFiles(out *bufio.Writer, path string, folder *node) {
	var line []byte
	folder.visitBelow(path, func(dir string, n *node) {
		if n.stamp.hasContent() && !n.skipped {
			line = strconv.AppendUint(append(n.stamp.appendVersion(line[:0]), '@'), uint64(n.stamp.mode), 36)
			line = append(append(line, ' '), strings.TrimSuffix(dir, separator)...)
			line = append(append(append(line, separator...), n.name...), 0)
			_, _ = out.Write(line) // Flush reports it
		}
	})
}

// unignored drops what git ignores, which would drown a notice.
func (w *watcher) unignored(differences []ports.Difference) []ports.Difference {
	rules := map[string]ports.IgnoreRules{} // nil inside an ignored folder
	for _, folder := range w.folders {
		rules[folder] = w.disk.Ignore(folder)
	}
	var inside func(dir string) ports.IgnoreRules
	inside = func(dir string) ports.IgnoreRules {
		if known, ok := rules[dir]; ok || filepath.Dir(dir) == dir {
			return known
		}
		rules[dir] = nil
		if above := inside(filepath.Dir(dir)); above != nil && !above.Ignores(filepath.Base(dir), true) {
			rules[dir] = above.Enter(filepath.Base(dir))
		}
		return rules[dir]
	}
	return slices.DeleteFunc(differences, func(d ports.Difference) bool {
		here := inside(filepath.Dir(d.Path))
		return here == nil || here.Ignores(filepath.Base(d.Path), false)
	})
}

// unmatched gives the versions, by path, of what two lists do not plainly share. It goes through
// them side by side, as they are nearly in order; a line that it fails to pair is in both results.
func unmatched(before, after []byte) (was, now map[string]string) {
	was, now = map[string]string{}, map[string]string{}
	for len(before) > 0 || len(after) > 0 {
		oldLine, oldRest, _ := bytes.Cut(before, []byte{0})
		newLine, newRest, _ := bytes.Cut(after, []byte{0})
		oldVersion, oldPath, _ := bytes.Cut(oldLine, []byte(" "))
		newVersion, newPath, _ := bytes.Cut(newLine, []byte(" "))
		switch {
		case bytes.Equal(oldLine, newLine):
			before, after = oldRest, newRest
		case len(after) == 0 || len(before) > 0 && bytes.Compare(oldPath, newPath) <= 0:
			was[string(oldPath)], before = string(oldVersion), oldRest
		default:
			now[string(newPath)], after = string(newVersion), newRest
		}
	}
	return was, now
}

func compare(before, after map[string]string) (differences []ports.Difference) {
	for path, version := range after {
		if earlier, found := before[path]; !found {
			differences = append(differences, ports.Difference{Path: path, Operation: ports.OpCreate})
		} else if earlier != version {
			differences = append(differences, ports.Difference{Path: path, Operation: ports.OpModify})
		}
	}
	for path := range before {
		// A file that has only come to be left out is still there.
		if _, found := after[path]; !found && !stampOf(path).exists {
			differences = append(differences, ports.Difference{Path: path, Operation: ports.OpDelete})
		}
	}
	slices.SortFunc(differences, func(a, b ports.Difference) int { return strings.Compare(a.Path, b.Path) })
	return differences
}
