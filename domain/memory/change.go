package memory

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	"icode/ports"
)

// Change is what somebody asks of a scope. What it leaves empty stays as it is.
type Change struct {
	Action ports.MemoryAction
	// Target is the entry to change, as its writer last read it.
	Target ports.MemoryLink

	Type, Title, Body, Reason string
	Pinned                    *bool
	Basis                     *ports.MemoryBasis
	Validity                  *ports.MemoryValidity
	CoveredBy                 ports.MemoryLink
}

// Edit is the entries to write and to delete for a change.
type Edit struct {
	Outcome ports.MemoryOutcome
	// Entry is the one that the change is about.
	Entry       Entry
	Put, Remove []Entry
}

// Writer makes one change.
type Writer struct {
	Source ports.MemorySource
	// Proposes leaves the change for the user to keep.
	Proposes bool
	Now      time.Time
	// NewID is for the entry that the change may make.
	NewID string
	// Redact takes the secrets out of a text.
	Redact func(string) string
}

// Shelf is the entries and the proposals of one scope.
type Shelf []Entry

// Find looks an entry up by its whole id.
func (s Shelf) Find(id string) (Entry, bool) {
	return s.where(func(e Entry) bool { return e.ID == id })
}

func (s Shelf) where(matches func(Entry) bool) (Entry, bool) {
	if i := slices.IndexFunc(s, matches); i >= 0 {
		return s[i], true
	}
	return Entry{}, false
}

// Plan works a change out, or refuses it.
func (w Writer) Plan(shelf Shelf, change Change) (Edit, error) {
	target, err := shelf.target(change)
	if err != nil {
		return Edit{}, err
	}
	switch change.Action {
	case ports.MemoryForget, ports.MemoryDiscard:
		return Edit{Outcome: ports.MemoryApplied, Entry: target, Remove: []Entry{target}}, nil
	case ports.MemoryKeep:
		return w.keep(shelf, target)
	default:
	}
	edit, err := w.apply(shelf, change, target)
	if err != nil || !w.Proposes || edit.Outcome == ports.MemoryUnchanged {
		return edit, err
	}
	return w.propose(shelf, change.Action, target, edit.Entry)
}

// target finds the entry that a change is to, in a state that allows it.
func (s Shelf) target(change Change) (Entry, error) {
	id, expected := change.Target.ID, change.Target.Revision
	target, found := s.Find(id)
	reviews := change.Action == ports.MemoryKeep || change.Action == ports.MemoryDiscard
	switch {
	case change.Action == ports.MemoryCreate:
		return Entry{}, nil
	case !found:
		return target, NotFound(id)
	case reviews && target.Status != ports.MemoryPending:
		return target, ports.Errorf(CodeInactive, "%s is no proposal. To delete an entry, forget it.", id)
	case !reviews && change.Action != ports.MemoryForget && target.Status != ports.MemoryActive:
		return target, ports.Errorf(CodeInactive,
			"%s is %s, and only an active entry can be changed.", id, target.Status)
	case expected == "":
		return target, ports.Errorf(CodeMissingRevision, "Read %s, and give its revision as expected_revision.", id)
	case !hasRevision(target, expected):
		return target, ports.Errorf(CodeRevisionConflict, "%s has changed. Read it again, and then decide.", id)
	}
	return target, nil
}

// NotFound is the error for an id that no entry has.
func NotFound(id string) error {
	return ports.Errorf(CodeNotFound, "There is no entry %.100q. List or search the memory for its id.", id)
}

func (w Writer) apply(shelf Shelf, change Change, target Entry) (Edit, error) {
	next := w.revised(target, change)
	if why := fault(next); why != "" {
		return Edit{}, ports.Errorf(ports.CodeInvalidInput, "Nothing was saved: %s.", why)
	}
	switch change.Action {
	case ports.MemoryCreate:
		if twin, found := shelf.titled(next); found && twin.Body == next.Body {
			return Edit{Outcome: ports.MemoryUnchanged, Entry: twin}, nil
		}
		next.ID, next.Created = w.NewID, w.Now
		return applied(next), shelf.Admits(next)
	case ports.MemoryUpdate:
		if sameContent(next, target) {
			return Edit{Outcome: ports.MemoryUnchanged, Entry: target}, nil
		}
		return applied(next), shelf.checkTitle(next)
	case ports.MemorySupersede:
		err := shelf.checkTitle(next)
		next.ID, next.Created = w.NewID, w.Now
		next.Supersedes, next.SupersedesRevision = target.ID, target.Revision
		target.Status, target.SupersededBy, target.Updated = ports.MemorySuperseded, next.ID, w.Now
		return applied(next, target), err
	case ports.MemoryArchive:
		target.Status, target.Updated, target.Reason, target.Source = ports.MemoryArchived, w.Now, next.Reason, w.Source
		cover, err := shelf.cover(change.CoveredBy, target)
		target.CoveredBy = cover
		return applied(target), err
	default:
		return Edit{}, ports.Errorf(ports.CodeInvalidInput, "There is no action %.40q.", change.Action)
	}
}

func applied(entries ...Entry) Edit {
	return Edit{Outcome: ports.MemoryApplied, Entry: entries[0], Put: entries}
}

// revised is an entry with the content that a change gives it.
func (w Writer) revised(old Entry, change Change) Entry {
	e := old
	e.Type, e.Title = cmp.Or(change.Type, old.Type, defaultType), cmp.Or(change.Title, old.Title)
	e.Body, e.Pinned = cmp.Or(change.Body, old.Body), *cmp.Or(change.Pinned, &old.Pinned)
	e.Basis, e.Validity = *cmp.Or(change.Basis, &old.Basis), *cmp.Or(change.Validity, &old.Validity)
	e.Status, e.Reason, e.Source, e.Updated = ports.MemoryActive, change.Reason, w.Source, w.Now
	e = clean(e, w.Redact)
	if change.Basis == nil && old.Basis.Kind != "" && (e.Title != old.Title || e.Body != old.Body) {
		e.Basis = ports.MemoryBasis{Kind: unknownBasis} // the old basis was for the old words
	}
	return e
}

func sameContent(a, b Entry) bool {
	return a.Type == b.Type && a.Title == b.Title && a.Body == b.Body && a.Pinned == b.Pinned &&
		reflect.DeepEqual(a.Basis, b.Basis) && a.Validity == b.Validity
}

// titled finds another active entry with the same title, in any letter case.
func (s Shelf) titled(e Entry) (Entry, bool) {
	return s.where(func(other Entry) bool {
		return other.ID != e.ID && other.Status == ports.MemoryActive && strings.EqualFold(other.Title, e.Title)
	})
}

func (s Shelf) checkTitle(e Entry) error {
	if twin, found := s.titled(e); found {
		return ports.Errorf(CodeDuplicateTitle,
			"%s has that title already. Change that entry, or choose another title.", twin.ID)
	}
	return nil
}

// Admits says why a scope cannot take a new entry.
func (s Shelf) Admits(e Entry) error {
	count := len(WithStatus(s, e.Status))
	switch {
	case e.Status == ports.MemoryPending && count >= MaxPending:
		return ports.Errorf(CodeFull,
			"%d proposals wait in this scope already. They need the user's review first.", count)
	case e.Status != ports.MemoryActive:
		return nil
	case count >= MaxActive:
		return ports.Errorf(CodeFull,
			"This scope has %d active entries, its limit. Archive or forget one first.", count)
	}
	return s.checkTitle(e)
}

// cover checks that the entry which makes another needless is still as it was read.
func (s Shelf) cover(link ports.MemoryLink, target Entry) (ports.MemoryLink, error) {
	if link.ID == "" {
		return ports.MemoryLink{}, nil
	}
	cover, found := s.Find(link.ID)
	if !found || cover.ID == target.ID || cover.Status != ports.MemoryActive || !hasRevision(cover, link.Revision) {
		return link, ports.Errorf(CodeCoverChanged,
			"%.100q is not another active entry of this scope with that revision. Read it again.", link.ID)
	}
	return ports.MemoryLink{ID: cover.ID, Revision: cover.Revision}, nil
}
