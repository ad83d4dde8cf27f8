// Package browser lists the stored sessions, to search, resume and delete them.
package browser

import (
	"cmp"
	"context"
	"slices"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// Store is the part of ports.SessionStore that the browser needs.
type Store interface {
	List(ctx context.Context, query ports.SessionQuery) ([]ports.SessionRecord, error)
	Delete(ctx context.Context, id string) error
}

// Deps is what a browser works with.
type Deps struct {
	Store    Store
	Search   func(context.Context, ports.SessionSearch) ([]ports.SessionHit, error)
	Current  string // the id of the open session
	Dir      string // the working directory
	UserHome string // shown as ~
	// Resume runs after the browser has closed.
	Resume func(ports.SessionRecord)
}

// filter is a condition that can be switched on and off.
type filter struct {
	key, label string
	surface    ports.Surface // empty for the filter by directory
	on         bool
}

type browser struct {
	*widget.List[ports.SessionRecord]
	env     ui.Env
	deps    Deps
	dialog  *widget.Dialog
	filters []*filter
	order   int // an index of orders
	records []ports.SessionRecord
	// status stands in for the list while it is loading, or if that failed.
	status   string
	messages messageSearch
}

// New makes the dialog, to be opened, and starts loading.
func New(env ui.Env, deps Deps) *widget.Dialog {
	b := &browser{env: env, deps: deps, status: env.T("Loading…"), filters: []*filter{
		{key: "f2", label: env.T("TUI"), surface: ports.SurfaceTUI, on: true},
		{key: "f3", label: env.T("CLI"), surface: ports.SurfaceCLI},
		{key: "f4", label: env.T("ACP"), surface: ports.SurfaceACP},
		{key: "f5", label: env.T("This folder")},
	}}
	b.List = widget.NewList(env, nil, widget.ListOptions[ports.SessionRecord]{
		Row: b.row, Header: b.header, Empty: b.empty, Choose: b.resume, SelectFirst: true,
		Keywords:    b.keywords,
		Placeholder: env.T("Search titles, messages, folders and ids"),
	})
	b.dialog = &widget.Dialog{Title: env.T("Chat Sessions"), Width: 140, Rows: 28, Body: b}
	b.dialog.Hints = []widget.Hint{
		{Key: "enter", Label: env.T("resume"), Do: func() { b.List.Handle(ui.Key{Name: "enter"}) }},
		{Key: "ctrl+d", Label: env.T("delete"), Do: b.askToDelete},
		{Key: "f6", Label: env.T("sort"), Do: func() { b.order = (b.order + 1) % len(orders()); b.rearrange() }},
		b.dialog.Escape(env.T("close")),
	}
	b.load()
	return b.dialog
}

func (b *browser) load() {
	b.env.Go(func(ctx context.Context) func() {
		records, err := b.deps.Store.List(ctx, ports.SessionQuery{})
		return func() {
			if b.records, b.status = records, ""; err != nil {
				b.status = err.Error()
			}
			b.arrange()
		}
	})
}

func (b *browser) passes(record ports.SessionRecord) bool {
	return !slices.ContainsFunc(b.filters, func(f *filter) bool {
		return f.surface == record.Surface && !f.on || f.surface == "" && f.on && record.Dir != b.deps.Dir
	})
}

func (b *browser) arrange() {
	shown := slices.DeleteFunc(slices.Clone(b.records), func(r ports.SessionRecord) bool { return !b.passes(r) })
	slices.SortStableFunc(shown, orders()[b.order].compare)
	b.SetItems(shown)
}

func (b *browser) rearrange() {
	b.arrange()
	b.Select(0)
}

func (b *browser) flip(f *filter) {
	f.on = !f.on
	b.rearrange()
}

func (b *browser) empty() string {
	if len(b.records) == 0 {
		return cmp.Or(b.status, b.env.T("No sessions yet. A session is kept from its first prompt."))
	}
	return b.env.T("No session matches the search and the filters.")
}

// Draw puts the filters under the list.
func (b *browser) Draw(c ui.Canvas) {
	width, height := c.Size()
	b.List.Draw(c.Sub(0, 0, width, height-2))
	x := 0
	for _, f := range b.filters {
		mark := ui.Ink(theme.Muted, "[ ] ")
		if f.on {
			mark = ui.Ink(theme.Success, "[✓] ")
		}
		end := c.Line(x, height-1, mark, ui.Span{Text: f.label}, ui.Ink(theme.Muted, " "+ui.KeyLabel(f.key)))
		c.Sub(x, height-1, end-x, 1).OnClick(func() { b.flip(f) })
		x = end + 2
	}
	if count := b.env.T("%d of %d", b.Len(), len(b.records)); x+ui.Width(count) <= width {
		c.Line(width-ui.Width(count), height-1, ui.Ink(theme.Muted, count))
	}
}

// Handle implements widget.Control.
func (b *browser) Handle(input ui.Input) bool {
	name := widget.KeyName(input)
	switch i := slices.IndexFunc(b.filters, func(f *filter) bool { return f.key == name }); {
	case i >= 0:
		b.flip(b.filters[i])
	case name == "delete" && b.Query() == "":
		b.askToDelete()
	case name == "f1":
		b.dialog.Close()
	default:
		defer b.searchMessages()
		return b.List.Handle(input)
	}
	return true
}

func (b *browser) resume(record ports.SessionRecord) {
	if b.dialog.Close(); record.ID != b.deps.Current {
		b.deps.Resume(record)
	}
}

func (b *browser) askToDelete() {
	record, ok := b.Selected()
	switch env := b.env; {
	case !ok:
	case record.ID == b.deps.Current:
		env.Toast(ui.Caution, env.T("This session is open. To delete it, use /clear."))
	default:
		widget.Confirm(env, widget.Confirmation{
			Title: env.T("Delete this session?"), Action: env.T("Delete"), Risky: true,
			Text:      env.T("“%s” will be gone for good. Files that it changed stay as they are.", b.title(record)),
			Confirmed: func() { b.delete(record.ID) },
		})
	}
}

func (b *browser) delete(id string) {
	b.env.Go(func(ctx context.Context) func() {
		if err := b.deps.Store.Delete(ctx, id); err != nil {
			return func() { b.env.Toast(ui.Bad, err.Error()) }
		}
		return b.load
	})
}
