package worktree

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"maps"
	"slices"
	"strings"

	"icode/ports"
)

// namesShown is how many files a sentence names.
const namesShown = 3

// Survey is what bears on whether a worktree holds work that exists nowhere else.
type Survey struct {
	// Unapplied and Ignored name the changed files that the origin lacks.
	Unapplied, Ignored []string
	Commits            ports.WorktreeCommits
	// Given is what was staged when the worktree was made.
	Given map[string]string
	// Content reads a file or a link's target in the worktree, and reports false if there is none.
	Content func(name string) ([]byte, bool)
}

// Work says what removing the worktree would lose, or "" for nothing.
func (s Survey) Work() string {
	committed := func(name string) bool { return !s.Commits.Unshared && s.holds(name, s.Commits.Head[name]) }
	unapplied := slices.DeleteFunc(slices.Clone(s.Unapplied), committed)
	staged := slices.DeleteFunc(slices.Sorted(maps.Keys(s.Commits.Staged)), func(name string) bool {
		return s.Commits.Staged[name] == s.Given[name] || s.holds(name, s.Commits.Staged[name])
	})
	switch {
	case len(unapplied) > 0:
		return "changes not applied: " + Some(unapplied)
	case s.Commits.Unshared && s.Commits.Detached:
		return "commits that are on no branch"
	case len(staged) > 0:
		return "versions that are only staged: " + Some(staged)
	case len(s.Ignored) > 0:
		return "files that git ignores: " + Some(s.Ignored)
	}
	return ""
}

// holds reports whether a file is a git object, where "" stands for no file. Git may have changed its line ends.
func (s Survey) holds(name, object string) bool {
	content, exists := s.Content(name)
	if !exists || object == "" {
		return !exists && object == ""
	}
	is := func(content []byte) bool {
		sum := ObjectHash(object, int64(len(content)))
		sum.Write(content)
		return hex.EncodeToString(sum.Sum(nil)) == object
	}
	return is(content) || is(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")))
}

// ObjectHash starts the hash by which git would name a content, in the repository that has another object.
func ObjectHash(like string, size int64) hash.Hash {
	sum := sha1.New()
	if len(like) == 2*sha256.Size {
		sum = sha256.New()
	}
	fmt.Fprintf(sum, "blob %d\x00", size)
	return sum
}

// Some names the first few files, and counts the rest.
func Some(names []string) string {
	if len(names) <= namesShown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:namesShown], ", "), len(names)-namesShown)
}
