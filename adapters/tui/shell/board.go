package shell

import (
	"context"
	"strings"

	"icode/adapters/tui/action"
	"icode/adapters/tui/chat"
	"icode/adapters/tui/composer"
	"icode/adapters/tui/dashboard"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// board opens the dashboard, and does what is asked for there.
type board struct {
	env    ui.Env
	roster *roster
	guests *guests
	deps   chat.Deps
	edit   func(text string, done func(edited string))
	// opener starts sessions that run as that of the current chat does.
	opener func() opener

	screen *dashboard.Screen // nil until it is first opened
	// dir is where a task would start.
	dir string
}

func (b *board) actions() action.Table {
	return action.Table{
		{
			Name:      "dashboard",
			Cedes:     []string{"dashboard"},
			Keys:      []string{"f12"},
			CedesKeys: true,
			Footer:    "Dashboard",
			Spare:     1,
			Help:      "Watch and answer all sessions, and start tasks",
			Run:       action.Plain(b.toggle),
		},
		{
			Name:      "next",
			Cedes:     []string{"next"},
			Keys:      []string{"ctrl+]"},
			CedesKeys: true,
			Help:      "Go to the next session that needs you",
			More:      "Those that wait for an answer come first, and then those that ended while you were away.",
			Run:       action.Plain(b.goToNext),
		},
	}
}

func (b *board) goToNext() {
	if p := b.roster.nextInNeed(); p != nil {
		b.roster.show(p)
	} else {
		b.env.Toast(ui.Info, b.env.T("No other session needs you."))
	}
}

func (b *board) toggle() {
	if b.roster.overview {
		b.roster.show(b.roster.current)
	} else {
		b.open()
	}
}

func (b *board) open() {
	if b.screen == nil {
		b.screen = b.build()
	}
	b.roster.showOverview()
	b.screen.Select(b.roster.current.Chat)
	b.findDir()
}

// findDir leaves a worktree to its session: tasks start from the checkout.
func (b *board) findDir() {
	dir, outside := b.roster.current.State.Dir(), b.opener().OutsideWorktree
	b.dir = dir
	b.env.Go(func(context.Context) func() {
		found := outside(dir)
		return func() {
			if b.dir == dir {
				b.dir = found
			}
		}
	})
}

func (b *board) build() *dashboard.Screen {
	current := func() *chat.Chat { return b.roster.current.Chat }
	return dashboard.New(b.env, dashboard.Deps{
		Sessions: b.list,
		Current:  current,
		Open:     func(c *chat.Chat) { b.roster.show(b.paneOf(c)) },
		Close:    func(c *chat.Chat) { b.askToClose(b.paneOf(c)) },
		Start:    b.start,
		UserHome: b.deps.UserHome,
		Task: composer.Deps{
			Files: b.deps.Mentions, History: b.deps.History, EditOutside: b.edit,
			Dir:    func() string { return b.dir },
			Vision: func() bool { return current().State.Info.Vision },
		},
	})
}

func (b *board) paneOf(c *chat.Chat) *pane {
	return b.roster.first(func(p *pane) bool { return p.Chat == c })
}

func (b *board) list() []dashboard.Session {
	sessions := make([]dashboard.Session, len(b.roster.panes))
	for i, p := range b.roster.panes {
		sessions[i] = dashboard.Session{Chat: p.Chat, Unseen: p.unseen}
	}
	return sessions
}

func (b *board) start(task dashboard.Task) {
	if current := b.roster.current; !task.Shell && current.IsOwnCommand(task.Text) {
		b.roster.show(current)
		current.Submit(task.Submission)
		return
	}
	o := b.opener()
	opening := chat.Opening{Adjust: func(options *ports.OpenOptions) {
		options.Dir, options.Worktree = o.OutsideWorktree(options.Dir), task.InWorktree
	}}
	o.run(errand{options: o.optionsFor(opening), behind: true, ended: func(p *pane) {
		if p == nil {
			b.screen.Restore(task)
			return
		}
		p.Submit(task.Submission)
		b.screen.Started(p.Chat)
	}})
}

func (b *board) askToClose(p *pane) {
	switch {
	case len(b.roster.panes) == 1:
		b.env.Toast(ui.Info, b.env.T("This is the only session. Ctrl+Q leaves icode."))
		return
	case p.guest.unheld && !p.guest.departed:
		b.env.Toast(ui.Info, b.env.T("Another session or command has this one open, and closes it when it is done."))
		return
	}
	id := p.State.Info.ID
	if p.State.Running && p.guest.id == "" {
		id = "" // it stays live for a moment, until its turn has ended
	}
	closeIt := func() {
		b.roster.drop(p, func() { b.guests.readmit(id) })
		b.findDir()
	}
	lost := loss(b.env, []*pane{p})
	if p.Draft() != "" {
		lost = strings.TrimSpace(lost + "\n\n" + b.env.T("Its unsent draft is lost."))
	}
	if lost == "" {
		closeIt()
		return
	}
	widget.Confirm(b.env, widget.Confirmation{
		Title: b.env.T("Leave this session?"), Text: lost, Action: b.env.T("Leave"), Risky: true, Confirmed: closeIt,
	})
}

// draw lays a panic to the session whose conversation or question is showing.
func (b *board) draw(c ui.Canvas) { b.guard(func() { b.screen.Draw(c) }) }

func (b *board) handle(input ui.Input) (used bool) {
	b.guard(func() { used = b.screen.Handle(input) })
	return used
}

func (b *board) guard(work func()) {
	p := b.paneOf(b.screen.Selected())
	if p == nil {
		p = b.roster.current
	}
	p.guard(work)
}
