package approval

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"icode/ports"
)

const (
	maxDirs = 16
	// maxPathBytes is longer than any path that a system opens.
	maxPathBytes = 4096
)

// location is where a shell stands. It turns a command's words into paths, and judges those.
type location struct {
	*review
	dirs    []string // every folder that it may be in by now
	windows string   // the shell's name, if it is cmd or a PowerShell
}

// enter follows a change of folder. Unless it is sure to hold, the earlier folders stay possible.
func (l *location) enter(args []ports.Word, sure, repeats bool) {
	if len(args) != 1 || args[0].Unknown || strings.HasPrefix(args[0].Text, "-") || strings.HasPrefix(args[0].Text, "+") ||
		repeats || len(l.dirs) > maxDirs {
		l.files(args, naming)
		l.doubt("the folder that it changes to cannot be told")
		return
	}
	targets := l.spellings(args[0].Text)
	if sure {
		l.dirs = nil
	}
	for _, target := range targets {
		// A shell takes ".." by name first, and through links if that fails.
		l.dirs = appendNew(appendNew(l.dirs, filepath.Clean(target)), l.touch(target, naming))
	}
}

// spellings are the absolute paths that a word may name. They stay uncleaned,
// since ".." after a link is the parent of its target.
func (l *location) spellings(text string) (paths []string) {
	if l.windows != "" && ports.OnWindows { // to these shells, /c/dir is a folder of the current drive
		text = filepath.FromSlash(text)
	}
	for _, dir := range l.dirs {
		path := ports.NativePath(dir, text)
		if !filepath.IsAbs(path) {
			path = dir + string(filepath.Separator) + path
		}
		paths = appendNew(paths, path)
	}
	return paths
}

// expand fills in the home folder and wildcards, as the shell will.
func (l *location) expand(words ...ports.Word) (expanded []ports.Word) {
	for _, word := range words {
		if word.Home {
			word.Text = filepath.ToSlash(l.UserHome) + word.Text
		}
		var matches []string
		if word.Glob && !word.Unknown {
			matches = l.glob(word.Text)
			word.Unknown = l.budget < 0
		}
		if len(matches) == 0 || word.Unknown {
			expanded = append(expanded, word)
		}
		for _, match := range matches {
			expanded = append(expanded, ports.Word{Text: match})
		}
	}
	return expanded
}

func (l *location) glob(pattern string) []string {
	found := []string{""}
	for part := range strings.SplitAfterSeq(pattern, "/") {
		name := strings.TrimSuffix(part, "/")
		var next []string
		for _, prefix := range found {
			if !strings.ContainsAny(name, "*?") {
				next = append(next, prefix+part)
				continue
			}
			for _, entry := range l.entries(l.spellings(prefix + ".")...) {
				if l.globMatches(name, entry.Name()) {
					next = append(next, prefix+entry.Name()+part[len(name):])
				}
			}
		}
		found = next
	}
	return found
}

func (l *location) globMatches(pattern, name string) bool {
	if l.windows != "" {
		return wildcard(ports.FoldCase(pattern), ports.FoldCase(name))
	}
	return wildcard(pattern, name) && (pattern[0] == '.' || name[0] != '.')
}

// entries lists folders for as long as the budget lasts.
func (l *location) entries(dirs ...string) (all []fs.DirEntry) {
	for _, dir := range dirs {
		if l.budget >= 0 {
			entries, _ := l.Disk.ReadDir(dir) // what icode cannot list, the command cannot either
			l.budget -= len(entries) + 1
			all = append(all, entries...)
		}
	}
	return all
}

// files judges arguments as paths, with those inside them: -fFILE, --file=FILE, @FILE, REV:FILE.
func (l *location) files(args []ports.Word, how access) {
	for _, arg := range args {
		if arg.Text == "" || len(arg.Text) > maxPathBytes {
			continue
		}
		candidates := []string{arg.Text}
		for _, separators := range []string{"=@", "=@:"} { // the first keeps a drive's letter
			if parts := splitAt(arg.Text, separators); len(parts) > 0 {
				candidates = appendNew(candidates, parts[len(parts)-1])
			}
		}
		for i := 2; isOption(arg.Text) && i < min(len(arg.Text), 8) && isLetter(arg.Text[i-1]); i++ {
			candidates = append(candidates, arg.Text[i:])
		}
		for _, candidate := range candidates {
			for _, path := range l.spellings(candidate) {
				l.touch(path, how)
			}
		}
	}
}

// sweep says which files a command reads below the folders that it is given.
type sweep struct {
	hidden, links                 bool
	include, exclude, excludeDirs []string // patterns of names
}

func (how sweep) leavesOut(name string, isFile bool) bool {
	matches := func(pattern string) bool { return wildcard(pattern, name) }
	if !isFile {
		return slices.ContainsFunc(how.excludeDirs, matches)
	}
	return slices.ContainsFunc(how.exclude, matches) || (len(how.include) > 0 && !slices.ContainsFunc(how.include, matches))
}

// folders judges the files below the arguments that are folders.
func (l *location) folders(args []ports.Word, how sweep) {
	for _, arg := range args {
		for _, path := range l.spellings(arg.Text) {
			l.descend(l.resolve(path), how)
		}
	}
	if l.budget < 0 {
		l.doubt("it reads more files than can be checked for secrets")
	}
}

func (l *location) descend(dir string, how sweep) {
	for _, entry := range l.entries(dir) {
		name := entry.Name()
		path := filepath.Join(dir, name)
		switch {
		case l.denied != "":
			return
		case name[0] == '.' && !how.hidden:
		case entry.Type()&fs.ModeSymlink != 0:
			if how.links {
				l.descend(l.touch(path, reading), how)
			}
		case how.leavesOut(name, entry.Type().IsRegular()):
		case name == ".git" && entry.IsDir():
			l.gitSettings(filepath.Join(path, "config"), how)
		case entry.IsDir() && name != "node_modules": // too common to ask about, and too large
			l.descend(path, how)
		case l.denyRule(path) != "" || l.holdsSecrets(path):
			l.touch(path, reading)
		}
	}
}

// gitSettings judges a repository's config by its content, since nearly every search passes one.
func (l *location) gitSettings(path string, how sweep) {
	const credential = `(?im)://[^/\s]*(:[^/\s]*|[^/\s]{20})@|^\s*[\w-]*(header|token|pass|secret|apikey)[\w-]*\s*=`
	if !how.leavesOut("config", true) && (l.denyRule(path) != "" || l.mayMatch(path, credential)) {
		l.touch(path, reading)
	}
}
