package shell

import (
	"context"
	"slices"

	"icode/adapters/tui/chat"
	"icode/ports"
)

// maxDeparted is how many closed sessions of others stay listed.
const maxDeparted = 20

// guestState is set for a session that another client of the hub opened, such as a thread.
type guestState struct {
	id       string
	unheld   bool // the user has not gone to it
	departed bool // it has closed
}

// guests gives a hidden chat to each session that others open. It takes no hold on
// one, so that the session closes when its opener is done with it.
type guests struct {
	hub    ports.Hub
	roster *roster
	launch ports.OpenOptions
	// arrivals wait while the shell opens sessions itself, since they may be those.
	arrivals []ports.LiveSession
}

func (g *guests) watch(terminal Terminal) {
	g.roster.env.Go(func(ctx context.Context) func() {
		for change := range g.hub.WatchLive(ctx) {
			terminal.Post(func() { g.hear(change) })
		}
		return nil
	})
}

func (g *guests) hear(change ports.LiveChange) {
	if !change.Closed {
		g.arrivals = append(g.arrivals, change.LiveSession)
		g.admit()
		return
	}
	g.arrivals = slices.DeleteFunc(g.arrivals, func(live ports.LiveSession) bool { return live.ID == change.ID })
	if p := g.paneOf(change.ID); p != nil && p.guest.unheld {
		p.guest.departed = true
		g.forgetOldest()
	}
}

// paneOf also finds a guest whose session is still being read.
func (g *guests) paneOf(id string) *pane {
	return g.roster.first(func(p *pane) bool { return p.State.Info.ID == id || p.guest.unheld && p.guest.id == id })
}

func (g *guests) admit() {
	if g.roster.first(func(p *pane) bool { return p.opening > 0 }) != nil {
		return
	}
	arrivals := g.arrivals
	g.arrivals = nil
	for _, live := range arrivals {
		p := g.paneOf(live.ID)
		if p == nil {
			p = g.roster.add(g.launch)
		} else if !p.guest.departed {
			continue
		}
		p.guest = guestState{id: live.ID, unheld: true}
		g.attach(p, live)
	}
}

func (g *guests) attach(p *pane, live ports.LiveSession) {
	p.Conn.Queue(func(ctx context.Context) func() {
		show := p.Attach(ctx, live)
		return func() {
			if show(); !p.State.IsOpen() && len(g.roster.panes) > 1 { // it closed before it could be read
				g.roster.drop(p, func() {})
			} else if p.guest.departed { // it closed while it was read, and only now can show itself unused
				g.forgetOldest()
			}
		}
	})
}

// readmit lists a session again that the user has closed, if its opener still has it open.
func (g *guests) readmit(id string) {
	for _, live := range g.hub.Live() {
		if live.ID == id {
			g.hear(ports.LiveChange{LiveSession: live})
		}
	}
}

func (g *guests) forgetOldest() {
	kept := 0
	for _, p := range slices.Backward(slices.Clone(g.roster.panes)) {
		if !p.guest.departed || p == g.roster.current {
			continue
		}
		if kept++; kept > maxDeparted || p.State.IsOpen() && p.Outline.Status() == chat.Unused {
			g.roster.drop(p, func() {})
		}
	}
}
