package subagent

import (
	"context"
	"crypto/rand"
	"encoding/json"

	"icode/app/toolrun"
	"icode/ports"
)

// External is what running another program's agent takes.
type External struct {
	Agents ports.ExternalAgents
	// Processes is the sandbox's, if there is one.
	Processes ports.Processes
	// Approver makes the judge of the calls that the named agent asks about.
	Approver func(agent string) toolrun.Approver
}

// external starts a program for each attempt.
type external struct{ *run }

func (e *external) attempt(ctx context.Context) ports.TurnEnded {
	e.view.ReadOutside = true // another program need not say what it reads
	end := e.External.Agents.Run(ctx, ports.ExternalTask{
		Agent:     *e.child.Binding.Agent.ACP,
		Prompt:    e.call.Prompt,
		Dirs:      e.Caller.Dirs,
		Depth:     e.Caller.Depth + 1,
		Processes: e.External.Processes,
		Emit:      e.relay,
		Permit:    e.permit,
		Ask:       e.ask,
	})
	e.view.Usage = e.view.Usage.Plus(end.Usage)
	return end
}

// permit takes an approval of other arguments for a refusal, since the protocol cannot carry them.
func (e *external) permit(ctx context.Context, call ports.CallStarted) bool {
	call.ID = e.scoped(call.ID)
	edited, err := e.External.Approver(e.who.Agent).Approve(ctx, toolrun.Call{
		CallInfo: call.CallInfo, Arguments: json.RawMessage(call.Arguments), Preview: call.Preview,
	})
	return err == nil && edited == nil
}

func (e *external) ask(ctx context.Context, form ports.Form) (ports.Answer, error) {
	return e.Host.Ask(ctx, ports.Question{
		ID: e.scoped(rand.Text()), Agent: e.who.Agent, SubAgent: e.who.ID, Form: &form,
	})
}

func (*external) close() {}
