// Package shell is the main screen of the terminal UI. It holds chats and shows one
// or the dashboard, and has what belongs to the process: themes, language, settings, the editors, the
// guide, the buddy, opening sessions and leaving. Each feature is a small type that
// owns its state and its actions, and features.go joins them to a chat.
package shell

import (
	"errors"
	"io/fs"
	"slices"
	"sync"

	"icode/adapters/tui/chat"
	"icode/adapters/tui/notify"
	"icode/adapters/tui/themeedit"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/workflow"
	"icode/ports"
)

// Terminal is what the shell asks of the program that shows it.
type Terminal interface {
	// Post runs a callback on the UI's goroutine, from another.
	Post(callback func())
	// Update is Post for a callback that says whether it has changed the screen.
	Update(callback func() (paint bool))
	// Exit ends the program, with an error to report or nil.
	Exit(error)
	// Leave ends it at the user's wish, and asks first if that would lose changes or stop jobs.
	Leave()
	Suspend()
	Edit(text string, done func(edited string))
	SetTitle(title string)
}

// Deps is the core as the shell sees it, by feature. All that does I/O is called off the UI's goroutine.
type Deps struct {
	Chat      chat.Deps
	Sessions  SessionDeps
	Editors   EditorDeps
	Settings  SettingsDeps
	Themes    themeedit.Deps
	Notifier  *notify.Notifier
	Manual    fs.FS // the pages of the guide
	Buddies   ports.Buddies
	Workflows ports.Workflows
	// Keys reads the user's file of keys. It alone is called before the first frame, whose footer shows them.
	Keys func() (ports.Node, error)
	// SystemLanguage is what the language "system" stands for.
	SystemLanguage string
}

// Launch says which session to start with.
type Launch struct {
	ports.OpenOptions
	// Continue takes the directory's latest session, if it has one.
	Continue bool
	// Prompt is the first message. It stays a draft if no session opens.
	Prompt string
	// Tasks each get a session, and the dashboard shows them.
	Tasks []string
	// Settings holds until the session is open, so that the first frame looks as later ones do.
	Settings ports.Settings
}

// Shell is a ui.Widget.
type Shell struct {
	env      ui.Env
	terminal Terminal
	deps     Deps
	launched ports.Settings // as the process found them

	roster *roster
	guests *guests
	board  *board
	keys   userKeys
	title  string // the terminal's

	themes    *themeedit.Switcher
	locale    locale
	buddy     *companion
	quitter   *quitter
	workflows *workflow.Manager
}

// New makes the shell with one chat, and starts opening its session in the background.
func New(env ui.Env, terminal Terminal, deps Deps, launch Launch) *Shell {
	s := &Shell{
		env:      env,
		terminal: terminal,
		deps:     deps,
		launched: launch.Settings,
		locale:   locale{catalogue: env.Catalogue, system: deps.SystemLanguage},
	}
	if launch.Settings != nil {
		s.locale.follow(launch.Settings)
	}
	s.themes = themeedit.New(env, deps.Themes, s.Warn)
	s.buddy = newCompanion(env, deps.Buddies, func() (model, language string) {
		return s.roster.current.State.Info.Model, s.locale.current
	})
	s.quitter = &quitter{env: env, terminal: terminal, loss: s.Loss, stop: func() bool { return s.roster.current.Stop() }}
	s.workflows = newWorkflows(env, terminal, deps)
	s.roster = &roster{env: env, build: s.buildChat, switched: s.switched}
	s.guests = &guests{hub: deps.Sessions.Hub, roster: s.roster, launch: launch.OpenOptions}
	s.roster.settled = s.guests.admit
	s.board = &board{
		env: env, roster: s.roster, guests: s.guests, deps: deps.Chat, edit: terminal.Edit,
		opener: func() opener { return s.openerFor(s.roster.current) },
	}
	first := s.roster.add(launch.OpenOptions)
	s.roster.show(first)
	if launch.Settings != nil {
		first.Config.Adopt(launch.Settings)
	}
	s.openerFor(first).launch(launch, s.board.open)
	s.guests.watch(terminal)
	s.buddy.pet.Refresh()
	return s
}

func (s *Shell) buildChat(wanted ports.OpenOptions) *pane {
	p := &pane{outer: s.env, terminal: s.terminal, roster: s.roster, notifier: *s.deps.Notifier}
	p.Chat = chat.New(p.env(), chat.Host{
		Post:            p.post,
		Edit:            s.terminal.Edit,
		Open:            func(options ports.OpenOptions) { s.openerFor(p).open(options) },
		Start:           func(opening chat.Opening) { s.openerFor(p).start(opening) },
		Others:          func() chat.Tally { return s.roster.others(p) },
		OfferToLeave:    s.quitter.offerToLeave,
		DrawSidebarFoot: s.buddy.draw,
		Observe:         func(event ports.Event) { s.observe(p, event) },
		SettingsChanged: func() { s.followSettings(p) },
		SubjectChanged:  func() { s.subjectChanged(p) },
	}, s.deps.Chat, wanted)
	s.keys.bind(p, s.actionsFor(p), s.deps.Keys)
	return p
}

// switched reads the settings again, since they may have been saved from another chat.
func (s *Shell) switched() {
	p := s.roster.current
	if p.visible && p.guest.unheld && p.opening == 0 {
		s.openerFor(p).hold(s.guests.launch.Mode)
	}
	if p.State.IsOpen() {
		p.Config.Reread()
		s.setTitle()
	}
}

// followSettings takes the theme and the language from the settings of the current chat.
func (s *Shell) followSettings(p *pane) {
	settings := p.Config.Settings()
	if p != s.roster.current || settings == nil {
		return
	}
	s.themes.Follow(settings)
	if s.locale.follow(settings) {
		for _, p := range s.roster.panes {
			p.Reword()
		}
	}
}

func (s *Shell) subjectChanged(p *pane) {
	s.roster.follow(p)
	s.setTitle()
}

func (s *Shell) observe(p *pane, event ports.Event) {
	switch event.(type) {
	case ports.Delta, ports.CallOutput:
		return // the bulk of all events, and no news for the shell
	case ports.SessionInfo:
		s.workflows.FollowModes()
	case ports.TurnEnded:
		s.buddy.pet.Refresh()
		if p.guest.unheld { // its opener takes the result
			s.subjectChanged(p)
			return
		}
	default:
	}
	p.notifier.Apply(event, p.Config.Settings(), p.State.Subject())
	s.subjectChanged(p)
}

// Draw implements ui.Widget.
func (s *Shell) Draw(c ui.Canvas) {
	s.themes.Draw(c, func(c ui.Canvas) {
		if p := s.roster.current; s.roster.overview {
			s.board.draw(c)
		} else {
			p.guard(func() { p.Draw(c) })
		}
	})
}

// Handle gives input to the dashboard or the current chat. While the theme editor
// has the keyboard, only the keys of actions get past it.
func (s *Shell) Handle(input ui.Input) (used bool) {
	p := s.roster.current
	switch _, editing := s.themes.Editing(); {
	case editing && s.themes.Handle(input):
		return true
	case editing:
		key, _ := input.(ui.Key)
		a, bound := p.Actions().ForKey(key.Name)
		return bound && !a.Yields && a.Try(s.env, "")
	case s.roster.overview:
		return s.board.handle(input)
	}
	p.guard(func() { used = p.Handle(input) })
	return used
}

// Unsaved implements ui.Draft.
func (s *Shell) Unsaved() bool { return s.themes.Unsaved() }

// Warn shows a warning that belongs to no session.
func (s *Shell) Warn(warning ports.Warning) { s.roster.current.Warn(warning) }

// Close lets go of every session, once the program has stopped.
func (s *Shell) Close() error {
	failures := make([]error, len(s.roster.panes))
	var closing sync.WaitGroup
	closing.Go(s.workflows.Close)
	for i, p := range s.roster.panes {
		closing.Go(func() { failures[i] = p.Close() })
	}
	closing.Wait()
	return errors.Join(failures...)
}

// Farewell is what to leave in the terminal: unsent drafts, and the ways back.
func (s *Shell) Farewell() []string {
	lines := slices.Clone(s.roster.wrecks)
	if s.board.screen != nil && s.board.screen.Draft() != "" {
		lines = append(lines, s.env.T("Your unsent draft:"), s.board.screen.Draft(), "")
	}
	finishedGuest := func(p *pane) bool { return p.guest.unheld && !p.State.Running }
	own := slices.DeleteFunc(slices.Clone(s.roster.panes), finishedGuest)
	for _, p := range own {
		lines = append(lines, p.Farewell(len(own) > 1)...)
	}
	return lines
}
