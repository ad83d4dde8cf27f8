package approval

import (
	"path/filepath"
	"slices"
	"strings"

	"icode/ports"
)

// maxInspections is how many times one call may make icode look at a repository.
const maxInspections = 20

func (s *shell) git(args []ports.Word) bool {
	global, ok := grammar{flags: "P", valued: "C", longFlags: "no-pager no-optional-locks", ordered: true}.parse(args)
	if !ok || len(global.operands) == 0 {
		return false
	}
	defer func(dirs []string) { s.dirs = dirs }(s.dirs)
	for _, dir := range global.values("C") {
		s.enter([]ports.Word{{Text: dir}}, true, false)
	}
	command, args := global.operands[0].Text, global.operands[1:]
	if s.shadowed("git-lfs") || !gitReads(command, args) {
		s.checkRepositories(false, nil)
		s.checkedOut = s.checkedOut || !isOneOf(command, "add commit push fetch tag branch")
		return false
	}
	judge := s.exposure(command, args)
	s.checkRepositories(true, judge)
	if judge != nil {
		s.checkHistory(command, args, judge)
	}
	how := reading
	switch command {
	case "status", "ls-files", "check-ignore":
		how = naming
	case "diff": // given a folder outside the repository, it compares plain files
		if slices.ContainsFunc(args, func(arg ports.Word) bool { return !s.inProject(arg) }) || !s.inRepository {
			s.folders(args, sweep{hidden: true})
		}
	}
	s.files(args, how)
	return true
}

func (s *shell) inProject(word ports.Word) bool {
	outside := func(path string) bool { return !ports.Within(s.project, s.resolve(path)) }
	return !slices.ContainsFunc(s.spellings(word.Text), outside)
}

// checkRepositories notes what git would obey in the shell's folders. For a command that does not
// only read, which is asked about anyway, it notes only what no rule for that command may allow.
func (s *shell) checkRepositories(reads bool, tracked func(path string)) {
	if s.Repositories == nil {
		s.doubt("the repository cannot be checked")
		return
	}
	for _, dir := range s.dirs {
		dir = s.resolve(dir)
		if s.checkedOut && !s.exists(filepath.Join(dir, ".git")) {
			s.doubt("an earlier command may make %s a repository of its own", s.name(dir))
		}
		risks, known := s.gitRisks[dir]
		if !known || tracked != nil {
			if s.budget -= maxSteps / maxInspections; s.budget < 0 {
				s.doubt("it runs git more often than can be checked")
				return
			}
			risks = s.Repositories.Risks(dir, tracked)
			s.gitRisks[dir] = risks
		}
		for _, risk := range risks {
			if risk.Name == "" {
				s.doubt("%s", risk.Reason)
			} else if reads {
				s.change(exactly("git: "+risk.Name, risk.Reason))
			}
		}
	}
}

// exposure returns the judge of each file that git has, if a command may show their content other than
// as a plain diff, in which secret files are masked. Otherwise it is nil.
func (s *shell) exposure(command string, args []ports.Word) func(path string) {
	if s.onlyChanges || (isOneOf(command, "show cat-file") && s.namesFiles(args)) {
		return nil
	}
	diffs := isOneOf(command, "diff show") || (command == "status" && mayGive(args, "v", "verbose")) ||
		(isOneOf(command, "log reflog stash diff-tree") && mayGive(args, "pucU", "patch patch-with-stat cc unified"))
	summary := slices.ContainsFunc(args, func(arg ports.Word) bool {
		return isOneOf(arg.Text, "--stat --numstat --shortstat --name-only --name-status")
	}) && !mayGive(args, "puU", "patch unified")
	restyled := mentions(args, "--word-diff --color-words -prefix --relative --output-ind")
	whole := isOneOf(command, "grep cat-file") || (command == "show" && s.namesContent(args))
	if !whole && (!diffs || summary || !restyled && !s.filtered) {
		return nil
	}
	scope := s.gitScope(command, args)
	return func(path string) {
		within := func(folder string) bool { return ports.Within(folder, path) }
		if (s.denyRule(path) != "" || s.holdsSecrets(path)) && (scope == nil || slices.ContainsFunc(scope, within)) {
			s.touch(path, reading)
		}
	}
}

// gitScope lists the files and folders to which a command is plainly limited, or is nil.
func (s *shell) gitScope(command string, args []ports.Word) (scope []string) {
	paths := texts(args)
	if at := slices.Index(paths, "--"); at >= 0 && !slices.Contains(paths[:at], "--full-diff") {
		paths = paths[at+1:]
	} else if command == "grep" && !containsOneOf(strings.Join(paths, " "), ".. :") {
		paths = []string{"."}
	} else {
		return nil
	}
	for _, path := range paths {
		for _, spelled := range s.spellings(path) {
			if !s.exists(spelled) { // a pattern, perhaps
				return nil
			}
			scope = append(scope, s.resolve(filepath.Clean(spelled)))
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
