package approval

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"icode/ports"
)

// revisions lists the arguments of a git command that may name something in the history.
func (g gitCommand) revisions(args []ports.Word) []string {
	words := texts(args)
	if at := slices.Index(words, "--"); at >= 0 {
		words = words[:at]
	}
	return slices.DeleteFunc(words, func(word string) bool {
		isCount := len(word) < 4 && strings.Trim(word, digits) == ""
		return isOption(word) || isCount || slices.ContainsFunc(g.spellings(word), g.exists)
	})
}

// namesFiles judges the arguments of the form REVISION:PATH, whose paths start at the top of the
// repository, and reports whether all are of that form.
func (g gitCommand) namesFiles(args []ports.Word) bool {
	form, revisions, named := regexp.MustCompile(`^[\w./~^@-]*:([^/:][^:]*)$`), g.revisions(args), 0
	for _, revision := range revisions {
		if match := form.FindStringSubmatch(revision); match != nil {
			g.touch(filepath.Join(g.project, match[1]), reading)
			named++
		}
	}
	return named > 0 && named == len(revisions)
}

// namesContent reports whether an argument is the hash of a file, which git shows with no name above it.
func (g gitCommand) namesContent(args []ports.Word) bool {
	isHash := regexp.MustCompile(`^[0-9a-fA-F]{4,64}$`).MatchString
	for _, word := range texts(args) {
		for _, dir := range g.dirs {
			if !isHash(word) || g.Repositories == nil {
				continue
			}
			if g.budget -= maxSteps / maxInspections / 10; g.budget < 0 || g.Repositories.IsFile(dir, word) {
				return true
			}
		}
	}
	return false
}

// checkHistory judges the files that git no longer tracks, if a command can reach them.
func (g gitCommand) checkHistory(command string, args []ports.Word, judge func(path string)) {
	older := slices.DeleteFunc(g.revisions(args), func(word string) bool { return word == "HEAD" })
	const pattern = 1
	if command == "status" || (command == "diff" && len(older) == 0) || (command == "grep" && len(older) <= pattern) {
		return
	}
	for _, dir := range g.dirs {
		if g.Repositories == nil || g.budget < 0 || g.denied != "" {
			return // there is a doubt or a refusal already
		}
		switch err := g.Repositories.History(dir, judge); {
		case err == nil:
		case len(g.DenyPaths) > 0:
			g.deny("the history cannot be checked for denied files")
		default:
			g.flag("the history cannot be checked for secrets")
		}
	}
}
