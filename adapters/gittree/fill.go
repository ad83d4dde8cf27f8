package gittree

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"icode/domain/rollback"
	"icode/domain/worktree"
	"icode/ports"
)

// configures reports whether a path belongs to the set-up of coding agents. People keep their own out
// of git, and it is copied all the same: without it a worktree would lack the project's guards.
func configures(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		instructs := strings.HasPrefix(part, "AGENTS.") || strings.HasPrefix(part, "CLAUDE.")
		return instructs && path.Ext(part) == ".md" ||
			slices.Contains([]string{".chrys", ".agents", ".kiki", ".claude", ".mcp.json", ".worktreeinclude"}, part)
	})
}

func (c checkout) Fill(ctx context.Context, include []string) (record ports.WorktreeRecord, err error) {
	if err := c.register(ctx); err != nil {
		return record, err
	}
	committed, staged, err := c.git().committed(ctx, c.tree.Commit)
	if err != nil {
		return record, err
	}
	entries, err := c.wanted(ctx, include)
	if err != nil {
		return record, err
	}
	copies := make([]ports.BaseFile, len(entries))
	err = inParallel(ctx, len(entries), func(i int) (err error) {
		e := entries[i]
		copies[i], err = c.copy(e, committed[e.name])
		untracked := committed[e.name] == "" && staged[e.name] == ""
		if errors.Is(err, fs.ErrNotExist) || untracked && errors.Is(err, fs.ErrPermission) {
			copies[i], err = ports.BaseFile{}, nil // it has gone since, or is another user's
		}
		return err
	})
	record = ports.WorktreeRecord{Base: map[string]ports.BaseFile{}, Ignored: map[string]string{}, Staged: staged}
	for i, e := range entries {
		switch {
		case copies[i].Kind == ports.FileAbsent:
		case e.ignored:
			record.Ignored[e.name] = version(filepath.Join(c.tree.Dir, e.name))
		default:
			record.Base[e.name] = copies[i]
		}
	}
	return record, err
}

// register has git make an empty worktree on a new branch, and gives it a copy of the origin's index.
func (c checkout) register(ctx context.Context) error {
	unlock, err := c.Lock(ctx) // git fails on a worktree that another git is just making
	if err != nil {
		return err
	}
	_, err = c.origin().run(ctx, "worktree", "add", "--no-checkout", "-b", c.tree.Branch, c.tree.Dir, c.tree.Commit)
	if unlock(); err != nil {
		return err
	}
	from, errFrom := c.origin().path(ctx, "index")
	to, errTo := c.git().path(ctx, "index")
	beside, errBeside := os.ReadDir(filepath.Dir(from))
	err = errors.Join(errFrom, errTo, errBeside)
	for _, file := range beside {
		if name := file.Name(); err == nil && (name == "index" || strings.HasPrefix(name, "sharedindex.")) {
			_, err = copyFile(filepath.Join(filepath.Dir(from), name), filepath.Join(filepath.Dir(to), name), "")
		}
	}
	return err
}

// wanted lists what is to be copied.
func (c checkout) wanted(ctx context.Context, include []string) ([]entry, error) {
	origin, home := c.tree.Origin, c.home()
	w := walker{top: origin, lenient: true, enters: func(folder entry, _ bool) bool {
		dir := filepath.Join(origin, folder.name)
		pointer, err := os.Lstat(filepath.Join(dir, ".git"))
		anotherWorktree := err == nil && !pointer.IsDir()
		return dir != home && !anotherWorktree && (!folder.ignored || configures(folder.name))
	}}
	tracked, err := c.origin().list(ctx, "ls-files", "--recurse-submodules", "-z")
	if err != nil {
		return nil, err
	}
	for _, name := range tracked {
		w.know(name)
	}
	if err := w.walk(ctx, entry{}, c.Ignore(origin)); err != nil {
		return nil, fmt.Errorf("the checkout cannot be read: %w", err)
	}
	entries := slices.DeleteFunc(w.found, func(e entry) bool { return e.isGit() || e.ignored && !configures(e.name) })
	if len(include) == 0 {
		return entries, nil
	}
	return c.withIncluded(ctx, entries, include)
}

func (c checkout) withIncluded(ctx context.Context, entries []entry, include []string) ([]entry, error) {
	args := []string{"ls-files", "--others", "--ignored", "-z"}
	for _, pattern := range include {
		args = append(args, "--exclude="+pattern)
	}
	names, err := c.origin().list(ctx, args...)
	listed, home := map[string]bool{}, c.home()
	for _, e := range entries {
		listed[e.name] = true
	}
	for _, name := range names {
		file := filepath.Join(c.tree.Origin, name)
		info, err := os.Lstat(file)
		ours := ports.Within(home, file) && !ports.Within(home, c.tree.Origin)
		if err == nil && !info.IsDir() && !listed[name] && !ours {
			entries = append(entries, entry{name: name, kind: info.Mode().Type(), ignored: true})
		}
	}
	return entries, err
}

// copy gives the zero value for a folder, and for a pipe or a socket, which it leaves out.
func (c checkout) copy(e entry, object string) (ports.BaseFile, error) {
	from, to := filepath.Join(c.tree.Origin, e.name), filepath.Join(c.tree.Dir, e.name)
	if e.kind.IsDir() {
		return ports.BaseFile{}, os.MkdirAll(to, 0o777)
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return ports.BaseFile{}, err
	}
	if !e.kind.IsRegular() {
		link, err := readState(from, e.kind)
		if err == nil && link.Kind == ports.FileLink {
			err = os.Symlink(link.Content, to)
		}
		return ports.BaseFile{FileState: link}, err
	}
	file, err := copyFile(from, to, object)
	if err != nil || e.ignored || file.Object != "" {
		return file, err
	}
	return file, c.keepText(to)
}

// keepText keeps what a merge or a diff will need, and git does not have.
func (c checkout) keepText(path string) error {
	if info, err := os.Stat(path); err != nil || info.Size() > worktree.MaxTextBytes {
		return err
	}
	content, err := os.ReadFile(path)
	if err == nil && !rollback.IsBinary(content) {
		_, err = c.store(c.tree).Keep(content)
	}
	return err
}

// copyFile keeps the mode and the time. The result names the given git object if that has the same bytes.
func copyFile(from, to, object string) (file ports.BaseFile, err error) {
	source, err := os.Open(from)
	if err != nil {
		return file, err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return file, err
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return file, err
	}
	inGit := worktree.ObjectHash(object, info.Size())
	digest, err := digestOf(io.TeeReader(source, io.MultiWriter(target, inGit)))
	mode := info.Mode().Perm()
	if err := errors.Join(err, target.Chmod(mode), target.Close()); err != nil {
		return file, err
	}
	file.FileState = ports.FileState{Kind: ports.FileRegular, Mode: mode, Content: digest}
	if fmt.Sprintf("%x", inGit.Sum(nil)) == object {
		file.Object = object
	}
	return file, os.Chtimes(to, info.ModTime(), info.ModTime())
}
