package chat

import (
	"cmp"

	"icode/adapters/tui/action"
	"icode/adapters/tui/widget"
	"icode/ports"
)

func (s *Screen) effortArguments() (arguments []action.Argument) {
	for _, effort := range s.state.info.Efforts {
		arguments = append(arguments, action.Argument{Value: effort})
	}
	return append(arguments, action.Argument{Value: ports.DefaultEffort, Help: "That of the agent or the model"})
}

func (s *Screen) pickEffort() {
	var options []widget.Option
	for _, argument := range s.effortArguments() {
		options = append(options, widget.Option{Value: argument.Value, Detail: s.env.T(argument.Help)})
	}
	widget.Pick(s.env, widget.Picking{
		Title:   s.env.T("Effort"),
		Options: options,
		Current: cmp.Or(s.state.info.Effort, ports.DefaultEffort),
		Chosen:  func(effort string) { s.runSlash("effort", effort) },
	})
}
