package approval

import (
	"path/filepath"
	"slices"
	"strings"

	"icode/ports"
)

// maxInspections is how many times one call may make icode look at a repository.
const maxInspections = 20

// gitState is what the rest of a command line means for its git commands.
type gitState struct {
	// filtered is set if a program may pass on only a part of what another prints.
	filtered bool
	// checkedOut is set once git may have brought other files than those that are there now.
	checkedOut bool
	gitRisks   map[string][]ports.GitRisk // by folder
}

// gitCommand judges one run of git.
type gitCommand struct {
	*location
	*gitState
}

func (g gitCommand) readOnly(args []ports.Word) bool {
	global, ok := grammar{flags: "P", valued: "C", longFlags: "no-pager no-optional-locks", ordered: true}.parse(args)
	if !ok || len(global.operands) == 0 {
		return false
	}
	defer func(dirs []string) { g.dirs = dirs }(g.dirs)
	for _, dir := range global.values("C") {
		g.enter([]ports.Word{{Text: dir}}, true, false)
	}
	command, args := global.operands[0].Text, global.operands[1:]
	if g.shadowed("git-lfs") || !gitReads(command, args) {
		g.checkRepositories(false, nil)
		g.checkedOut = g.checkedOut || !isOneOf(command, "add commit push fetch tag branch")
		return false
	}
	judge := g.exposure(command, args)
	g.checkRepositories(true, judge)
	if judge != nil {
		g.checkHistory(command, args, judge)
	}
	how := reading
	switch command {
	case "status", "ls-files", "check-ignore":
		how = naming
	case "diff": // given a folder outside the repository, it compares plain files
		if slices.ContainsFunc(args, func(arg ports.Word) bool { return !g.inProject(arg) }) || !g.inRepository {
			g.folders(args, sweep{hidden: true})
		}
	}
	g.files(args, how)
	return true
}

func (g gitCommand) inProject(word ports.Word) bool {
	outside := func(path string) bool { return !ports.Within(g.project, g.resolve(path)) }
	return !slices.ContainsFunc(g.spellings(word.Text), outside)
}

// checkRepositories notes what git would obey in the shell's folders. For a command that does not
// only read, which is asked about anyway, it notes only what no rule for that command may allow.
func (g gitCommand) checkRepositories(reads bool, tracked func(path string)) {
	if g.Repositories == nil {
		g.doubt("the repository cannot be checked")
		return
	}
	for _, dir := range g.dirs {
		dir = g.resolve(dir)
		if g.checkedOut && !g.exists(filepath.Join(dir, ".git")) {
			g.doubt("an earlier command may make %s a repository of its own", g.name(dir))
		}
		risks, known := g.gitRisks[dir]
		if !known || tracked != nil {
			if g.budget -= maxSteps / maxInspections; g.budget < 0 {
				g.doubt("it runs git more often than can be checked")
				return
			}
			risks = g.Repositories.Risks(dir, tracked)
			g.gitRisks[dir] = risks
		}
		for _, risk := range risks {
			if risk.Name == "" {
				g.doubt("%s", risk.Reason)
			} else if reads {
				g.change(exactly("git: "+risk.Name, risk.Reason))
			}
		}
	}
}

// exposure returns the judge of each file that git has, if a command may show their content other than
// as a plain diff, in which secret files are masked. Otherwise it is nil.
func (g gitCommand) exposure(command string, args []ports.Word) func(path string) {
	if g.onlyChanges || (isOneOf(command, "show cat-file") && g.namesFiles(args)) {
		return nil
	}
	diffs := isOneOf(command, "diff show") || (command == "status" && mayGive(args, "v", "verbose")) ||
		(isOneOf(command, "log reflog stash diff-tree") && mayGive(args, "pucU", "patch patch-with-stat cc unified"))
	summary := slices.ContainsFunc(args, func(arg ports.Word) bool {
		return isOneOf(arg.Text, "--stat --numstat --shortstat --name-only --name-status")
	}) && !mayGive(args, "puU", "patch unified")
	restyled := mentions(args, "--word-diff --color-words -prefix --relative --output-ind")
	whole := isOneOf(command, "grep cat-file") || (command == "show" && g.namesContent(args))
	if !whole && (!diffs || summary || !restyled && !g.filtered) {
		return nil
	}
	scope := g.gitScope(command, args)
	return func(path string) {
		within := func(folder string) bool { return ports.Within(folder, path) }
		if (g.denyRule(path) != "" || g.holdsSecrets(path)) && (scope == nil || slices.ContainsFunc(scope, within)) {
			g.touch(path, reading)
		}
	}
}

// gitScope lists the files and folders to which a command is plainly limited, or is nil.
func (g gitCommand) gitScope(command string, args []ports.Word) (scope []string) {
	paths := texts(args)
	if at := slices.Index(paths, "--"); at >= 0 && !slices.Contains(paths[:at], "--full-diff") {
		paths = paths[at+1:]
	} else if command == "grep" && !containsOneOf(strings.Join(paths, " "), ".. :") {
		paths = []string{"."}
	} else {
		return nil
	}
	for _, path := range paths {
		for _, spelled := range g.spellings(path) {
			if !g.exists(spelled) { // a pattern, perhaps
				return nil
			}
			scope = append(scope, g.resolve(filepath.Clean(spelled)))
		}
	}
	return scope
}

func gitReads(command string, args []ports.Word) bool {
	first := ""
	if len(args) > 0 {
		first = args[0].Text
	}
	if mayGive(args, "", "output ext-diff open-files-in-pager no-index show-signature help") ||
		// These reach repositories and drivers that are not checked.
		mentions(args, "--submodule --recurse-s --alternate-refs remerge --diff-merges") {
		return false
	}
	switch command {
	case "status", "log", "diff", "show", "blame", "shortlog", "describe", "rev-parse", "rev-list", "ls-files",
		"ls-tree", "merge-base", "show-ref", "for-each-ref", "check-ignore", "name-rev", "diff-tree", "count-objects",
		"version":
		return true
	case "cat-file":
		return !mayGive(args, "", "filters textconv batch-all-objects")
	case "grep":
		return !mayGive(args, "O", "untracked no-exclude-standard")
	case "branch", "tag":
		call, ok := grammar{
			flags: "arvln", longFlags: "all remotes list verbose show-current no-color",
			longValued: "contains merged no-merged points-at sort format",
		}.parse(args)
		return ok && (len(call.operands) == 0 || call.has("list") || (command == "tag" && call.has("l")))
	case "remote":
		return len(args) == 0 || (len(args) == 1 && first == "-v") || first == "get-url" ||
			(len(args) == 3 && first == "show" && args[1].Text == "-n")
	case "submodule":
		return len(args) == 1 && first == "status"
	case "reflog":
		return first == "" || first == "show"
	case "stash":
		return first == "list" || first == "show"
	case "worktree":
		return first == "list"
	case "config": // other keys may hold tokens
		keys := texts(args)
		if first == "--get" {
			keys = keys[1:]
		}
		return len(keys) == 1 && isOneOf(keys[0], "user.name user.email")
	}
	return false
}

// mentions reports whether any argument holds one of a list of texts.
func mentions(args []ports.Word, list string) bool {
	return containsOneOf(strings.Join(texts(args), " "), list)
}
