// Package workbench is the screen that the model and agent editors share: a list
// of profiles, the pages of the chosen one, and buttons. It guards unsaved
// changes, and changes nothing while it is locked.
package workbench

import (
	"context"
	"slices"
	"strconv"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
)

// Item is a profile in the list. One that is not saved yet has no ID.
type Item struct {
	ID, Label string
	// Marked is the one that new sessions use.
	Marked bool
}

// Reader fetches a listed profile, or "" if there is none. Take runs on the UI's
// goroutine and makes it the draft, or after an error drops the draft.
type Reader func(id string) (take func(), err error)

// Subject is what is being edited.
type Subject interface {
	// List runs off the UI's goroutine, as does its Reader.
	List() ([]Item, Reader)
	// Pages lays the draft out.
	Pages() []*Page
	// Buttons follow Save.
	Buttons() []widget.Button
	Dirty() bool
	Save()
}

// Bench is the screen.
type Bench struct {
	env     ui.Env
	subject Subject
	// locked says why nothing may be changed now, or "".
	locked func() ui.Msg
	dialog *widget.Dialog
	close  func()

	items   []Item
	current string
	list    *widget.List[Item]
	pages   []*Page
	tabs    widget.Tabs
	page    int // the one to show once there are pages
	buttons widget.Buttons
	zone    zone
	status  ui.Span
	written ui.Span // the status of the last write, which another edit outdates

	loads            int // counts them, so that only the last is shown
	loading, writing bool
	held             []ui.Input // what was typed meanwhile
}

// New makes a bench, to be opened.
func New(env ui.Env, title string, subject Subject, locked func() ui.Msg) *Bench {
	b := &Bench{env: env, subject: subject, locked: locked}
	b.list = widget.NewList(env, nil,
		widget.ListOptions[Item]{Row: b.row, Moved: b.moved, Choose: func(Item) { b.focus(inPage) }, SelectFirst: true})
	b.dialog = &widget.Dialog{Title: title, Body: body{b}, Docked: true}
	return b
}

// Open shows a profile, or else the marked one, at one of its pages.
func (b *Bench) Open(id string, page int) {
	b.page = page
	b.close = b.env.Push(b)
	b.load(id)
}

func (b *Bench) load(id string) {
	b.loads++
	b.loading = true
	serial := b.loads
	b.env.Go(func(context.Context) func() {
		show := b.fetch(id)
		return func() {
			if serial == b.loads {
				show()
				b.release()
			}
		}
	})
}

// release handles what was typed while the bench waited for the disk.
func (b *Bench) release() {
	held := b.held
	b.held = nil
	for _, input := range held {
		b.env.Send(input)
	}
}

// fetch is background work. It reads the list and a profile, or the nearest that there is.
func (b *Bench) fetch(id string) (show func()) {
	items, read := b.subject.List()
	id = nearest(items, id)
	take, err := read(id)
	return func() {
		b.loading = false
		b.setItems(items, id)
		if take(); err != nil {
			b.Fail(err)
		}
		b.Refresh()
	}
}

func nearest(items []Item, id string) string {
	if len(items) == 0 {
		return ""
	}
	at := slices.IndexFunc(items, func(item Item) bool { return item.ID == id })
	if at < 0 {
		at = max(0, slices.IndexFunc(items, func(item Item) bool { return item.Marked }))
	}
	return items[at].ID
}

func (b *Bench) setItems(items []Item, current string) {
	b.items, b.current = items, current
	b.list.SetItems(items)
	b.selectCurrent()
}

func (b *Bench) selectCurrent() {
	b.list.SelectWhere(func(item Item) bool { return item.ID == b.current })
}

func (b *Bench) moved(item Item) {
	if item.ID == b.current {
		return
	}
	b.selectCurrent()
	b.Leave(func() {
		b.current, b.status = item.ID, ui.Span{}
		b.selectCurrent()
		b.load(item.ID)
	})
}

// Leave goes on at once, or after the user agrees to lose what is not saved.
func (b *Bench) Leave(then func()) {
	if !b.Unsaved() {
		then()
		return
	}
	widget.Confirm(b.env, widget.Confirmation{
		Title: b.env.T("Unsaved changes"), Text: b.env.T("This profile has changes that are not saved."),
		Action: b.env.T("Discard them"), Decline: b.env.T("Keep editing"), Risky: true, Confirmed: then,
	})
}

// Unsaved implements ui.Draft.
func (b *Bench) Unsaved() bool { return !b.loading && b.subject.Dirty() }

// Begin lists the subject's draft as a new profile, and puts the keyboard in its first page.
func (b *Bench) Begin(label string) {
	saved := slices.DeleteFunc(slices.Clone(b.items), func(item Item) bool { return item.ID == "" })
	b.setItems(append(saved, Item{Label: label}), "")
	b.status, b.pages, b.page = ui.Span{}, nil, 0
	b.Refresh()
	b.focus(inPage)
}

// Refresh lays the draft out again, and keeps the user's place.
func (b *Bench) Refresh() {
	old := b.pages
	if old != nil {
		b.page = b.tabs.Current()
	}
	b.pages, b.tabs = b.subject.Pages(), widget.Tabs{}
	for i, page := range b.pages {
		if page.finish(); i < len(old) {
			page.moveTo(old[i].place())
		}
		b.tabs.Pages = append(b.tabs.Pages, widget.Tab{Title: page.title, Body: pane{b, page}})
	}
	b.tabs.Show(min(b.page, len(b.pages)-1))
	b.focus(b.zone)
}

// Write does work that changes files, while the screen waits. If it succeeds, then
// runs, and the profile that it names is read again.
func (b *Bench) Write(work func(context.Context) (id string, err error), then func(id string)) {
	if b.refuses() {
		return
	}
	b.writing = true
	b.env.Go(func(ctx context.Context) func() {
		id, err := work(ctx)
		if err != nil {
			return func() { b.writing, b.held = false, nil; b.Fail(err) }
		}
		show := b.fetch(id)
		return func() {
			b.writing = false
			then(id)
			show()
			b.written = b.status
			b.release()
		}
	})
}

// Ask does work that waits for a server, and that Esc abandons.
func (b *Bench) Ask(message string, work func(context.Context) (then func())) {
	wanted, abandon := context.WithCancel(context.Background())
	waiting := &widget.Dialog{Title: b.dialog.Title, Width: 60,
		Body: widget.NewForm(widget.Paragraph(theme.Muted, message)), Closed: abandon}
	waiting.Hints = []widget.Hint{waiting.Escape(b.env.T("cancel"))}
	b.status = ui.Span{}
	waiting.Open(b.env)
	b.env.Go(func(program context.Context) func() {
		defer context.AfterFunc(program, abandon)()
		then := work(wanted)
		return func() {
			if waiting.IsOpen() {
				waiting.Close()
				then()
			}
		}
	})
}

// Say reports a success above the buttons.
func (b *Bench) Say(text string) { b.status = ui.Ink(theme.Success, "✓ "+text) }

// Fail reports an error there.
func (b *Bench) Fail(err error) {
	message := err.Error()
	for _, page := range b.pages {
		message = page.relabel(message)
	}
	b.status = ui.Ink(theme.Error, "✗ "+message)
}

// refuses says why, if the bench is locked.
func (b *Bench) refuses() bool {
	why := b.locked()
	if why != "" {
		b.env.Toast(ui.Caution, b.env.T(why))
	}
	return why != ""
}

func (b *Bench) readOnly() bool { return b.loading || b.writing || b.locked() != "" }

// FreeName numbers a name until it is not taken.
func FreeName(name, separator string, taken func(string) bool) string {
	free := name
	for n := 2; taken(free); n++ {
		free = name + separator + strconv.Itoa(n)
	}
	return free
}
