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
}

// sessions finds and opens the session that a chat shows.
type sessions struct {
	SessionDeps
	env      ui.Env
	chat     *chat.Chat
	setUp    func()
	exit     func(error)
	userHome string
}

func (s sessions) actions() action.Table {
	return action.Table{
		{
			Name:     "new",
			Help:     "Start a new session, and keep this one",
			More:     "The agent, approval mode and directory carry over, and so does a model that you switched to.",
			Disabled: s.chat.State.NeedsIdle,
			Run:      func(string) { s.startWith("") },
		},
		{
			Name:     "sessions",
			Keys:     []string{"f1"},
			Footer:   "Sessions",
			Spare:    1,
			Help:     "Browse, resume and delete sessions",
			Disabled: s.chat.State.NeedsIdle,
			Run:      action.Plain(s.browse),
		},
		{
			Name:  "resume",
			Usage: "[id]",
			Help:  "Go back to the latest chat",
			More: "It takes the latest other chat of this directory, or else of any. " +
				"With an id, or the start of one, it takes that session.",
			Disabled: s.chat.State.NeedsIdle,
			Run:      s.resume,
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
	browser.New(s.env, browser.Deps{
		Store:    s.Store,
		Search:   s.Archive.Search,
		Current:  s.chat.State.Info.ID,
		Dir:      s.chat.State.Dir(),
		UserHome: s.userHome,
		Resume:   func(record ports.SessionRecord) { s.resume(record.ID) },
	}).Open(s.env)
}

// launch opens the first session.
func (s sessions) launch(launch Launch) {
	s.chat.Conn.Queue(func(ctx context.Context) func() {
		options := launch.OpenOptions
		if launch.Continue {
			latest, err := s.Switcher.Latest(ctx, options.Dir)
			if err != nil {
				return func() { s.exit(err) }
			}
			options.Resume = latest
		}
		show, err := s.connect(ctx, options)
		return func() {
			if err != nil && namedOnCommandLine(options, ports.AsError(err).Code) {
				s.exit(err)
				return
			}
			s.opened(options, show, err)
			if launch.Prompt != "" {
				s.chat.Enter(launch.Prompt)
			}
			if launch.Continue && options.Resume == "" {
				s.env.Toast(ui.Info, s.env.T("This directory has no earlier session, so this is a new one."))
			}
		}
	})
}

// namedOnCommandLine reports whether a failure is one of a flag, which the shell is the place to mend.
func namedOnCommandLine(options ports.OpenOptions, code ports.Code) bool {
	switch code {
	case ports.CodeSessionNotFound, ports.CodeSessionAmbiguous, ports.CodeSessionBusy:
		return true
	case ports.CodeAgentNotFound:
		return options.Agent != ""
	case ports.CodePersonaNotFound:
		return true
	case ports.CodeModelNotFound:
		return options.Model != ""
	default:
		return false
	}
}

// open switches to another session. If that fails, the open one stays.
func (s sessions) open(options ports.OpenOptions) {
	s.chat.Conn.Queue(func(ctx context.Context) func() {
		show, err := s.connect(ctx, options)
		return func() { s.opened(options, show, err) }
	})
}

// connect is the part of opening that is queued work. Show is the part for the UI's goroutine.
func (s sessions) connect(ctx context.Context, options ports.OpenOptions) (show func(), err error) {
	session, err := s.Hub.Open(ctx, attended(options))
	if err != nil {
		return nil, err
	}
	return s.chat.Attach(ctx, session), nil
}

func attended(options ports.OpenOptions) ports.OpenOptions {
	options.Surface, options.Attended = ports.SurfaceTUI, true
	return options
}

// opened shows a session, or offers the way to mend what kept it from opening.
func (s sessions) opened(options ports.OpenOptions, show func(), err error) {
	if err == nil {
		show()
		return
	}
	if !s.chat.State.IsOpen() {
		s.chat.Want(options)
	}
	switch failure := ports.AsError(err); {
	case failure.Code == ports.CodeSessionDirMissing || failure.Code == ports.CodeWorkingDirMissing:
		s.env.Toast(ui.Caution, s.env.T("The session's working directory no longer exists. Choose another."))
		s.chat.Workdir.Ask(func(dir string) {
			options.Dir = dir
			s.open(options)
		})
	case s.chat.State.IsOpen():
		s.env.Complain(err)
	case failure.Code == ports.CodeModelNotConfigured:
		s.setUp()
	case failure.Code == ports.CodeInvalidInput, failure.Code == ports.CodeSandbox, failure.Code == ports.CodeStorage:
		s.chat.Note(ui.Bad, failure.Message)
		s.chat.Note(ui.Info, s.env.T("Once that is mended, /new starts a session."))
	default:
		s.chat.Note(ui.Bad, failure.Message)
		s.chat.Note(ui.Info, s.env.T("Choose a model with $ or an agent with #, or set a model up with /setup."))
	}
}

func (s sessions) startWith(persona string) { s.leave(func() { s.startNew(persona) }) }

// startNew opens a session that runs as this one does, or else with a persona and its agent.
func (s sessions) startNew(persona string) {
	launched := s.chat.State.Wanted
	options := launched
	options.Resume = ""
	s.chat.Conn.Queue(func(ctx context.Context) func() {
		if s.chat.Conn.Session() != nil {
			options = s.Switcher.Successor(s.chat.Conn.Session(), options)
		}
		if persona != "" {
			options.Persona, options.Agent = persona, launched.Agent
		}
		show, err := s.connect(ctx, options)
		return func() { s.opened(options, show, err) }
	})
}

func (s sessions) resume(id string) {
	if id == "" {
		s.leave(s.resumeLatest)
	} else if id != s.chat.State.Info.ID {
		s.leave(func() { s.open(ports.OpenOptions{Resume: id, Mode: s.chat.State.Mode()}) })
	}
}

func (s sessions) resumeLatest() {
	dir, current, mode := s.chat.State.Dir(), s.chat.State.Info.ID, s.chat.State.Mode()
	s.chat.Conn.Queue(func(ctx context.Context) func() {
		id, err := s.Switcher.PreviousChat(ctx, dir, current)
		switch {
		case err != nil:
			return func() { s.env.Complain(err) }
		case id == "":
			return func() { s.env.Toast(ui.Info, s.env.T("There is no earlier chat to resume.")) }
		}
		options := ports.OpenOptions{Resume: id, Mode: mode}
		show, err := s.connect(ctx, options)
		return func() { s.opened(options, show, err) }
	})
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
	s.chat.Conn.Queue(func(ctx context.Context) func() {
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
