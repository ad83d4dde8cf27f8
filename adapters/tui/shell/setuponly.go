package shell

import (
	"icode/adapters/tui/setup"
	"icode/adapters/tui/themeedit"
	"icode/adapters/tui/ui"
	"icode/ports"
)

// SetupOnly is a main screen that has the set-up of a model and no chat, for an editor to run.
type SetupOnly struct {
	// Model is the id of the profile that was made active, or empty.
	Model string
}

// NewSetupOnly opens the set-up, and ends the program with it.
func NewSetupOnly(env ui.Env, terminal Terminal, deps Deps, settings ports.Settings) *SetupOnly {
	s := &SetupOnly{}
	(&locale{catalogue: env.Catalogue, system: deps.SystemLanguage}).follow(settings)
	themeedit.New(env, deps.Themes, func(ports.Warning) {}) // shows the user's theme, and reads no others
	setup.New(env, setup.Deps{
		Profiles: deps.Editors.Models,
		Probe:    deps.Editors.Probe,
		Done: func(id string) {
			s.Model = id
			terminal.Exit(nil)
		},
		Cancelled: func() { terminal.Exit(nil) },
	}).Open(env)
	return s
}

// Draw implements ui.Widget.
func (*SetupOnly) Draw(ui.Canvas) {}

// Handle implements ui.Widget. The dialog takes all input.
func (*SetupOnly) Handle(ui.Input) bool { return false }
