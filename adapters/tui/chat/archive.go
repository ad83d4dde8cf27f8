package chat

import (
	"icode/adapters/tui/action"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
)

// archive names, copies and exports the stored session.
type archive struct {
	env    ui.Env
	state  *State
	shared *sharedCommands
}

func (a archive) actions() action.Table {
	return action.Table{
		{
			Name: "rename",
			Run:  a.shared.runOr("rename", a.askForTitle),
		},
		{
			Name:     "fork",
			Disabled: a.state.needsTurn,
		},
		{
			Name:     "export",
			Disabled: a.state.needsTurn,
		},
	}
}

func (a archive) askForTitle() {
	widget.AskText(a.env, widget.Asking{
		Title:   a.env.T("Rename the session"),
		Help:    a.env.T("Leave it empty for an automatic title."),
		Text:    a.state.Info.Title,
		Entered: func(title string) { a.shared.run("rename", title) },
	})
}
