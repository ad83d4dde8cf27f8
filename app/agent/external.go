package agent

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"

	"icode/app/toolrun"
	"icode/ports"
)

// runExternal gives a workflow node's turn to another program's agent, under this session's sandbox and
// approval. Each turn starts the program anew, so one that is taken up again sends its message again.
func (r *run) runExternal(ctx context.Context) ports.TurnEnded {
	host, node, program := r.kit.Host, r.kit.Options.Node, *r.Profile.ACP
	if node.Model != "" {
		program.ModelID = r.Model.ModelID
	}
	task := ports.ExternalTask{
		Agent: program, Prompt: strings.TrimSpace(lastMessage(host.Items()) + "\n\n" + node.Instructions),
		Dirs: []string{r.Project.Dir}, Depth: r.kit.depth + 1, Processes: r.workspace.Processes,
		Emit: r.recordExternal, Permit: r.permitExternal,
		Ask: func(ctx context.Context, form ports.Form) (ports.Answer, error) {
			return host.Ask(ctx, ports.Question{ID: rand.Text(), Agent: r.Profile.Name, Form: &form})
		},
	}
	if r.box != nil {
		task.Processes = r.box.Processes
	}
	end := r.workspace.External.Run(ctx, task)
	if end.Outcome != ports.TurnOK {
		return end
	}
	reply := ports.Reply{
		Parts: []ports.Part{{Kind: ports.PartText, Text: end.Answer}}, Stop: ports.StopDone, Usage: end.Usage,
	}
	var err error = ports.Errorf(ports.CodeNoAnswer, "The agent %s gave no answer.", r.Profile.Name)
	if strings.TrimSpace(end.Answer) != "" {
		err = host.Store(ports.Item{Reply: &reply})
	}
	if err != nil {
		end.Outcome, end.Error = ports.TurnFailed, ports.AsError(err)
	}
	return end
}

func lastMessage(items []ports.Item) string {
	for _, item := range slices.Backward(items) {
		if item.User != nil {
			return item.User.Text
		}
	}
	return ""
}

func (r *run) recordExternal(event ports.Event) {
	if stored, isItem := event.(ports.ItemStored); isItem {
		_ = r.kit.Host.Store(stored.Item) // a store that fails also fails to take the answer
	} else {
		r.kit.Host.Emit(event)
	}
}

// permitExternal takes an approval of other arguments for a refusal, since the protocol cannot carry them.
func (r *run) permitExternal(ctx context.Context, call ports.CallStarted) bool {
	edited, err := r.externalApprover(r.Profile.Name).Approve(ctx, toolrun.Call{
		CallInfo: call.CallInfo, Arguments: json.RawMessage(call.Arguments), Preview: call.Preview,
	})
	return err == nil && edited == nil
}
