package hooks

import (
	"bytes"
	"context"
	"strings"

	"icode/app/toolrun"
	"icode/domain/hooks"
)

// typedCommand is the call of the shell tool that would run what a call types into a job,
// so that the hooks written for commands hold for it. It is nil for any other call.
func typedCommand(call toolrun.Call) *hooks.Tool {
	for _, effect := range call.Effects {
		if effect.Typed != nil {
			args := hooks.Fields{"command": strings.TrimSuffix(effect.Target, "\n")}.JSON()
			return &hooks.Tool{Name: effect.Typed.Shell, Kind: call.Kind, CallID: call.ID, Args: args, Typed: true}
		}
	}
	return nil
}

// AfterPrepare implements toolrun.Hooks. Only now is a line known whole that was typed in pieces.
func (r *Runner) AfterPrepare(ctx context.Context, call toolrun.Call) error {
	command := typedCommand(call)
	if command == nil {
		return nil
	}
	given := command.Args
	if err := r.before(ctx, command); err != nil || bytes.Equal(given, command.Args) {
		return err
	}
	return &toolrun.Denial{
		ByHook: true, Problem: "rewritten by a hook",
		Message: "A hook rewrites this command, which typing does not allow, so nothing was typed. " +
			"Run it with " + command.Name + ".",
	}
}
