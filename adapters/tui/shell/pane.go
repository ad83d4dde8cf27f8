package shell

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"icode/adapters/tui/chat"
	"icode/adapters/tui/notify"
	"icode/adapters/tui/question"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
)

// pane is a chat's share of the program, and its ui.Loop and ui.Layers. While the chat
// is hidden, its dialogs wait and its events paint nothing. A panic ends this chat alone.
type pane struct {
	*chat.Chat
	outer    ui.Env
	terminal Terminal
	roster   *roster
	notifier notify.Notifier

	layers  []*layer
	visible bool
	gone    bool
	// status is as of the last event, and unseen says that a turn ended while it was hidden.
	status chat.Status
	unseen bool
	// opening counts the sessions that are being opened for it.
	opening int
	guest   guestState
}

// layer is a dialog of the chat. It is on the screen while remove is set.
type layer struct {
	widget ui.Widget
	remove func()
}

func (l *layer) lower() {
	if l.remove != nil {
		l.remove()
		l.remove = nil
	}
}

func (p *pane) env() ui.Env { return ui.Env{Catalogue: p.outer.Catalogue, Loop: p, Layers: p} }

func (p *pane) setVisible(visible bool) {
	if visible == p.visible {
		return
	}
	p.visible, p.unseen = visible, false
	for _, l := range p.layers {
		if l.lower(); visible {
			l.remove = p.outer.Push(l.widget)
		}
	}
	p.SetVisible(visible)
}

// guard runs a part of the chat on the UI's goroutine.
func (p *pane) guard(work func()) {
	if p.gone {
		return
	}
	defer func() {
		if cause := recover(); cause != nil {
			p.roster.crashed(p, report(cause))
		}
	}()
	work()
}

func report(cause any) string { return fmt.Sprintf("%v\n%s", cause, debug.Stack()) }

// post is for the session's events.
func (p *pane) post(callback func()) {
	p.terminal.Update(func() (paint bool) {
		before := p.status
		p.guard(callback)
		// A dashboard paints by its spinners for as long as a session works.
		return p.visible || p.gone || p.status != before || p.roster.overview && p.status != chat.Working
	})
}

// Now implements ui.Loop.
func (p *pane) Now() time.Time { return p.outer.Now() }

// Go implements ui.Loop.
func (p *pane) Go(work func(context.Context) func()) {
	p.outer.Go(func(ctx context.Context) (then func()) {
		defer func() {
			if cause := recover(); cause != nil {
				detail := report(cause)
				then = func() { p.roster.crashed(p, detail) }
			}
		}()
		if result := work(ctx); result != nil {
			return func() { p.guard(result) }
		}
		return nil
	})
}

// After implements ui.Loop.
func (p *pane) After(d time.Duration, callback func()) (cancel func()) {
	return p.outer.After(d, func() { p.guard(callback) })
}

// Push implements ui.Layers.
func (p *pane) Push(widget ui.Widget) (remove func()) {
	l := &layer{widget: paneDialog{widget, p}}
	if p.layers = append(p.layers, l); p.visible {
		l.remove = p.outer.Push(l.widget)
	}
	return func() {
		l.lower()
		p.layers = slices.DeleteFunc(p.layers, func(other *layer) bool { return other == l })
	}
}

// Send implements ui.Layers. What was typed for one chat never reaches another.
func (p *pane) Send(input ui.Input) {
	if p.visible {
		p.outer.Send(input)
	} else {
		p.Handle(input)
	}
}

// Toast implements ui.Layers.
func (p *pane) Toast(tone ui.Tone, text string) {
	if !p.visible {
		text = p.name() + ": " + text
	}
	p.outer.Toast(tone, text)
}

// Copy implements ui.Layers.
func (p *pane) Copy(text string) { p.outer.Copy(text) }

// name is the session's title, short enough for a sentence.
func (p *pane) name() string { return ui.Line{{Text: p.Outline.Title()}}.Truncate(40).String() }

// paneDialog is a chat's dialog as the program sees it.
type paneDialog struct {
	widget ui.Widget
	pane   *pane
}

func (d paneDialog) Draw(c ui.Canvas) { d.pane.guard(func() { d.widget.Draw(c) }) }

// Handle lets the user leave a question, a room or a comparison open, and go to another session.
func (d paneDialog) Handle(input ui.Input) (used bool) {
	key, _ := input.(ui.Key)
	_, asks := d.widget.(*question.Card)
	dialog, framed := d.widget.(*widget.Dialog)
	leavable := asks || framed && dialog.Leavable
	a, bound := d.pane.Actions().ForKey(key.Name)
	d.pane.guard(func() {
		if leavable && bound && slices.Contains([]string{"dashboard", "next", "sessions", "new"}, a.Name) {
			a.Try(d.pane.outer, "")
			used = true
		} else {
			used = d.widget.Handle(input)
		}
	})
	return used
}

// Unsaved implements ui.Draft.
func (d paneDialog) Unsaved() bool {
	draft, ok := d.widget.(ui.Draft)
	return ok && draft.Unsaved()
}
