// Package remembered is the screen of the memory: its proposals and entries, and the one that is selected in full.
package remembered

import (
	"cmp"
	"slices"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/domain/memory"
	"icode/ports"
)

const dialogWidth, dialogRows, maxListRows = 100, 26, 8

// Order runs /memory with an argument. Done gets the listing after it, on the UI's goroutine.
type Order func(argument string, done func(ports.MemoryListing))

// screen is the body of the dialog.
type screen struct {
	env     ui.Env
	order   Order
	listing ports.MemoryListing
	dialog  *widget.Dialog
	list    *widget.List[ports.MemoryEntry]
	detail  *widget.Text
	// waiting keeps a key that is held down from acting on an entry that has not been shown.
	waiting bool
}

// Open shows a listing.
func Open(env ui.Env, listing ports.MemoryListing, order Order) {
	s := &screen{env: env, order: order}
	s.detail = widget.NewText(s.layOutDetail)
	s.list = widget.NewList(env, nil, widget.ListOptions[ports.MemoryEntry]{
		Row:   s.row,
		Moved: func(ports.MemoryEntry) { s.followSelection() },
		Empty: func() string { return env.T("Nothing is remembered yet. /memory add TEXT saves a note.") },
	})
	s.dialog = &widget.Dialog{Title: env.T("Memory"), Width: dialogWidth, Rows: dialogRows, Body: s}
	s.show(listing)
	s.dialog.Open(env)
}

// show stays with the selected entry, or if that has gone or been kept, with its row.
func (s *screen) show(listing ports.MemoryListing) {
	selected, _ := s.list.Selected()
	same := func(e ports.MemoryEntry) bool { return e.ID == selected.ID && e.Status == selected.Status }
	row := slices.IndexFunc(listing.Entries, same)
	if row < 0 {
		row = min(slices.IndexFunc(s.listing.Entries, same), len(listing.Entries)-1)
	}
	s.listing, s.waiting = listing, false
	s.list.SetItems(listing.Entries)
	s.list.Select(max(row, 0))
	s.followSelection()
}

func (s *screen) followSelection() {
	s.detail.Set(s.layOutDetail)
	s.detail.ScrollTo(0)
	e, selected := s.list.Selected()
	target := " " + e.ID + "@" + e.Revision
	var hints []widget.Hint
	offer := func(key, label, argument string) {
		hints = append(hints, widget.Hint{Key: key, Label: label, Do: func() { s.run(argument) }})
	}
	switch {
	case !selected:
	case e.Status == ports.MemoryPending:
		offer("y", s.env.T("keep"), "keep"+target)
		offer("n", s.env.T("discard"), "discard"+target)
	case e.Pinned:
		offer("p", s.env.T("unpin"), "unpin"+target)
		offer("f", s.env.T("forget"), "forget"+target)
	default:
		offer("p", s.env.T("pin"), "pin"+target)
		offer("f", s.env.T("forget"), "forget"+target)
	}
	offer("u", s.env.T("undo"), "undo")
	s.dialog.Hints = append(hints,
		widget.Hint{Key: "↑↓", Label: s.env.T("select")},
		widget.Hint{Key: "PgUp PgDn", Label: s.env.T("scroll")},
		s.dialog.Escape(s.env.T("close")))
}

func (s *screen) run(argument string) {
	if !s.waiting {
		s.waiting = true
		s.order(argument, s.show)
	}
}

func (s *screen) row(e ports.MemoryEntry, width int) ui.Line {
	const stateWidth, scopeWidth = 10, 19
	state := widget.Cell(theme.Muted, "", stateWidth)
	if e.Status == ports.MemoryPending {
		state = widget.Cell(theme.Warning, s.env.T("proposed"), stateWidth)
	} else if e.Pinned {
		state = widget.Cell(theme.Accent, s.env.T("pinned"), stateWidth)
	}
	return ui.Line{
		widget.Cell(theme.Text, e.Title, max(0, width-stateWidth-scopeWidth-2)), {Text: "  "},
		state, widget.Cell(theme.Muted, string(e.Scope), scopeWidth),
	}
}

func (s *screen) layOutDetail(width int) (lines []ui.Line) {
	add := func(colour theme.Token, text string) {
		lines = append(lines, ui.WrapText(text, ui.Style{Fg: colour}, width)...)
	}
	if e, selected := s.list.Selected(); selected {
		add(theme.Primary, e.Title)
		add(theme.Text, e.Body)
		for _, remark := range memory.Remarks(e) {
			add(theme.Muted, "· "+remark)
		}
		lines = append(lines, nil)
		if old, found := memory.Shelf(s.listing.Entries).Find(e.Supersedes); found && e.Status == ports.MemoryPending {
			if memory.Proposed(e) == ports.MemoryArchive {
				add(theme.Warning, s.env.T("The agent proposes to archive this entry."))
			} else {
				add(theme.Warning, s.env.T("It would replace: %s", old.Title))
				add(theme.Muted, old.Body)
			}
			lines = append(lines, nil)
		}
		add(theme.Faint, e.Path)
	}
	for _, file := range s.listing.Skipped {
		add(theme.Warning, s.env.T("%s is skipped: %s", file.Path, file.Reason))
	}
	return lines
}

// Draw implements widget.Block.
func (s *screen) Draw(c ui.Canvas) {
	width, height := c.Size()
	listRows := min(max(s.list.Len(), 1), maxListRows, cmp.Or(height/3, 1))
	s.list.Draw(c.Sub(0, 0, width, listRows))
	for x := range width {
		c.Line(x, listRows, ui.Ink(theme.Faint, "─"))
	}
	s.detail.Draw(c.Sub(0, listRows+1, width, height-listRows-1))
}

// Height implements widget.Block.
func (s *screen) Height(int) int { return dialogRows }

// Focus implements widget.Control.
func (s *screen) Focus(on bool) { s.list.Focus(on) }

// Handle gives the arrows to the list, and the other keys to the entry's text.
func (s *screen) Handle(input ui.Input) bool {
	if name := widget.KeyName(input); name == "up" || name == "down" {
		return s.list.Handle(input)
	}
	return s.detail.Handle(input)
}
