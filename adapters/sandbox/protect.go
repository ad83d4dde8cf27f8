package sandbox

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"icode/ports"
)

// sweepEvery is how soon a file that no placeholder can hold off is set aside.
const sweepEvery = 50 * time.Millisecond

// placeholder is what takes the place of a missing path, since only what exists can be mounted on.
type placeholder int

const (
	nothing placeholder = iota // Git would misread an empty file
	emptyFile
	emptyFolder
)

type protectedPath struct {
	path        string
	placeholder placeholder
}

// protection knows what must not change inside the writable places.
type protection struct {
	projects, folders, writable []string
	resolve                     func(string) (string, error)
}

// list looks afresh each time, since repositories, worktrees and submodules come and go.
func (p protection) list() (paths []protectedPath) {
	for _, folder := range p.folders {
		paths = append(paths, protectedPath{folder, emptyFolder})
	}
	for _, project := range p.projects {
		paths = append(paths, protectedPath{filepath.Join(project, ".chrys"), emptyFolder})
		repository := repositoryOf(project)
		if repository.root == "" {
			continue
		}
		entry := filepath.Join(repository.root, ".git")
		paths = append(paths, protectedPath{filepath.Join(repository.root, ".chrys"), emptyFolder})
		gitFolder := repository.common
		if gitFolder == "" { // not made writable, but it may lie in a place that is
			gitFolder = pointer(entry)
		}
		if entry != gitFolder {
			paths = append(paths, protectedPath{entry, nothing})
		}
		if gitFolder != "" {
			paths = append(paths, controls(gitFolder, 0)...)
		}
	}
	for _, link := range paths { // the link and what it leads to
		if target, err := p.resolve(link.path); err == nil && target != link.path {
			paths = append(paths, protectedPath{target, link.placeholder})
		}
	}
	// A place that the user made writable by name stays so.
	return slices.DeleteFunc(paths, func(entry protectedPath) bool {
		return !p.canWrite(entry.path) || slices.Contains(p.writable, entry.path)
	})
}

func (p protection) canWrite(path string) bool {
	return slices.ContainsFunc(p.writable, func(place string) bool { return ports.Within(place, path) })
}

func (p protection) canRename(dir string) bool {
	return dir != filepath.Dir(dir) && p.canWrite(filepath.Dir(dir))
}

func (p protection) protects(path string) bool {
	return slices.ContainsFunc(p.list(), func(entry protectedPath) bool {
		reopens := func(place string) bool { return ports.Within(entry.path, place) && ports.Within(place, path) }
		return ports.Within(entry.path, path) && !slices.ContainsFunc(p.writable, reopens)
	})
}

// mounts makes the placeholders and plans the mounts, each after those above it.
// A folder that is a mount point cannot be renamed, so those on the way to a
// protected path become one. Absent lists the paths that no mount can hold.
func (p protection) mounts() (mounts []mount, absent []string) {
	readOnly := map[string]bool{}
	for _, entry := range p.list() {
		entry.hold()
		if !exists(entry.path) {
			absent = append(absent, entry.path)
			continue
		}
		readOnly[entry.path] = true
		for _, place := range p.writable { // such as a worktree in icode's own folder
			if ports.Within(entry.path, place) && exists(place) {
				mounts = append(mounts, mount{Path: place})
			}
		}
	}
	for path := range readOnly {
		mounts = append(mounts, mount{Path: path, ReadOnly: true})
		for dir := filepath.Dir(path); p.canRename(dir); dir = filepath.Dir(dir) {
			if !p.isBelow(readOnly, dir) {
				mounts = append(mounts, mount{Path: dir})
			}
		}
	}
	slices.SortFunc(mounts, func(a, b mount) int { return strings.Compare(a.Path, b.Path) })
	return slices.Compact(mounts), absent
}

// isBelow reports whether a folder is read-only already, and so needs no mount to stay in place.
func (p protection) isBelow(readOnly map[string]bool, dir string) bool {
	for ; !slices.Contains(p.writable, dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if readOnly[dir] {
			return true
		}
	}
	return false
}

// hold makes the placeholder. Where that fails, a command could not create the path either.
func (entry protectedPath) hold() {
	switch entry.placeholder {
	case emptyFolder:
		_ = os.Mkdir(entry.path, 0o755)
	case emptyFile:
		if file, err := os.OpenFile(entry.path, os.O_CREATE|os.O_EXCL, 0o644); err == nil {
			_ = file.Close()
		}
	case nothing:
	}
}

// watched is a confined program, during which absent paths must stay absent.
type watched struct {
	ports.Process
	exited chan struct{}
}

func keepAbsent(process ports.Process, paths []string) ports.Process {
	sweep := func() {
		for _, path := range paths {
			if exists(path) {
				_ = os.Rename(path, path+".blocked-"+rand.Text()[:8]) // the next sweep tries again
			}
		}
	}
	until := func(end <-chan struct{}) {
		for ended := false; !ended; sweep() {
			select {
			case <-end:
				ended = true
			case <-time.After(sweepEvery):
			}
		}
	}
	w := watched{process, make(chan struct{})}
	go func() {
		until(process.Exited())
		close(w.exited)
		until(process.Gone())
	}()
	return w
}

func (w watched) Exited() <-chan struct{} { return w.exited }

func (w watched) Exit() ports.Exit {
	<-w.exited
	return w.Process.Exit()
}
