package shell

import (
	"context"
	"slices"

	"icode/adapters/tui/chat"
	"icode/adapters/tui/ui"
	"icode/ports"
)

// roster is the chats of the process, and which of them is on the screen.
type roster struct {
	env ui.Env
	// build makes a chat that has no session yet.
	build func(wanted ports.OpenOptions) *pane
	// switched runs when another chat is the current one, and settled when an opening has ended.
	switched, settled func()

	panes []*pane // oldest first
	// current is on the screen, unless the dashboard is, which overview says.
	current, previous *pane
	overview          bool
	// wrecks is what to print at the end about chats that panicked.
	wrecks []string
}

func (r *roster) add(wanted ports.OpenOptions) *pane {
	p := r.build(wanted)
	r.panes = append(r.panes, p)
	return p
}

func (r *roster) find(id string) *pane {
	return r.first(func(p *pane) bool { return id != "" && p.State.Info.ID == id })
}

func (r *roster) first(match func(*pane) bool) *pane {
	if i := slices.IndexFunc(r.panes, match); i >= 0 {
		return r.panes[i]
	}
	return nil
}

// show puts a chat on the screen. The others go on, unseen.
func (r *roster) show(p *pane) {
	r.overview = false
	r.choose(p)
}

// choose makes a chat the current one, behind the dashboard if that is up.
func (r *roster) choose(p *pane) {
	if r.current != nil && r.current != p {
		r.current.setVisible(false)
		r.previous = r.current
	}
	r.current = p
	p.setVisible(!r.overview)
	r.switched()
}

func (r *roster) showOverview() {
	r.overview = true
	r.current.setVisible(false)
}

// drop takes a chat away and closes it. Another must be left.
func (r *roster) drop(p *pane, closed func()) {
	if p.gone {
		return
	}
	p.gone, p.visible = true, false
	for _, l := range p.layers {
		l.lower()
	}
	r.panes = slices.DeleteFunc(r.panes, func(other *pane) bool { return other == p })
	if r.current == p {
		r.current = nil
		r.choose(r.fallback())
	}
	r.settled()
	r.env.Go(func(context.Context) func() {
		err := p.Close()
		return func() {
			r.env.Complain(err)
			closed()
		}
	})
}

// fallback is where to go when the current chat has gone: back, or else to the user's newest.
func (r *roster) fallback() *pane {
	if r.previous != nil && !r.previous.gone {
		return r.previous
	}
	for _, p := range slices.Backward(r.panes) {
		if !p.guest.unheld {
			return p
		}
	}
	return r.panes[0]
}

// crashed closes a chat that has panicked, since its screen can no longer be trusted.
// With no other to go on, the panic ends the program.
func (r *roster) crashed(p *pane, detail string) {
	if p.gone {
		return
	}
	if len(r.panes) == 1 {
		panic(detail)
	}
	notice := r.env.T("“%s” stopped because of a bug in icode. It is saved, and /resume %s opens it again.",
		p.name(), ports.ShortID(p.State.Info.ID))
	r.wrecks = append(append(r.wrecks, detail), p.Farewell(true)...)
	r.drop(p, func() {})
	r.current.Note(ui.Bad, notice)
	if r.overview {
		r.env.Toast(ui.Bad, notice)
	}
}

// reload has the user's sessions read the settings again.
func (r *roster) reload() {
	for _, p := range r.panes {
		if p == r.current || p.State.IsOpen() && p.guest.id == "" {
			p.Config.Reload()
		}
	}
}

// others counts the chats but one.
func (r *roster) others(except *pane) (tally chat.Tally) {
	for _, p := range r.panes {
		if p != except {
			tally.Add(p.Chat)
		}
	}
	return tally
}

// nextInNeed is the next chat that waits for the user, or else the next whose end they have not seen.
func (r *roster) nextInNeed() *pane {
	i := slices.Index(r.panes, r.current)
	round := slices.Concat(r.panes[i+1:], r.panes[:i+1])
	for _, needs := range []func(*pane) bool{
		func(p *pane) bool { return p.Outline.Status() == chat.Waiting },
		func(p *pane) bool { return p.unseen },
	} {
		if i := slices.IndexFunc(round, func(p *pane) bool { return !p.visible && needs(p) }); i >= 0 {
			return round[i]
		}
	}
	return nil
}

// follow tells the user when a hidden chat starts to wait or ends its turn.
func (r *roster) follow(p *pane) {
	before := p.status
	p.status = p.Outline.Status()
	if p.status == before || p.visible {
		return
	}
	ended := (before == chat.Working || before == chat.Waiting) && (p.status == chat.Done || p.status == chat.Failed)
	p.unseen = ended && !p.guest.unheld
	// The questions of attempts and of a room are asked in a dialog, which the message would cover.
	if r.overview || p.guest.unheld && len(r.current.layers) > 0 {
		return
	}
	way := "/next"
	if key := r.current.Actions().KeyLabel("next"); key != "" {
		way = key
	}
	switch {
	case p.status == chat.Waiting:
		r.env.Toast(ui.Caution, r.env.T("“%s” needs you. %s goes there.", p.name(), way))
	case p.unseen && p.status == chat.Failed:
		r.env.Toast(ui.Bad, r.env.T("“%s” has failed. %s goes there.", p.name(), way))
	case p.unseen:
		r.env.Toast(ui.Good, r.env.T("“%s” is done.", p.name()))
	}
}
