package trust

import (
	"path/filepath"
	"strings"

	"icode/domain/project"
	rules "icode/domain/trust"
	"icode/ports"
)

// content is one thing of a project's that needs trust.
type content struct {
	part   rules.Part
	folder string // one of the project's Folders
	place  string // a slash path below it
}

func (c content) path() string { return filepath.Join(c.folder, c.place) }

type standing int

const (
	untrusted standing = iota
	changed            // trusted once, but it starts programs and is no longer the same
	trusted
)

// Allows reports whether a file or folder of a project may be loaded. If it is
// there and may not, the notices say why. Own is the user's settings.
func (s Store) Allows(
	p project.Project, name ports.ProjectPart, path string, own ports.Settings,
) (allowed bool, notices []ports.Warning) {
	part, folder := rules.Describe(name), p.FolderOf(path)
	relative, _ := filepath.Rel(folder, path) // one that is elsewhere has no place
	if rules.TurnedOff(filepath.ToSlash(relative), own) || !s.offered(folder, path) {
		return false, nil
	}
	if own.Bool(part.Setting) {
		return true, nil
	}
	all, err := s.read()
	if err != nil {
		notices = append(notices, ports.Warnf("invalid_file", "No directory is trusted: %v", err))
	}
	switch s.standing(p, content{part, folder, part.PlaceOf(filepath.ToSlash(relative))}, all) {
	case untrusted:
		return false, append(notices, part.Untrusted(path))
	case changed:
		return false, append(notices, part.Changed(path))
	default:
		return true, nil
	}
}

// Withheld lists what a project holds and may not load, with the notices that say so.
func (s Store) Withheld(p project.Project, own ports.Settings) (paths []string, notices []ports.Warning) {
	for _, found := range s.contents(p) {
		if allowed, why := s.Allows(p, found.part.Name, found.path(), own); !allowed && len(why) > 0 {
			paths, notices = append(paths, found.path()), append(notices, why...)
		}
	}
	return paths, notices
}

// Granted reports whether the user has trusted one of a project's folders.
func (s Store) Granted(p project.Project, folder string) bool {
	all, _ := s.read() // a damaged file trusts nothing, and Allows says so
	return s.standing(p, content{folder: folder}, all) == trusted
}

func (s Store) standing(p project.Project, c content, all grants) standing {
	whole, ofProject := all[p.ID]
	alone, ofFolder := all[s.Files.Real(c.folder)]
	switch {
	case !ofProject && !ofFolder:
		return untrusted
	case !c.part.Pinned:
		return trusted
	case c.place == "":
		return changed
	}
	now, _ := digest(s.Files.Files, c.path()) // no digest covers nothing
	if alone.Covers(c.place, now) ||
		whole.Covers(s.nameBelow(p.Checkout, c), now) ||
		whole.Covers(s.digestKey(p, c), now) {
		return trusted
	}
	return changed
}

// digestKey is absolute for a linked worktree, whose branch may have other hooks than the main checkout.
func (s Store) digestKey(p project.Project, c content) string {
	if p.Checkout == p.ID {
		return s.nameBelow(p.Checkout, c)
	}
	return filepath.Join(s.Files.Real(c.folder), c.place)
}

func (s Store) nameBelow(top string, c content) string {
	folder, _ := filepath.Rel(s.Files.Real(top), s.Files.Real(c.folder)) // both are absolute
	return filepath.ToSlash(filepath.Join(folder, c.place))
}

// contents lists what a project holds now that needs trust.
func (s Store) contents(p project.Project) (found []content) {
	for _, folder := range p.Folders {
		for _, part := range rules.Parts() {
			for _, place := range part.Places {
				if c := (content{part, folder, place}); s.offered(folder, c.path()) {
					found = append(found, c)
				}
			}
		}
	}
	return found
}

// offered reports whether there is something at a path of a folder, and it is not the user's own.
func (s Store) offered(folder, path string) bool {
	info, err := s.Files.Files.Stat(path)
	if err != nil || (info.Mode().IsRegular() && info.Size() == 0) {
		return false
	}
	if info.IsDir() {
		if entries, err := s.Files.Files.ReadDir(path); err == nil && len(entries) == 0 {
			return false
		}
	}
	rest, _ := filepath.Rel(folder, path)
	if top, below, _ := strings.Cut(filepath.ToSlash(rest), "/"); top == ".chrys" {
		return s.Files.Real(path) != s.Files.Real(filepath.Join(s.Home, below))
	} else if top == ".agents" || top == ".kiki" || top == ".claude" {
		return folder != s.UserHome
	}
	return true
}
