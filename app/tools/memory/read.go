package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"icode/app/tools"
	"icode/domain/clip"
	rules "icode/domain/memory"
	"icode/ports"
)

const (
	maxIDs       = 10
	subjectChars = 80
)

type searchArguments struct {
	Query  string `json:"query,omitempty" jsonschema:"Words; none lists all"`
	Cursor string `json:"cursor,omitempty" jsonschema:"next_cursor"`

	Mode     string               `json:"mode,omitempty" enum:"search list"`
	Scope    ports.MemoryScope    `json:"scope,omitempty"`
	Type     string               `json:"type,omitempty" enum:"user feedback project reference"`
	Statuses []ports.MemoryStatus `json:"statuses,omitempty"`
	PageSize int                  `json:"page_size,omitempty"`
}

type readArguments struct {
	ID string `json:"id,omitempty" jsonschema:"As listed"`

	IDs            []string `json:"ids,omitempty"`
	IncludePending bool     `json:"include_pending,omitempty"`
}

// Reading returns memory_search and memory_read.
func Reading(d Deps) []ports.Tool {
	if d.View == nil {
		return nil
	}
	spec := func(name, description string) ports.ToolSpec {
		return ports.ToolSpec{
			Name: name, Kind: ports.KindMemoryRead, Description: description, Concurrent: true, Unlisted: !d.Stocked,
		}
	}
	return []ports.Tool{
		tools.Define(spec("memory_search", "Search your saved notes."), searchArguments{}, d.prepareSearch,
			"mode", "scope", "type", "statuses", "page_size"),
		tools.Define(spec("memory_read", "Read a saved note."), readArguments{}, d.prepareRead,
			"ids", "include_pending"),
	}
}

// shown is an entry as the model is given it: without its file, which it has no business with.
type shown struct {
	rules.Entry
	Applicability string `json:"applicability,omitempty"`
}

func (d Deps) show(e rules.Entry) shown {
	e.Path, e.Persona, e.Source.Session, e.Revision = "", "", "", rules.ShortRevision(e.Revision)
	return shown{e, rules.Applicability(e.Validity, d.Clock.Now())}
}

func (a searchArguments) query() (rules.Query, error) {
	query := rules.Query{Text: a.Query, Scope: a.Scope, Type: a.Type, Statuses: a.Statuses, PageSize: a.PageSize}
	unknown := func(status ports.MemoryStatus) bool { return !slices.Contains(rules.Statuses(), status) }
	switch {
	case a.Cursor != "":
		return rules.ParseCursor(a.Cursor)
	case a.Mode != "" && (a.Mode == "list") != (strings.TrimSpace(a.Query) == ""):
		return query, ports.Errorf(rules.CodeInvalidQuery, "The mode search needs a query, and list takes none.")
	case slices.ContainsFunc(a.Statuses, unknown):
		return query, ports.Errorf(rules.CodeInvalidQuery, "The statuses are %v.", rules.Statuses())
	}
	return query, nil
}

type hit struct {
	ID            string             `json:"id"`
	Revision      string             `json:"revision"`
	Scope         ports.MemoryScope  `json:"scope"`
	Type          string             `json:"type"`
	Status        ports.MemoryStatus `json:"status"`
	Applicability string             `json:"applicability,omitempty"`
	Title         string             `json:"title"`
	Snippet       string             `json:"snippet"`
	Score         int                `json:"score,omitempty"`
}

type coverage struct {
	Total   int                 `json:"total"`
	Scopes  []ports.MemoryScope `json:"scopes"`
	Skipped int                 `json:"unreadable_files,omitempty"`
	Next    string              `json:"next_cursor,omitempty"`
}

func (d Deps) prepareSearch(_ context.Context, args searchArguments) (ports.Plan, error) {
	query, err := args.query()
	if err != nil {
		return ports.Plan{}, withCode(err)
	}
	view, err := d.View().Only(query.Scope)
	title := ports.Title{Verb: "search memory", Subject: clip.Line(query.Text, subjectChars)}
	return plan(title, func(context.Context) (ports.Output, error) {
		listing := view.List()
		page, err := rules.Search(listing.Entries, query)
		var lines []any
		for _, found := range page.Hits {
			e := d.show(found.Entry)
			lines = append(lines, hit{
				e.ID, e.Revision, e.Scope, e.Type, e.Status, e.Applicability, e.Title, found.Snippet, found.Score,
			})
		}
		proposals := slices.Contains(query.Statuses, ports.MemoryPending)
		lines = append(lines, coverage{page.Total, view.Scopes(), len(listing.Skipped), page.Next})
		return ports.Output{Text: jsonLines(lines...), View: counted(page.Total), FromOutside: proposals}, err
	}), withCode(err)
}

func (d Deps) prepareRead(_ context.Context, args readArguments) (ports.Plan, error) {
	ids := args.IDs
	if args.ID != "" {
		ids = append([]string{args.ID}, ids...)
	}
	if len(ids) == 0 || len(ids) > maxIDs {
		return ports.Plan{}, fmt.Errorf("give id, or up to %d ids", maxIDs)
	}
	title := ports.Title{Verb: "read memory", Subject: clip.Line(strings.Join(ids, ", "), subjectChars)}
	return plan(title, func(context.Context) (ports.Output, error) {
		var lines []any
		var failures []error
		for _, id := range ids {
			found, err := d.read(strings.Trim(id, "[] "), args.IncludePending)
			lines, failures = append(lines, found...), append(failures, err)
		}
		text, failure := jsonLines(lines...), errors.Join(failures...)
		if len(lines) == 0 {
			return ports.Output{}, failure
		}
		if failure != nil {
			text += withCode(failure).Error()
		}
		return ports.Output{Text: text, View: counted(len(lines)), FromOutside: args.IncludePending}, nil
	}), nil
}

// read gives an entry from each scope that has the id.
func (d Deps) read(id string, includePending bool) (found []any, err error) {
	err = rules.NotFound(id)
	all := d.View()
	for _, scope := range all.Scopes() {
		view, _ := all.Only(scope) // it is one of its own
		switch e, missing := view.Find(id); {
		case missing != nil && ports.AsError(missing).Code == rules.CodeNotFound:
		case missing != nil:
			err = missing
		case e.Status == ports.MemoryPending && !includePending:
			err = ports.Errorf(rules.CodeInactive, "%s is only a proposal, which the user has not kept.", id)
		default:
			found = append(found, d.show(e))
		}
	}
	if len(found) > 0 {
		return found, nil
	}
	return nil, err
}
