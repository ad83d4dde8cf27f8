package chat

import (
	"context"

	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// launch opens the first session.
func (s *Screen) launch(launch Launch) {
	s.link.queue(func(ctx context.Context) func() {
		options := launch.OpenOptions
		if launch.Continue {
			var err error
			if options.Resume, err = s.deps.Switcher.Latest(ctx, options.Dir); err != nil {
				return func() { s.terminal.Exit(err) }
			}
		}
		show, err := s.connect(ctx, options)
		return func() {
			if err != nil && namedOnCommandLine(options, ports.AsError(err).Code) {
				s.terminal.Exit(err)
				return
			}
			s.opened(options, show, err)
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
	case ports.CodeModelNotFound:
		return options.Model != ""
	default:
		return false
	}
}

// open switches to another session. If that fails, the open one stays.
func (s *Screen) open(options ports.OpenOptions) {
	s.link.queue(func(ctx context.Context) func() {
		show, err := s.connect(ctx, options)
		return func() { s.opened(options, show, err) }
	})
}

// connect is the part of opening that is queued work. Show is the part for the UI's goroutine.
func (s *Screen) connect(ctx context.Context, options ports.OpenOptions) (show func(), err error) {
	session, err := s.deps.Hub.Open(ctx, attended(options))
	if err != nil {
		return nil, err
	}
	return s.take(ctx, session), nil
}

func attended(options ports.OpenOptions) ports.OpenOptions {
	options.Surface, options.Attended = ports.SurfaceTUI, true
	return options
}

// take puts a session in the place of the open one.
func (s *Screen) take(ctx context.Context, session ports.Session) (show func()) {
	closeErr := s.link.replace(session)
	snapshot, events := session.Watch(ctx)
	settings := s.deps.Settings(snapshot.Info.Dir)
	return func() {
		s.adopt(settings)
		s.load(session, snapshot)
		s.complain(closeErr)
		s.env.Go(func(context.Context) func() {
			for event := range events {
				s.terminal.Post(func() {
					if s.link.shown == session {
						s.apply(event)
					}
				})
			}
			return nil
		})
	}
}

func (s *Screen) load(session ports.Session, snapshot ports.Snapshot) {
	snapshot.Warnings, s.early = append(s.early, snapshot.Warnings...), nil
	s.link.shown, s.state = session, newState(snapshot)
	s.transcript.Load(snapshot)
	s.questions.Clear()
	for _, event := range snapshot.Running {
		s.questions.Apply(event)
	}
	s.locate()
}

// opened shows a session, or offers the way to mend what kept it from opening.
func (s *Screen) opened(options ports.OpenOptions, show func(), err error) {
	if err == nil {
		show()
		return
	}
	if !s.state.isOpen() {
		s.wanted = options
		s.locate()
	}
	switch failure := ports.AsError(err); {
	case failure.Code == ports.CodeSessionDirMissing || failure.Code == ports.CodeWorkingDirMissing:
		s.env.Toast(ui.Caution, s.env.T("The session's working directory no longer exists. Choose another."))
		s.askForDir(func(dir string) {
			options.Dir = dir
			s.open(options)
		})
	case s.state.isOpen():
		s.complain(err)
	case failure.Code == ports.CodeModelNotConfigured:
		s.setUp()
	case failure.Code == ports.CodeInvalidInput || failure.Code == ports.CodeSandbox || failure.Code == ports.CodeStorage:
		s.transcript.Note(ui.Bad, failure.Message)
		s.transcript.Note(ui.Info, s.env.T("Once that is mended, /new starts a session."))
	default:
		s.transcript.Note(ui.Bad, failure.Message)
		s.transcript.Note(ui.Info, s.env.T("Choose a model with $ or an agent with #, or set a model up with /setup."))
	}
}

// startNew opens a session that runs as this one does.
func (s *Screen) startNew() {
	options := s.wanted
	options.Resume = ""
	s.link.queue(func(ctx context.Context) func() {
		if s.link.session != nil {
			options = s.deps.Switcher.Successor(s.link.session, options)
		}
		show, err := s.connect(ctx, options)
		return func() { s.opened(options, show, err) }
	})
}

func (s *Screen) resume(id string) {
	if id == "" {
		s.resumeLatest()
	} else if id != s.state.info.ID {
		s.open(ports.OpenOptions{Resume: id, Mode: s.state.mode()})
	}
}

func (s *Screen) resumeLatest() {
	dir, current, mode := s.dir(), s.state.info.ID, s.state.mode()
	s.link.queue(func(ctx context.Context) func() {
		id, err := s.deps.Switcher.PreviousChat(ctx, dir, current)
		switch {
		case err != nil:
			return func() { s.complain(err) }
		case id == "":
			return func() { s.env.Toast(ui.Info, s.env.T("There is no earlier chat to resume.")) }
		}
		options := ports.OpenOptions{Resume: id, Mode: mode}
		show, err := s.connect(ctx, options)
		return func() { s.opened(options, show, err) }
	})
}

func (s *Screen) confirmClear() {
	widget.Confirm(s.env, widget.Confirmation{
		Title:  s.env.T("Delete this session?"),
		Text:   s.env.T("Its conversation is deleted for good, and a new session starts. Files that it changed stay as they are. To keep it, use /new."),
		Action: s.env.T("Delete"), Risky: true, Confirmed: s.clear,
	})
}

func (s *Screen) clear() {
	launch := attended(s.wanted)
	s.link.queue(func(ctx context.Context) func() {
		if s.link.session == nil {
			return func() { s.complain(errNoSession()) }
		}
		next, err := s.deps.Switcher.Clear(ctx, s.link.session, launch)
		show := func() {}
		if next != nil {
			show = s.take(ctx, next)
		}
		return func() {
			show()
			s.complain(err)
		}
	})
}

func (s *Screen) askForTitle() {
	widget.AskText(s.env, widget.Asking{
		Title:   s.env.T("Rename the session"),
		Help:    s.env.T("Leave it empty for an automatic title."),
		Text:    s.state.info.Title,
		Entered: func(title string) { s.runSlash("rename", title) },
	})
}
