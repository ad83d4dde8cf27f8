package approval

import (
	"path/filepath"
	"slices"
	"strings"

	"icode/ports"
)

// places are the folders that paths are judged against, with links resolved.
type places struct {
	project        string
	inRepository   bool
	extras         []string // the workspace's other folders
	home, userHome string
	denials        []pathRule
	stores         []store // where icode keeps copies of files, secret and denied ones too
	originals      func(path string) []string
}

// pathRule is a deny rule, as the names from the root of the disk.
type pathRule struct {
	written string
	names   []string
}

func (p Policy) locate() places {
	at := places{project: p.resolve(p.Dir), home: p.resolve(p.Home), userHome: p.resolve(p.UserHome)}
	if root := p.repositoryOf(at.project); root != "" {
		at.project, at.inRepository = root, true
	}
	for _, dir := range p.ExtraDirs {
		at.extras = append(at.extras, p.resolve(dir))
	}
	at.originals = p.originals(at.home)
	for _, rule := range p.DenyPaths {
		for _, pattern := range p.anchor(strings.TrimRight(filepath.ToSlash(strings.TrimSpace(rule)), "/"), at) {
			at.denials = append(at.denials, pathRule{rule, names(pattern)}, pathRule{rule, names(p.resolve(pattern))})
			for _, original := range at.originals(p.resolve(pattern)) {
				at.denials = append(at.denials, pathRule{rule, names(original)})
			}
		}
	}
	at.stores = p.stores()
	return at
}

// repositoryOf is the root of the Git repository that holds a folder, or "". One
// that keeps the user's dotfiles does not make the whole home a project.
func (p Policy) repositoryOf(dir string) string {
	root := ports.RepositoryRoot(dir, p.exists)
	if root == filepath.Dir(root) || p.UserHome != "" && ports.Within(root, p.resolve(p.UserHome)) {
		return ""
	}
	return root
}

// folderOf is the project or the other folder of the workspace that holds a path, or "".
func (at places) folderOf(path string) string {
	for _, folder := range append([]string{at.project}, at.extras...) {
		if ports.Within(folder, path) {
			return folder
		}
	}
	return ""
}

// anchor gives the absolute patterns that a deny rule stands for.
func (p Policy) anchor(rule string, at places) (patterns []string) {
	switch {
	case rule == "":
		return nil
	case rule == "~" || strings.HasPrefix(rule, "~/"):
		return []string{filepath.Join(p.UserHome, rule[1:])}
	case filepath.IsAbs(ports.NativePath(p.Dir, rule)):
		return []string{ports.NativePath(p.Dir, rule)}
	case !strings.Contains(rule, "/") || strings.HasPrefix(rule, "**/"):
		// The second is for a link of that name, whose target is denied with it.
		return []string{"/**/" + rule, filepath.Join(at.project, rule)}
	}
	for _, folder := range append([]string{at.project, p.Dir}, at.extras...) {
		patterns = append(patterns, filepath.Join(folder, rule))
	}
	return patterns
}

func (p Policy) resolve(path string) string {
	if real, err := p.Disk.Resolve(path); err == nil {
		return real
	}
	return filepath.Clean(path)
}

func (p Policy) exists(path string) bool {
	_, err := p.Disk.Stat(path)
	return err == nil
}

// names splits a path, in lower case since many disks ignore case. A stream, as in .env:x, counts as its file.
func names(path string) []string {
	parts := strings.Split(ports.FoldCase(filepath.ToSlash(path)), "/")
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	for i := 1; ports.OnWindows && i < len(parts); i++ {
		parts[i], _, _ = strings.Cut(parts[i], ":")
	}
	return parts
}

// name is a path as a reason shows it.
func (at places) name(path string) string {
	return brief(filepath.ToSlash(ports.RelPath(at.project, path)))
}

// denyRule returns the rule that denies a path or a folder above it, if one does.
func (at places) denyRule(path string) string {
	if len(at.denials) == 0 {
		return ""
	}
	parts := names(path)
	if rule := at.ruleFor(parts); rule != "" {
		return rule
	}
	if originals := at.originals(path); len(originals) > 0 {
		if rule := at.ruleFor(names(originals[len(originals)-1])); rule != "" {
			return rule
		}
	}
	if at.isStored(parts) { // no name in there tells which copy is that of a denied file
		return string(ports.DenyPaths)
	}
	return ""
}

func (at places) ruleFor(parts []string) string {
	for _, rule := range at.denials {
		if leadsTo(rule.names, parts) {
			return rule.written
		}
	}
	return ""
}

// leadsTo reports whether a pattern matches the first names of a path.
func leadsTo(pattern, path []string) bool {
	switch {
	case len(pattern) == 0:
		return true
	case pattern[0] == "**":
		return leadsTo(pattern[1:], path) || (len(path) > 0 && leadsTo(pattern, path[1:]))
	}
	return len(path) > 0 && wildcard(pattern[0], path[0]) && leadsTo(pattern[1:], path[1:])
}

// access is how far a path is used.
type access int

const (
	naming access = iota // its content is left alone
	reading
	writing
)

// touch judges a path both as spelled and as resolved, and returns the latter.
func (r *review) touch(path string, how access) (real string) {
	real = r.resolve(path)
	for _, spelling := range slices.Compact([]string{filepath.Clean(path), real}) {
		if how == writing {
			r.written = append(r.written, spelling)
		}
		if how == writing && r.inMemory(spelling) {
			r.flagMemory()
		}
		switch rule := r.denyRule(spelling); {
		case rule != "":
			r.deny("the user's rule %q denies %s", rule, r.name(spelling))
		case how >= reading && r.holdsSecrets(spelling):
			r.flag("%s may hold secrets", r.name(spelling))
		case how == writing && r.runsLater(spelling):
			r.flag("a change to %s could later run unasked", r.name(spelling))
		case r.Levels.Outside && r.folderOf(real) == "":
			r.flag("%s is outside the project, which the agent's profile asks about", r.name(real))
		}
	}
	return real
}
