package agent

import (
	"context"
	"crypto/rand"
	"encoding/json"

	"icode/app/toolrun"
	"icode/ports"
)

// userCommandSeconds is long, since the user can see the command and stop it.
const userCommandSeconds = 3600

// RunShell runs the user's own command, whatever the agent's tools and past
// every check, and stores its output for the model to read.
func (a *Agent) RunShell(ctx context.Context, command string) ports.TurnEnded {
	tool := a.toolbox.shell.List()[0]
	reply := shellCall("user_", tool, map[string]any{"command": command, "timeout": userCommandSeconds})
	gate := toolrun.Gate{
		Tools:         func() []ports.Tool { return []ports.Tool{tool} },
		Recorder:      toolrun.NoUndo{}, // a rollback takes back the agent's changes, not the user's
		CeilingTokens: a.gate.CeilingTokens, Spiller: a.kit.Host, Clock: a.kit.Clock,
	}
	_, err := gate.Run(ctx, reply, userJournal{a.kit.Host})
	switch {
	case err != nil:
		return ports.TurnEnded{Outcome: ports.TurnFailed, Error: ports.AsError(err)}
	case ctx.Err() != nil:
		return ports.TurnEnded{Outcome: ports.TurnInterrupted}
	}
	return ports.TurnEnded{Outcome: ports.TurnOK}
}

// shellCall is a call that no model made, in the form that the gate takes.
func shellCall(idPrefix string, shell ports.Tool, arguments map[string]any) *ports.Reply {
	encoded, _ := json.Marshal(arguments) // strings and numbers always marshal
	call := ports.ToolCall{ID: idPrefix + rand.Text(), Name: shell.Spec().Name, Arguments: string(encoded)}
	return &ports.Reply{Parts: []ports.Part{{Kind: ports.PartCall, Call: &call}}}
}

// userJournal files a result as the user's, since no model called for it.
type userJournal struct{ toolrun.Journal }

func (j userJournal) Store(item ports.Item) error {
	return j.Journal.Store(ports.Item{Ran: item.Result})
}
