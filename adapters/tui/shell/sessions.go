package shell

import (
	"cmp"
	"context"
	"strings"

	"icode/adapters/tui/action"
	"icode/adapters/tui/browser"
	"icode/adapters/tui/chat"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// SessionDeps is what opening and switching sessions needs.
type SessionDeps struct {
	Hub      ports.Hub
	Switcher ports.SessionSwitcher
	Store    ports.SessionStore
	Archive  ports.SessionArchive
	// OutsideWorktree gives, for a directory in a worktree, its counterpart in the checkout, and else the directory.
	OutsideWorktree func(dir string) string
}

// sessions has the commands that go from a chat to another session.
type sessions struct {
	opener
	userHome string
}

func (s sessions) actions() action.Table {
	return action.Table{
		{
			Name: "new",
			Help: "Start a new session, and keep this one",
			More: "The agent, approval mode and directory carry over, and so does a model that you switched to.",
			Run:  func(string) { s.start(chat.Opening{}) },
		},
		{
			Name:   "sessions",
			Keys:   []string{"f1"},
			Footer: "Sessions",
			Spare:  1,
			Help:   "Browse, resume and delete sessions",
			Run:    action.Plain(s.browse),
		},
		{
			Name:  "resume",
			Usage: "[id]",
			Help:  "Go back to the latest chat",
			More: "It takes the latest other chat of this directory, or else of any. " +
				"With an id, or the start of one, it takes that session.",
			Run: s.resume,
		},
		{
			Name:     "clear",
			Help:     "Delete this session, and start another",
			More:     "It asks first. Files that the session changed stay as they are.",
			Disabled: func() ui.Msg { return cmp.Or(s.chat.Conn.NeedsSession(), s.chat.State.NeedsIdle()) },
			Run:      action.Plain(s.confirmClear),
		},
	}
}

func (s sessions) browse() {
	current := s.chat.State.Info.ID
	if s.roster.overview {
		current = "" // there is a way to go even to that one
	}
	browser.New(s.env, browser.Deps{
		Store:    s.storeForBrowser(),
		Search:   s.Archive.Search,
		Current:  current,
		Dir:      s.chat.State.Dir(),
		UserHome: s.userHome,
		Resume:   func(record ports.SessionRecord) { s.resume(record.ID) },
	}).Open(s.env)
}

// browserStore deletes sessions through the hub, which knows those that are open.
type browserStore struct {
	ports.SessionStore
	hub ports.Hub
	// resting are the hidden chats that a deletion may close, by session.
	resting map[string]*pane
}

func (s sessions) storeForBrowser() browserStore {
	store := browserStore{SessionStore: s.Store, hub: s.Hub, resting: map[string]*pane{}}
	for _, p := range s.roster.panes {
		if p != s.chat && loss(s.env, []*pane{p}) == "" && p.Draft() == "" {
			store.resting[p.State.Info.ID] = p
		}
	}
	return store
}

func (s browserStore) Delete(ctx context.Context, id string) error {
	if p := s.resting[id]; p != nil {
		p.terminal.Post(func() { p.roster.drop(p, func() {}) })
		if err := p.Close(); err != nil {
			return err
		}
	}
	return s.hub.Delete(ctx, id)
}

func (s sessions) resume(id string) {
	if id != "" {
		s.start(chat.Opening{Resume: id})
		return
	}
	dir, current, mode := s.chat.State.Dir(), s.chat.State.Info.ID, s.chat.State.Mode()
	none := ports.Errorf(ports.CodeSessionNotFound, "%s", s.env.T("There is no earlier chat to resume."))
	s.run(errand{options: func(ctx context.Context) (ports.OpenOptions, error) {
		id, err := s.Switcher.PreviousChat(ctx, dir, current)
		if id == "" && err == nil {
			err = none
		}
		return ports.OpenOptions{Resume: id, Mode: mode}, err
	}})
}

func (s sessions) confirmClear() {
	text := s.env.T("Its conversation is deleted for good, and a new session starts. " +
		"Files that it changed stay as they are. To keep it, use /new.")
	widget.Confirm(s.env, widget.Confirmation{
		Title:     s.env.T("Delete this session?"),
		Text:      strings.TrimSpace(text + "\n\n" + jobsLost(s.env, s.chat.State.RunningJobs())),
		Action:    s.env.T("Delete"),
		Risky:     true,
		Confirmed: s.clear,
	})
}

func (s sessions) clear() {
	launch := attended(s.chat.State.Wanted)
	s.queue(s.chat, func(ctx context.Context) func() {
		if s.chat.Conn.Session() == nil {
			return func() { s.env.Complain(chat.ErrNoSession()) }
		}
		next, err := s.Switcher.Clear(ctx, s.chat.Conn.Session(), launch)
		show := func() {}
		if next != nil {
			show = s.chat.Attach(ctx, next)
		}
		return func() {
			show()
			s.env.Complain(err)
		}
	})
}
