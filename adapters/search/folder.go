package search

import (
	"io/fs"
	"os"
	"slices"
	"strings"

	"icode/adapters/search/ignore"
	"icode/ports"
)

// folder is a folder that is yet to be read.
type folder struct {
	path     string       // below the root as the query spelled it
	resolved string       // without links, as git sees it
	names    []string     // of resolved
	rules    ignore.Rules // those of its parent
	named    bool         // the query spells it out
	hidden   bool         // it is hidden or lies in a hidden folder, which the query does not name
	ignored  bool         // it is entered only for the tracked files in it
}

// listing is what a folder adds to a search.
type listing struct {
	entries []entry // by name
	skipped ports.Skipped
}

func (t *tree) list(f folder) listing {
	entries, err := os.ReadDir(f.path)
	has := func(name string) bool {
		_, found := slices.BinarySearchFunc(entries, name, func(e fs.DirEntry, name string) int {
			return strings.Compare(e.Name(), name)
		})
		return found
	}
	rules := f.rules.Enter(f.resolved, len(f.names), has)
	// A folder emptied by a rule such as "build/*" is as good as ignored itself,
	// so naming it reaches its content too.
	if f.named && !has(".git") && ignoresAll(rules, f.names, entries) {
		rules = rules.Lifted()
	}
	l := t.choose(f, rules, entries)
	if err != nil {
		l.skipped.Unreadable++
	}
	return l
}

func ignoresAll(rules ignore.Rules, dir []string, entries []fs.DirEntry) bool {
	return !slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return !isHidden(e) && !rules.Ignores(append(slices.Clip(dir), e.Name()), e.IsDir())
	})
}

// choose picks the entries of a folder that belong to the search.
func (t *tree) choose(f folder, rules ignore.Rules, entries []fs.DirEntry) listing {
	l := listing{entries: make([]entry, 0, len(entries))}
	names := append(slices.Clip(f.names), "")
	relative := names[t.depth:]
	for _, e := range entries {
		names[len(names)-1] = e.Name()
		isDir, isLink := e.IsDir(), e.Type()&fs.ModeSymlink != 0
		listed := t.query.Everything && (isDir || isLink) && t.filter.Admits(relative, false)
		// A link may stand for a file or for a folder.
		if !listed && !t.filter.Admits(relative, isDir) && (!isLink || !t.filter.Admits(relative, true)) {
			continue
		}
		path, named := child(f.path, e.Name()), t.filter.Names(relative, isDir)
		ignored := f.ignored || rules.Ignores(names, isDir)
		hidden := f.hidden || isHidden(e) && !named
		wanted := t.query.Everything || hidden && t.tracked()[path]
		switch {
		case e.Name() == ".git" && !named: // too common to be worth a mention
		case ignored && !named && !wanted:
			l.skipped.Ignored++
		case hidden && !t.query.Hidden && !wanted:
			l.skipped.Hidden++
		case isLink && listed:
			l.entries = append(l.entries, entry{path: path})
		case isLink:
			l.skipped.Links++
		case isDir:
			if listed {
				l.entries = append(l.entries, entry{path: path + separator})
			}
			sub := folder{
				path: path, resolved: child(f.resolved, e.Name()), names: slices.Clone(names),
				rules: rules, named: named, hidden: hidden, ignored: ignored && !named,
			}
			if ignored {
				sub.rules = rules.Lifted()
			}
			l.entries = append(l.entries, t.entryOf(sub))
		case e.Type().IsRegular():
			l.entries = append(l.entries, entry{path: path, aside: hidden && !t.query.Hidden && !t.query.Everything})
		}
	}
	return l
}

func isHidden(e fs.DirEntry) bool { return strings.HasPrefix(e.Name(), ".") }
