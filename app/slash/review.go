package slash

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"path"
	"strings"
	"unicode"

	"icode/ports"
)

//go:embed review.md
var reviewTask string

const uncommitted = "the uncommitted changes.\n\nThey are what `git diff HEAD` shows (before the first commit, " +
	"`git diff --cached`), and the untracked files in `git status --short`. " +
	"If a diff follows below, review that instead."

// review takes a first word that Git knows for what to review, and the rest for what to look at.
func review(_ context.Context, c call) (ports.SlashResult, error) {
	git := repository{run: c.Git, dir: c.before.Info.Dir}
	word, note := c.Argument, ""
	if end := strings.IndexFunc(word, unicode.IsSpace); end >= 0 {
		word, note = word[:end], strings.TrimSpace(word[end:])
	}
	subject, err := git.subject(word)
	switch {
	case err != nil:
		return ports.SlashResult{}, err
	case subject != "":
		return prompt("Review "+subject+"\n\n"+reviewTask, note), nil
	case note == "" && git.ask("rev-parse", "--git-dir") == "":
		return fail(ports.CodeInvalidInput, "%s is not in a Git repository. Say in a message what to review.", git.dir)
	case note == "" && word != "" && git.ask("ls-files", "-co", "--exclude-standard", "--", word) == "":
		return fail(ports.CodeInvalidInput,
			"Git knows no branch, commit or file %.80q. Check the name, or say in more words what to look at.", word)
	}
	return prompt("Review "+uncommitted+"\n\n"+reviewTask, c.Argument), nil
}

// repository answers questions about names in Git.
type repository struct {
	run func(dir string, args ...string) (string, bool)
	dir string
}

// ask gives "" for a command that fails.
func (r repository) ask(args ...string) string {
	if out, ok := r.run(r.dir, args...); ok {
		return strings.TrimSpace(out)
	}
	return ""
}

// commit is the hash that a name stands for, or "". Only hashes go into the
// commands of the prompt, since a branch's name may hold shell syntax.
func (r repository) commit(name string) string {
	if name == "" || name[0] == '-' || name[0] == '^' {
		return ""
	}
	return r.ask("rev-parse", "--verify", "--quiet", "--short=12", name+"^{commit}")
}

// subject words a range, a branch or a commit. It is "" for any other word.
func (r repository) subject(word string) (string, error) {
	if base, tip, isRange := strings.Cut(word, ".."); isRange && r.commit(base) != "" {
		tip = cmp.Or(strings.TrimPrefix(tip, "."), "HEAD")
		if r.commit(tip) != "" {
			return r.between(base, tip)
		}
	}
	hash := r.commit(word)
	if hash == "" {
		return "", nil
	}
	ref := r.ask("rev-parse", "--symbolic-full-name", word)
	isBranch := strings.HasPrefix(ref, "refs/heads/") || strings.HasPrefix(ref, "refs/remotes/")
	if word == "HEAD" || word == "@" || !isBranch {
		return fmt.Sprintf("the commit %s.\n\nIt is what `git show --first-parent %s` shows. %s",
			word, hash, r.caveat(hash)), nil
	}
	trunk := r.trunk()
	behind := hash != r.commit("HEAD") && r.ask("rev-list", "--count", "HEAD.."+hash) == "0"
	if behind || path.Base(word) == path.Base(trunk) {
		return r.between(word, "HEAD")
	}
	return r.between(cmp.Or(trunk, "HEAD"), word)
}

// trunk is the branch that others are merged into, or "".
func (r repository) trunk() string {
	remote := r.ask("symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD")
	for _, name := range []string{remote, "main", "master"} {
		if r.commit(name) != "" {
			return name
		}
	}
	return ""
}

func (r repository) between(base, tip string) (string, error) {
	from, to := r.commit(base), r.commit(tip)
	if r.ask("rev-list", "--count", from+".."+to) == "0" {
		return "", ports.Errorf(ports.CodeInvalidInput,
			"%s has no commit that %s lacks. /review alone takes the uncommitted changes.", tip, base)
	}
	return fmt.Sprintf("what %s adds to %s.\n\nIt is what `git diff %s...%s` shows. %s",
		tip, base, from, to, r.caveat(to)), nil
}

// caveat keeps the lines of the findings true for code that is not checked out.
func (r repository) caveat(hash string) string {
	if hash == r.commit("HEAD") {
		return "Uncommitted changes are no part of it."
	}
	return "It is not checked out, so read its files with `git show " + hash + ":PATH`."
}
