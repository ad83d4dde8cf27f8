package skills

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"icode/app/crash"
	"icode/domain/skills"
	"icode/ports"
)

const (
	// maxDepth is how many levels of folders below a root are searched.
	maxDepth   = 2
	maxFolders = 10000
	// settling is the coarsest tick of a file system's clock. A file younger than
	// this can change again and keep its time, so it is read on every scan.
	settling = 2 * time.Second
)

// A folder is one that may be a skill: where it really is, and the name that led there.
type folder struct{ dir, name string }

// A finding is what a folder turned out to be: a skill, a fault, or a way to more folders.
type finding struct {
	path     string // of the skill or the fault
	skill    skills.Skill
	fault    error
	warnings []ports.Warning
	below    []folder
	// stamp is the state of the file that a skill was read from, if that had settled.
	stamp fs.FileInfo
}

type scan struct {
	*Library
	seen     map[string]bool // the real paths of roots and findings
	next     map[folder]*finding
	loose    bool // of the root that is being searched
	found    []skills.Skill
	skipped  []ports.SkippedFile
	warnings []ports.Warning
}

// addRoot goes down level by level, so that a folder counts at its least depth.
func (s *scan) addRoot(ctx context.Context, root Root) {
	dir, ok := s.enter(root)
	if !ok {
		return
	}
	s.loose = root.Loose
	level, visited := []folder{{dir, filepath.Base(root.Dir)}}, map[string]bool{dir: true}
	for depth := 0; depth <= maxDepth && ctx.Err() == nil; depth++ {
		var below []folder
		s.found = slices.Grow(s.found, len(level))
		for i, found := range s.examineAll(ctx, level) {
			s.add(level[i], found, root)
			for _, f := range found.below {
				if depth < maxDepth && !visited[f.dir] {
					visited[f.dir] = true
					below = append(below, f)
				}
			}
		}
		if excess := len(visited) - maxFolders; excess > 0 && len(below) > 0 {
			s.skip(root.Dir, ports.Node{File: root.Dir}.Errorf("only %d of its folders are searched; name a folder nearer the skills", maxFolders))
			below = below[:max(len(below)-excess, 0)]
		}
		level = below
	}
	if root.Flat { // last, so that a folder of the same name wins
		s.addFlat(ctx, root, dir)
	}
}

// enter returns a root's real path, if it is to be searched.
func (s *scan) enter(root Root) (string, bool) {
	if _, err := s.Files.Stat(root.Dir); err != nil {
		if root.Source == skills.SourceCustom {
			s.skip(root.Dir, unreadable(root.Dir, err))
		}
		return "", false
	}
	dir, err := s.Files.Resolve(root.Dir)
	if err != nil || s.seen[dir] {
		return "", false
	}
	s.seen[dir] = true
	if root.Source == skills.SourceProject && !s.Trusts(ports.PartSkills, root.Dir) {
		if entries, _ := s.Files.ReadDir(dir); len(entries) > 0 {
			s.skipped = append(s.skipped, ports.SkippedFile{Path: root.Dir, Reason: "the project is not trusted; run `icode trust`"})
		}
		return "", false
	}
	return dir, true
}

func (s *scan) add(f folder, found *finding, root Root) {
	if found.stamp != nil {
		s.next[f] = found
	}
	if found.path == "" || (s.seen[found.path] && found.path != f.dir) {
		return
	}
	s.seen[found.path] = true
	if found.fault != nil {
		s.skip(found.path, found.fault)
		return
	}
	skill := found.skill
	skill.Source, skill.Plugin = root.Source, root.Plugin
	s.found, s.warnings = append(s.found, skill), append(s.warnings, found.warnings...)
}

func (s *scan) examineAll(ctx context.Context, folders []folder) []*finding {
	findings := make([]*finding, len(folders))
	var taken atomic.Int64
	work := func() {
		var buffer bytes.Buffer
		for i := int(taken.Add(1)) - 1; i < len(folders); i = int(taken.Add(1)) - 1 {
			findings[i] = s.examine(ctx, folders[i], &buffer)
		}
	}
	var workers crash.Group
	for range min(runtime.GOMAXPROCS(0)-1, len(folders)/32) {
		workers.Go(work)
	}
	work()
	workers.Wait()
	return findings
}

func (s *scan) examine(ctx context.Context, f folder, buffer *bytes.Buffer) *finding {
	path := f.dir + string(filepath.Separator) + skills.FileName
	info, err := s.Files.Lstat(path)
	if err != nil {
		return s.list(f)
	}
	if old := s.cache[f]; old != nil && sameState(old.stamp, info) {
		return old
	}
	document, err := s.parse(ctx, path, info, buffer)
	found := &finding{path: path, fault: err, warnings: document.Warnings}
	if err == nil && s.loose {
		found.skill, found.fault = looseSkill(document, f.name)
	} else if err == nil {
		found.skill, found.fault = skills.FromFrontmatter(document.Fields, f.name, filepath.Base(f.dir))
	}
	if found.fault == nil && s.Clock != nil && s.Clock.Now().Sub(info.ModTime()).Abs() > settling {
		found.stamp = info
	}
	return found
}

func sameState(a, b fs.FileInfo) bool {
	return a.Size() == b.Size() && a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime())
}

// list looks into a folder that is not a skill.
func (s *scan) list(f folder) *finding {
	entries, err := s.Files.ReadDir(f.dir)
	if err != nil {
		return &finding{path: f.dir, fault: unreadable(f.dir, err)}
	}
	found := &finding{}
	for _, entry := range entries {
		path := f.dir + string(filepath.Separator) + entry.Name()
		switch {
		case strings.EqualFold(entry.Name(), skills.FileName):
			return &finding{path: path, fault: ports.Node{File: path}.Errorf("the name is in the wrong letter case; rename the file to %s", skills.FileName)}
		case entry.Name() == ".git":
		case entry.IsDir():
			found.below = append(found.below, folder{path, entry.Name()})
		case isLink(entry.Type()):
			// A link to nothing is kept, and so reported when it is listed in its turn.
			if target, err := s.Files.Resolve(path); err == nil && !s.isFile(target) {
				found.below = append(found.below, folder{target, entry.Name()})
			}
		}
	}
	return found
}

func (s *scan) isFile(path string) bool {
	info, err := s.Files.Stat(path)
	return err == nil && !info.IsDir()
}

// isLink counts Windows junctions too, which Go calls irregular.
func isLink(mode fs.FileMode) bool { return mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 }

func unreadable(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return ports.Node{File: path}.Errorf("cannot be read (%v); check the path and its permissions", err)
}
