package search

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"icode/adapters/search/ignore"
	"icode/ports"
)

// GitIgnore returns a function that reads git's rules for a folder, whose path
// has no links. Outside a repository, the folder counts as the top of one.
func GitIgnore(home string, getenv func(string) string) func(dir string) ports.IgnoreRules {
	git := &ignore.Git{Home: home, Getenv: getenv}
	return func(dir string) ports.IgnoreRules {
		exists := func(path string) bool { return holds(filepath.Dir(path), filepath.Base(path)) }
		top := cmp.Or(ports.RepositoryRoot(dir, exists), dir)
		return gitRulesBelow(git, top, dir)
	}
}

func gitRulesBelow(git *ignore.Git, top, dir string) gitRules {
	if dir == top {
		return gitRules{dir: dir, rules: ignore.New(git).Enter(dir, 0, func(name string) bool { return name == ".git" || name == ".gitignore" })}
	}
	above, name := gitRulesBelow(git, top, filepath.Dir(dir)), filepath.Base(dir)
	if above.Ignores(name, true) {
		above.rules = above.rules.Lifted()
	}
	return above.enter(name)
}

type gitRules struct {
	dir   string
	names []string // from the top
	rules ignore.Rules
}

func (g gitRules) Ignores(name string, isFolder bool) bool {
	return g.rules.Ignores(append(slices.Clip(g.names), name), isFolder)
}

func (g gitRules) Enter(name string) ports.IgnoreRules { return g.enter(name) }

func (g gitRules) enter(name string) gitRules {
	dir, names := child(g.dir, name), append(slices.Clip(g.names), name)
	return gitRules{dir, names, g.rules.Enter(dir, len(names), func(file string) bool {
		return file == ".gitignore" || file == ".git" && holds(dir, file)
	})}
}

func holds(dir, name string) bool {
	_, err := os.Lstat(child(dir, name))
	return err == nil
}
