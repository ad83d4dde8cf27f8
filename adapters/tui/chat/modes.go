package chat

import (
	"context"

	"icode/adapters/tui/action"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// mode is how an approval mode is shown, and where Shift+Tab goes from it.
type mode struct {
	id, next    ports.ApprovalMode
	label, help ui.Msg
	colour      theme.Token
}

func modes() []mode {
	return []mode{
		{ports.ModeManual, ports.ModeAuto, "manual", "Ask before risky calls", theme.Success},
		{ports.ModeAuto, ports.ModePlan, "auto", "A judge model decides, and asks when in doubt", theme.Warning},
		{ports.ModePlan, ports.ModeManual, "plan", "Change nothing until a plan is accepted", theme.Secondary},
		{ports.ModeBypass, ports.ModeManual, "bypass", "Run everything without asking", theme.Error},
	}
}

func describeMode(id ports.ApprovalMode) mode {
	for _, m := range modes() {
		if m.id == id {
			return m
		}
	}
	return modes()[0]
}

func modeArguments() (arguments []action.Argument) {
	for _, m := range modes() {
		arguments = append(arguments, action.Argument{Value: string(m.id), Help: m.help})
	}
	return arguments
}

// modeSwitch changes the approval mode.
type modeSwitch struct {
	env   ui.Env
	state *State
	conn  *Connection
	slash ports.Slash
	save  func(context.Context, ports.ApprovalMode) error
}

func (s modeSwitch) actions() action.Table {
	return action.Table{
		{
			ID:       "mode",
			Keys:     []string{"shift+tab"},
			Yields:   true,
			Footer:   "Mode",
			Spare:    6,
			Help:     "Go to the next of manual, auto and plan mode",
			Disabled: s.conn.NeedsSession,
			Run:      action.Plain(s.cycleMode),
		},
		{
			Name:      "approval",
			Arguments: modeArguments,
			Run:       s.chooseMode,
		},
	}
}

// cycleMode shows the next mode at once, so that quick presses each count.
func (s modeSwitch) cycleMode() {
	next := describeMode(s.state.Mode()).next
	if next == ports.ModePlan {
		// An accepted plan returns to the mode before it, and auto may only have been passed through.
		s.askForMode(ports.ModeManual)
	}
	s.askForMode(next)
}

func (s modeSwitch) askForMode(mode ports.ApprovalMode) {
	s.state.unconfirmed = append(s.state.unconfirmed, mode)
	s.conn.sendThen(ports.SetMode{Mode: mode}, func(accepted bool) {
		if !accepted {
			s.state.unconfirmed = nil
		}
	})
}

// keepMode also saves the choice for later launches, which Shift+Tab does not:
// that passes through auto on its way to plan.
func (s modeSwitch) keepMode(name string) {
	s.conn.Queue(func(ctx context.Context) func() {
		result, err := s.conn.slash(ctx, s.slash, ports.SlashCall{Name: "approval", Argument: name})
		if err == nil {
			err = s.save(ctx, result.View.Switched.Mode)
		}
		return func() { s.env.Complain(err) }
	})
}

func (s modeSwitch) chooseMode(name string) {
	if name != "" {
		s.keepMode(name)
		return
	}
	var options []widget.Option
	for _, m := range modes() {
		options = append(options, widget.Option{Value: string(m.id), Label: s.env.T(m.label), Detail: s.env.T(m.help)})
	}
	widget.Pick(s.env, widget.Picking{
		Title:   s.env.T("Approval mode"),
		Options: options,
		Current: string(s.state.Mode()),
		Chosen:  s.chooseMode,
	})
}
