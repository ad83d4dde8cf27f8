package composer

import (
	"context"

	"icode/adapters/tui/editor"
	"icode/adapters/tui/ui"
)

// topic is what a pop-up lists.
type topic int

const (
	commands topic = iota
	arguments
	agents
	models
	files
	history
)

// popup is the list above the composer.
type popup struct {
	env   ui.Env
	grown bool // there is more to list than the last search saw
	listing
	topic         topic
	title         string
	query         string
	selected, top int

	// search, if set, runs in the background, one query at a time.
	search    func(ctx context.Context, query string) listing
	searching bool
	settled   func() // what waits for the listing of the current query
	closed    context.Context
	close     context.CancelFunc

	filter *editor.Editor // takes the typing, if the draft does not
}

// listing is the answer to a query.
type listing struct {
	choices []choice
	note    string
}

// choice is a row of a pop-up.
type choice struct {
	label, detail, group string
	disabled             bool
	// take is told whether the key was Enter, which may send, or Tab, which only completes.
	take func(enter bool)
}

func (p *popup) list(l listing) { p.listing, p.selected, p.top = l, 0, 0 }

// ask searches for a query. The last listing shows until its answer comes, and
// queries that are overtaken meanwhile are never run.
func (p *popup) ask(query string) {
	if p.query = query; p.searching {
		return
	}
	grown := p.grown
	p.searching, p.grown = true, false
	p.env.Go(func(ctx context.Context) func() {
		defer context.AfterFunc(ctx, p.close)()
		found := p.search(p.closed, query)
		return func() {
			if p.closed.Err() != nil {
				return
			}
			p.searching = false
			if grown && p.selected < len(found.choices) {
				p.listing = found // the cursor stays where the user has put it
			} else {
				p.list(found)
			}
			if settled := p.settled; p.query != query || p.grown {
				p.ask(p.query)
			} else if settled != nil {
				p.settled = nil
				settled()
			}
		}
	})
}

func (c *Composer) popupInput(input ui.Input) bool {
	p := c.completer.popup
	key, _ := input.(ui.Key)
	switch name := key.Name; {
	case name == "esc" || name == "ctrl+c":
		c.completer.closePopup()
	case name == "up" || name == "ctrl+p":
		p.step(-1)
	case name == "down" || name == "ctrl+n" || (name == "ctrl+r" && p.topic == history):
		p.step(1)
	case name == "pgup" || name == "pgdn":
		p.move(map[string]int{"pgup": -maxPopupRows, "pgdn": maxPopupRows}[name])
	case (name == "enter" || name == "tab") && p.searching:
		resume := c.await()
		p.settled = func() { resume(func() { c.Handle(key) }) }
	case (name == "enter" || name == "tab") && len(p.choices) > 0:
		p.choices[p.selected].take(name == "enter")
	case p.filter == nil:
		return false
	case name == "enter" || name == "tab":
	case !p.filter.Handle(input):
		return false
	case p.filter.Text() != p.query:
		p.ask(p.filter.Text())
	}
	return true
}

// step moves the selection by one, round the ends.
func (p *popup) step(by int) {
	if count := len(p.choices); count > 0 {
		p.selected = (p.selected + by + count) % count
	}
}

func (p *popup) move(by int) { p.selected = max(0, min(p.selected+by, len(p.choices)-1)) }
