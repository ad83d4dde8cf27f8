// Package shell is the main screen of the terminal UI. It holds chats and shows one,
// and has what belongs to the process: themes, language, settings, the editors, the
// guide, the buddy, opening sessions and leaving. Each feature is a small type that
// owns its state and its actions, and features.go joins them to a chat.
package shell

import (
	"errors"
	"io/fs"

	"icode/adapters/tui/chat"
	"icode/adapters/tui/notify"
	"icode/adapters/tui/themeedit"
	"icode/adapters/tui/ui"
	"icode/ports"
)

// Terminal is what the shell asks of the program that shows it.
type Terminal interface {
	// Post runs a callback on the UI's goroutine, from another.
	Post(callback func())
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
	Chat     chat.Deps
	Sessions SessionDeps
	Editors  EditorDeps
	Settings SettingsDeps
	Themes   themeedit.Deps
	Notifier *notify.Notifier
	Manual   fs.FS // the pages of the guide
	Buddies  ports.Buddies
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
	// Settings holds until the session is open, so that the first frame looks as later ones do.
	Settings ports.Settings
}

// Shell is a ui.Widget.
type Shell struct {
	env      ui.Env
	terminal Terminal
	deps     Deps
	launched ports.Settings // as the process found them

	chats []*chat.Chat
	shown *chat.Chat
	title string // the terminal's

	themes  *themeedit.Switcher
	locale  locale
	buddy   *companion
	quitter *quitter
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
		return s.shown.State.Info.Model, s.locale.current
	})
	s.quitter = &quitter{env: env, terminal: terminal, loss: s.Loss, stop: func() bool { return s.shown.Stop() }}
	s.start(launch)
	s.buddy.pet.Refresh()
	return s
}

// start adds a chat, shows it, and opens its session in the background.
func (s *Shell) start(launch Launch) {
	var c *chat.Chat
	c = chat.New(s.env, chat.Host{
		Post:            s.terminal.Post,
		Edit:            s.terminal.Edit,
		Open:            func(options ports.OpenOptions) { s.sessionsFor(c).open(options) },
		OfferToLeave:    s.quitter.offerToLeave,
		StartWith:       func(persona string) { s.sessionsFor(c).startWith(persona) },
		DrawSidebarFoot: s.buddy.draw,
		Observe:         func(event ports.Event) { s.observe(c, event) },
		SettingsChanged: s.followSettings,
		SubjectChanged:  s.setTitle,
	}, s.deps.Chat, launch.OpenOptions)
	s.bind(c)
	s.chats = append(s.chats, c)
	s.show(c)
	if launch.Settings != nil {
		c.Config.Adopt(launch.Settings)
	}
	s.sessionsFor(c).launch(launch)
}

// show puts a chat on the screen. The others go on, unseen.
func (s *Shell) show(c *chat.Chat) {
	s.shown = c
	s.followSettings()
	if c.State.IsOpen() {
		s.setTitle()
	}
}

// followSettings takes the theme and the language from the settings of the shown chat.
func (s *Shell) followSettings() {
	settings := s.shown.Config.Settings()
	if settings == nil {
		return
	}
	s.themes.Follow(settings)
	if s.locale.follow(settings) {
		for _, c := range s.chats {
			c.Reword()
		}
	}
}

func (s *Shell) observe(c *chat.Chat, event ports.Event) {
	s.deps.Notifier.Apply(event, c.Config.Settings(), c.State.Subject())
	s.setTitle()
	if _, ended := event.(ports.TurnEnded); ended {
		s.buddy.pet.Refresh()
	}
}

// Draw implements ui.Widget.
func (s *Shell) Draw(c ui.Canvas) { s.themes.Draw(c, s.shown.Draw) }

// Handle gives input to the shown chat. While the theme editor has the keyboard,
// only the keys of actions get past it.
func (s *Shell) Handle(input ui.Input) bool {
	if _, focused := s.themes.Editing(); !focused {
		return s.shown.Handle(input)
	}
	if s.themes.Handle(input) {
		return true
	}
	key, _ := input.(ui.Key)
	a, bound := s.shown.Actions().ForKey(key.Name)
	return bound && !a.Yields && a.Try(s.env, "")
}

// Unsaved implements ui.Draft.
func (s *Shell) Unsaved() bool { return s.themes.Unsaved() }

// Warn shows a warning that belongs to no session.
func (s *Shell) Warn(warning ports.Warning) { s.shown.Warn(warning) }

// Close lets go of every session, once the program has stopped.
func (s *Shell) Close() (err error) {
	for _, c := range s.chats {
		err = errors.Join(err, c.Close())
	}
	return err
}

// Farewell is what to leave in the terminal: unsent drafts, and the way back.
func (s *Shell) Farewell() (lines []string) {
	for _, c := range s.chats {
		lines = append(lines, c.Farewell()...)
	}
	return lines
}
