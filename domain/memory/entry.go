// Package memory holds the rules of what agents remember between sessions: the form of
// an entry, the changes to a scope, search, and the block that a model is given.
package memory

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"icode/ports"
)

// Entry is what this package is about.
type Entry = ports.MemoryEntry

// The limits.
const (
	MaxFileBytes = 64 << 10
	MaxTitle     = 200 // characters
	MaxBody      = 1500
	MaxActive    = 300 // in a scope
	MaxPending   = 100
	maxRemark    = 500
	maxRefs      = 10
	maxIDBytes   = 100
	// shortRevision is enough of a revision to tell it from an entry's others.
	shortRevision = 12
)

// The codes of the errors that a caller can act on.
const (
	CodeMissingRevision  ports.Code = "missing_revision"
	CodeRevisionConflict ports.Code = "revision_conflict"
	CodeNotFound         ports.Code = "not_found"
	CodeAmbiguous        ports.Code = "ambiguous_target"
	CodeScopeMismatch    ports.Code = "scope_mismatch"
	CodeInactive         ports.Code = "inactive_target"
	CodeCoverChanged     ports.Code = "covered_target_changed"
	CodeDuplicateTitle   ports.Code = "duplicate_title"
	CodeInvalidQuery     ports.Code = "invalid_query"
	CodeStaleCursor      ports.Code = "cursor_invalidated"
	CodeFull             ports.Code = "memory_full"
)

const (
	defaultType  = "project"
	unknownBasis = "unknown"
)

func types() []string { return []string{"user", "feedback", defaultType, "reference"} }

// ValidID reports whether an id is "m_" and then letters, digits and underscores.
func ValidID(id string) bool {
	rest, prefixed := strings.CutPrefix(id, "m_")
	foreign := func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	}
	return prefixed && rest != "" && len(id) <= maxIDBytes && !strings.ContainsFunc(rest, foreign)
}

// Revision identifies the text of an entry's file. A file that is not there has none.
func Revision(text string) string {
	if text == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

// ShortRevision is the start of a revision, which does wherever one is expected.
func ShortRevision(revision string) string { return revision[:min(len(revision), shortRevision)] }

func hasRevision(entry Entry, expected string) bool {
	return len(expected) >= shortRevision && strings.HasPrefix(entry.Revision, expected)
}

// Applicability is "recheck" or "expired" for an entry that must be checked, and else "".
func Applicability(validity ports.MemoryValidity, now time.Time) string {
	switch {
	case validity.Check == "":
		return ""
	case !validity.Until.IsZero() && now.After(validity.Until):
		return "expired"
	}
	return "recheck"
}

// Sort puts proposals first, then the pinned entries, and then the newest.
func Sort(entries []Entry) {
	rank := func(e Entry) int { return slices.Index([]bool{e.Status == ports.MemoryPending, e.Pinned, true}, true) }
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(rank(a)-rank(b), b.Updated.Compare(a.Updated), strings.Compare(a.ID, b.ID))
	})
}

// WithStatus gives the entries that have one of some statuses.
func WithStatus(entries []Entry, statuses ...ports.MemoryStatus) []Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return !slices.Contains(statuses, e.Status) })
}

// clean takes the secrets out of all an entry's texts, and makes its title one line.
func clean(e Entry, redact func(string) string) Entry {
	texts := []*string{&e.Title, &e.Body, &e.Reason, &e.Basis.Note, &e.Validity.Check}
	e.Basis.Refs = slices.Clone(e.Basis.Refs)
	for i := range e.Basis.Refs {
		texts = append(texts, &e.Basis.Refs[i])
	}
	for _, text := range texts {
		if *text == "" {
			continue
		}
		*text = strings.Map(visible, strings.ReplaceAll(*text, "\r\n", "\n"))
		*text = strings.TrimSpace(redact(*text))
	}
	e.Title = strings.Join(strings.Fields(e.Title), " ")
	return e
}

// visible drops the characters that a model reads and a person who reviews the text cannot see.
func visible(r rune) rune {
	const firstTag, lastTag = 0xE0000, 0xE007F
	switch {
	case r == '\r':
		return '\n'
	case unicode.IsControl(r) && r != '\n' && r != '\t', firstTag <= r && r <= lastTag:
		return -1
	}
	return r
}

// Remarks lists an entry's texts beside its title and its body. A model can read them too.
func Remarks(e Entry) []string {
	remarks := append([]string{e.Reason, e.Validity.Check, e.Basis.Note}, e.Basis.Refs...)
	return slices.DeleteFunc(remarks, func(remark string) bool { return remark == "" })
}

// fault says what keeps an entry from being used, and how to mend it. It is "" for a sound one.
func fault(e Entry) string {
	longer := func(limit int, texts ...string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return utf8.RuneCountInString(text) > limit })
	}
	switch {
	case e.Body == "" || longer(MaxBody, e.Body):
		return "the body is missing or too long; give it 1 to 1,500 characters"
	case e.Title == "" || longer(MaxTitle, e.Title):
		return "the title is missing or too long; give it 1 to 200 characters"
	case !slices.Contains(types(), e.Type):
		return "the type is unknown; use one of " + strings.Join(types(), ", ")
	case !slices.Contains([]string{"", "human", "observed", "derived", unknownBasis}, e.Basis.Kind):
		return "the kind of the basis is unknown; use human, observed, derived or unknown"
	case e.Validity.Check == "" && !e.Validity.Until.IsZero():
		return "the validity has no check; say there what to check"
	case longer(maxRemark, Remarks(e)...), len(e.Basis.Refs) > maxRefs:
		return "a reason, a note, a check or a ref is too long; keep each to 500 characters, and the refs to 10"
	}
	return ""
}
