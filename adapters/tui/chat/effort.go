package chat

import (
	"cmp"

	"icode/adapters/tui/action"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// effortPicker chooses how hard the model thinks.
type effortPicker struct {
	env    ui.Env
	state  *State
	shared *sharedCommands
}

func (e effortPicker) actions() action.Table {
	return action.Table{
		{
			Name:      "effort",
			Arguments: e.arguments,
			Run:       e.shared.runOr("effort", e.pick),
		},
	}
}

func (e effortPicker) arguments() (arguments []action.Argument) {
	for _, effort := range e.state.Info.Efforts {
		arguments = append(arguments, action.Argument{Value: effort})
	}
	return append(arguments, action.Argument{Value: ports.DefaultEffort, Help: "That of the agent or the model"})
}

func (e effortPicker) pick() {
	var options []widget.Option
	for _, argument := range e.arguments() {
		options = append(options, widget.Option{Value: argument.Value, Detail: e.env.T(argument.Help)})
	}
	widget.Pick(e.env, widget.Picking{
		Title:   e.env.T("Effort"),
		Options: options,
		Current: cmp.Or(e.state.Info.Effort, ports.DefaultEffort),
		Chosen:  func(effort string) { e.shared.run("effort", effort) },
	})
}
