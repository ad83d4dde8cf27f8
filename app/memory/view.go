package memory

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"icode/domain/clip"
	rules "icode/domain/memory"
	"icode/ports"
)

const titleChars = 80

// View is the scopes that somebody may use. Nothing else can be reached through it.
type View struct {
	store  Store
	places []rules.Place
}

// For is what a session may use in a project, given by its project.Project.ID.
func (s Store) For(project string, persona ports.Persona) View {
	return View{s, rules.Places(rules.WorkspaceID(project), persona)}
}

// ForUser is all the memory that applies in a project, every persona's too.
func (s Store) ForUser(project string) View {
	return View{s, slices.Concat(s.withPersonas(rules.WorkspaceID(project)), s.withPersonas(""))}
}

// Scopes lists those of the view.
func (v View) Scopes() (scopes []ports.MemoryScope) {
	for _, place := range v.places {
		scopes = append(scopes, place.Scope())
	}
	return scopes
}

// Only narrows the view to one scope. An empty one leaves it as it is.
func (v View) Only(scope ports.MemoryScope) (View, error) {
	places := slices.DeleteFunc(slices.Clone(v.places), func(p rules.Place) bool {
		return p.Scope() != cmp.Or(scope, p.Scope())
	})
	if len(places) == 0 {
		return v, ports.Errorf(rules.CodeScopeMismatch,
			"The scope %.40q is not open here. Use one of %v.", scope, v.Scopes())
	}
	return View{v.store, places}, nil
}

// List gives the entries that have one of some statuses, or with none all.
func (v View) List(statuses ...ports.MemoryStatus) ports.MemoryListing {
	listing := ports.MemoryListing{Entries: []rules.Entry{}, Skipped: []ports.SkippedFile{}}
	for _, place := range v.places {
		f := v.store.read(place)
		listing.Entries, listing.Skipped = append(listing.Entries, f.shelf...), append(listing.Skipped, f.skipped...)
	}
	if len(statuses) > 0 {
		listing.Entries = rules.WithStatus(listing.Entries, statuses...)
	}
	rules.Sort(listing.Entries)
	return listing
}

// Find reads the one entry or proposal with an id.
func (v View) Find(id string) (rules.Entry, error) {
	_, e, err := v.locate(id)
	return e, err
}

func (v View) locate(id string) (place rules.Place, entry rules.Entry, err error) {
	if !rules.ValidID(id) {
		return place, entry, rules.NotFound(id)
	}
	for _, candidate := range v.places {
		f := &folder{Place: candidate, texts: map[string]string{}}
		for _, name := range []string{entriesFolder, inboxFolder} {
			path := v.store.pathOf(candidate, name, id+".md")
			if _, missing := v.store.Files.Lstat(path); missing == nil && len(f.shelf) == 0 {
				err = cmp.Or(err, v.store.readEntry(f, path))
			}
		}
		if len(f.shelf) > 0 && entry.ID != "" {
			return place, entry, ports.Errorf(rules.CodeAmbiguous,
				"%s is in the scopes %s and %s. Name the scope.", id, place.Scope(), candidate.Scope())
		}
		if len(f.shelf) > 0 {
			place, entry = candidate, f.shelf[0]
		}
	}
	if entry.ID == "" {
		return place, entry, cmp.Or(err, rules.NotFound(id))
	}
	return place, entry, nil
}

// Author is who makes a change.
type Author struct {
	Source ports.MemorySource
	// Proposes leaves the change for the user to keep.
	Proposes bool
}

// Write makes a change. A new entry goes to the view's first scope.
func (v View) Write(ctx context.Context, change rules.Change, author Author) (result ports.MemoryResult, err error) {
	s, place := v.store, v.places[0]
	var old rules.Entry
	if change.Action != ports.MemoryCreate {
		if place, old, err = v.locate(change.Target.ID); err != nil {
			return result, err
		}
	}
	if change.Title == "" && old.Title == v.Title(old.Body) { // a title that was taken from the body follows it
		change.Title = v.Title(change.Body)
	}
	err = s.locked(ctx, place, func(f *folder) error {
		writer := rules.Writer{
			Source: author.Source, Proposes: author.Proposes, Now: s.now(), NewID: s.newID("m"), Redact: s.redact,
		}
		edit, err := writer.Plan(f.shelf, change)
		if err != nil {
			return err
		}
		result, err = s.commit(f, change.Action, author.Source.Writer, edit)
		return err
	})
	return result, err
}

// Order makes a change of the user's. With no revision in its target, it is to the entry as it is now.
func (v View) Order(ctx context.Context, change rules.Change) (ports.MemoryResult, error) {
	if change.Action != ports.MemoryCreate && change.Target.Revision == "" {
		target, err := v.Find(change.Target.ID)
		if err != nil {
			return ports.MemoryResult{}, err
		}
		change.Target.Revision = target.Revision
	}
	if change.Title != "" || change.Body != "" {
		change.Basis = &ports.MemoryBasis{Kind: "human"}
	}
	return v.Write(ctx, change, Author{Source: ports.MemorySource{Writer: ports.WrittenByUser}})
}

// Report says in a line what a change came to.
func Report(result ports.MemoryResult) string {
	verb := map[ports.MemoryAction]string{
		ports.MemoryForget: "Forgot", ports.MemoryKeep: "Kept", ports.MemoryDiscard: "Discarded",
		ports.MemoryArchive: "Archived", ports.MemoryUndo: "Undid the last change to",
	}[result.Action]
	switch result.Outcome {
	case ports.MemoryUnchanged:
		verb = "Nothing is new in"
	case ports.MemoryProposed:
		verb = "Proposed"
	case ports.MemoryApplied:
	}
	e := result.Entry
	return strings.TrimSuffix(cmp.Or(verb, "Saved")+" "+e.ID+" ("+string(e.Scope)+"): "+e.Title, ": ")
}

// Title makes of any text a short line. The secrets go first, since one that is cut short is not known.
func (v View) Title(text string) string {
	return clip.Line(strings.Join(strings.Fields(v.store.redact(text)), " "), titleChars)
}
