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
	// nested lists the checkouts inside the projects. It is nil if there is no project.
	nested func() []string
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
		paths = append(paths, protectedPath{filepath.Join(repository.root, ".chrys"), emptyFolder})
		paths = append(paths, repository.controls()...)
	}
	if p.nested != nil {
		for _, root := range p.nested() {
			if repository := repositoryOf(root); repository.root == root {
				paths = append(paths, repository.controls()...)
			}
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

// mounts plans the mounts, each after those above it.
// A folder that is a mount point cannot be renamed, so those on the way to a
// protected path become one. Absent lists the paths that no mount can hold.
func (p protection) mounts(paths []protectedPath) (mounts []mount, absent []string) {
	readOnly := map[string]bool{}
	for _, entry := range paths {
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

// hold makes the placeholders. Where that fails, a command could not create the path either.
func hold(paths []protectedPath) (release func()) {
	var releases []func()
	for _, entry := range paths {
		switch entry.placeholder {
		case emptyFolder:
			releases = append(releases, holdFolder(entry.path))
		case emptyFile:
			if file, err := os.OpenFile(entry.path, os.O_CREATE|os.O_EXCL, 0o644); err == nil {
				_ = file.Close()
			}
		case nothing:
		}
	}
	return func() {
		for _, release := range releases {
			release()
		}
	}
}

// watched is a confined program, during which absent paths must stay absent.
type watched struct {
	ports.Process
	exited, gone chan struct{}
}

// keepAbsent calls release once the program is gone.
func keepAbsent(process ports.Process, paths []string, release func()) ports.Process {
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
	w := watched{process, make(chan struct{}), make(chan struct{})}
	go func() {
		until(process.Exited())
		close(w.exited)
		until(process.Gone())
		release()
		close(w.gone)
	}()
	return w
}

func (w watched) Exited() <-chan struct{} { return w.exited }

func (w watched) Gone() <-chan struct{} { return w.gone }

func (w watched) Stop() {
	w.Process.Stop()
	<-w.gone
}

func (w watched) Exit() ports.Exit {
	<-w.exited
	return w.Process.Exit()
}
