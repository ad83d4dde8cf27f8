// Package chat is the main screen: a transcript, a composer and the bars around
// them, joined to one session at a time. Another screen joins it as an action.
package chat

import (
	"cmp"
	"context"
	"io/fs"
	"path/filepath"
	"sync/atomic"

	"icode/adapters/tui/action"
	"icode/adapters/tui/composer"
	"icode/adapters/tui/notify"
	"icode/adapters/tui/question"
	"icode/adapters/tui/themeedit"
	"icode/adapters/tui/transcript"
	"icode/adapters/tui/ui"
	"icode/ports"
)

// Terminal is what the screen asks of the program that shows it.
type Terminal interface {
	// Post runs a callback on the UI's goroutine, from another.
	Post(callback func())
	// Exit ends the program, with an error to report or nil.
	Exit(error)
	// Leave ends it at the user's wish, and asks first if an editor has unsaved changes.
	Leave()
	Suspend()
	Edit(text string, done func(edited string))
	SetTitle(title string)
}

// Deps is the core as the screen sees it. All that does I/O is called off the UI's goroutine.
type Deps struct {
	Hub      ports.Hub
	Switcher ports.SessionSwitcher
	Slash    ports.Slash
	Store    ports.SessionStore
	Archive  ports.SessionArchive
	Changes  ports.Changes
	Models   ports.ModelProfiles
	Probe    ports.ModelProbe
	Settings func(dir string) ports.Settings
	// Editor reads the settings afresh for each call.
	Editor   func(dir string) ports.SettingsEditor
	Agents   func(dir string) []ports.AgentListing
	KeepMode func(context.Context, ports.ApprovalMode) error
	Files    ports.Files
	Mentions ports.Mentions
	History  ports.PromptHistory // nil if it is off
	Branch   func(ctx context.Context, dir string) string
	Notifier *notify.Notifier
	UserHome string
	Manual   fs.FS // the pages of the guide
	Buddies  ports.Buddies
	// SystemLanguage is what the language "system" stands for.
	SystemLanguage string

	// AgentProfiles edits the agents that a directory sees. Taking it reads nothing.
	AgentProfiles func(dir string) ports.AgentProfiles
	BuiltinAgents func() []ports.AgentProfile
	Themes        themeedit.Deps
}

// Launch says which session to start with.
type Launch struct {
	ports.OpenOptions
	// Continue takes the directory's latest session, if it has one.
	Continue bool
	// Settings holds until the session is open, so that the first frame looks as later ones do.
	Settings ports.Settings
}

// Screen is the chat. It is a ui.Widget.
type Screen struct {
	env      ui.Env
	terminal Terminal
	deps     Deps
	actions  action.Table

	link link
	// wanted is what the launch asked for, with what the user chose while no session was open.
	wanted   ports.OpenOptions
	state    state
	branch   string
	language string         // the one in use
	settings ports.Settings // as last read
	launched ports.Settings // as the process found them
	// reloadDue is set while changed settings wait for the turn to end.
	reloadDue bool
	// sharedDir is the working directory, for background work that is not handed it.
	sharedDir atomic.Pointer[string]
	early     []ports.Warning // those that came before the first session

	transcript *transcript.View
	composer   *composer.Composer
	sidebar    sidebar
	questions  *question.Desk
	themes     *themeedit.Switcher

	ticking bool // a frame of the spinner is due
	leaving bool // Ctrl+C was pressed a moment ago
	// handedBack is the prompt that a rollback put into the composer.
	handedBack string
}

// New makes the screen, and starts opening its session in the background.
func New(env ui.Env, terminal Terminal, deps Deps, launch Launch) *Screen {
	s := &Screen{env: env, terminal: terminal, deps: deps, link: link{loop: env.Loop}, wanted: launch.OpenOptions, launched: launch.Settings}
	if launch.Settings != nil {
		s.speak(launch.Settings)
	}
	s.transcript = transcript.New(env, transcript.Actions{
		Retry: s.command("retry"), RetryKey: ui.KeyLabel(retryKey),
		Skip: s.command("skip"), SkipKey: ui.KeyLabel(skipKey),
		RetryAgent: s.retryAgent, AbortAgent: s.abortAgent, AbortKey: ui.KeyLabel(abortKey),
		OpenKey: ui.KeyLabel(openKey),
	})
	s.composer = composer.New(env, composer.Deps{
		Submit:      s.submit,
		Commands:    s.commands,
		Skills:      s.skills,
		Agents:      s.agentPicker(),
		Models:      s.modelPicker(),
		Files:       deps.Mentions,
		Dir:         s.dir,
		Vision:      func() bool { return s.state.info.Vision },
		History:     deps.History,
		EditOutside: terminal.Edit,
	})
	s.sidebar = sidebar{env: env, state: &s.state, jump: s.transcript.JumpToTurn, pet: s.newPet()}
	s.questions = question.NewDesk(env, question.Deps{
		Answer:    func(answer ports.Answer) { s.do(answer) },
		Interrupt: s.interrupt,
		TypeAhead: func(input ui.Input) { s.composer.Handle(input) },
		Settings:  func() ports.Settings { return s.settings },
	})
	s.themes = themeedit.New(env, deps.Themes, s.Warn)
	s.actions = s.table()
	s.sharedDir.Store(&launch.Dir)
	if launch.Settings != nil {
		s.adopt(launch.Settings)
	}
	s.launch(launch)
	s.sidebar.pet.Refresh()
	return s
}

// Close ends the session once the program has stopped.
func (s *Screen) Close() error { return s.link.close() }

// Farewell is what to leave in the terminal: the unsent draft, and the way back.
func (s *Screen) Farewell() (lines []string) {
	if draft := s.composer.Text(); draft != "" {
		lines = append(lines, s.env.T("Your unsent draft:"), draft, "")
	}
	if len(s.state.turns) > 0 {
		lines = append(lines, s.env.T("To continue this session: icode -s %s", ports.ShortID(s.state.info.ID)))
	}
	return lines
}

// Warn shows a warning that came from outside the session.
func (s *Screen) Warn(warning ports.Warning) {
	if s.transcript.Apply(warning); !s.state.isOpen() {
		s.early = append(s.early, warning)
	}
}

// Handle offers input to the action table, then to what has the focus, and then
// to the actions that yield or are disabled.
func (s *Screen) Handle(input ui.Input) bool {
	if _, focused := s.themes.Editing(); focused {
		return s.handleInThemeEditor(input)
	}
	key, _ := input.(ui.Key)
	a, bound := s.actions.ForKey(key.Name)
	if (!bound || a.Yields || a.WhyNot() != "") && s.focusHandles(input) {
		return true
	}
	if bound {
		a.Try(s.env, "")
	}
	return bound
}

func (s *Screen) focusHandles(input ui.Input) bool {
	if card := s.questions.Inline(); card != nil {
		return s.transcript.Handle(input) || card.Handle(input)
	}
	if s.composer.Active() {
		return s.composer.Handle(input) || s.transcript.Handle(input)
	}
	return s.transcript.Handle(input) || s.composer.Handle(input)
}

// apply shows an event of the open session.
func (s *Screen) apply(event ports.Event) {
	before := s.state.info
	s.state.apply(event)
	s.transcript.Apply(event)
	s.questions.Apply(event)
	s.deps.Notifier.Apply(event, s.settings, s.subject())
	switch event := event.(type) {
	case ports.SessionInfo:
		if event.Title != before.Title || event.Dir != before.Dir {
			s.locate()
		}
	case ports.RolledBack:
		s.rolledBack(event)
	case ports.TurnEnded:
		s.locate()
		s.sidebar.pet.Refresh()
		if s.reloadDue && len(event.Late) == 0 {
			s.reload()
		}
		if len(event.Unsent) > 0 {
			s.composer.Restore(merge(event.Unsent))
		}
	default:
	}
}

// locate brings the window's title and the branch up to date.
func (s *Screen) locate() {
	dir := s.dir()
	s.sharedDir.Store(&dir)
	s.terminal.SetTitle("icode · " + s.subject())
	s.env.Go(func(ctx context.Context) func() {
		branch := s.deps.Branch(ctx, dir)
		return func() {
			if dir == s.dir() {
				s.branch = branch
			}
		}
	})
}

// subject tells the session from those in other windows.
func (s *Screen) subject() string { return cmp.Or(s.state.info.Title, filepath.Base(s.dir())) }

func (s *Screen) dir() string { return cmp.Or(s.state.info.Dir, s.wanted.Dir) }

// do sends a command, and tells the user if it is refused.
func (s *Screen) do(command ports.Command) { s.doThen(command, func(ports.Receipt, bool) {}) }

// doThen is do, and then reports the outcome on the UI's goroutine.
func (s *Screen) doThen(command ports.Command, then func(receipt ports.Receipt, accepted bool)) {
	s.link.queue(func(ctx context.Context) func() {
		receipt, err := s.link.do(ctx, command)
		return func() {
			s.complain(err)
			then(receipt, err == nil)
		}
	})
}

func (s *Screen) complain(err error) {
	if err != nil {
		s.env.Toast(ui.Bad, ports.AsError(err).Message)
	}
}
