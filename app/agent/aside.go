package agent

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"icode/app/compaction"
	"icode/app/turn"
	"icode/domain/history"
	"icode/ports"
)

const (
	asideNotice = "The user has a side question. Answer it briefly from what you already know, and call no tool. " +
		"Neither it nor your answer becomes part of the conversation, so promise no action."
	stillRunningText = "This call has no result yet."
)

// Aside answers a question about a conversation, and stores nothing. The request starts as the
// conversation's own do, tools and all, so that the provider's cache serves it.
func (a *Agent) Aside(ctx context.Context, items []ports.Item, question string) (string, error) {
	if err := a.hooks.CheckAside(ctx, question); err != nil {
		return "", err
	}
	connected, err := a.connect(a.Model)
	if err != nil {
		return "", err
	}
	model := turn.Metered{Model: connected, Profile: a.Model, Budget: &turn.Budget{}, Spend: a.kit.Host.Spend}
	request := a.request(items,
		ports.Item{Notice: &ports.Notice{Text: asideNotice}}, ports.Item{User: &ports.UserMessage{Text: question}})
	reply, err := model.Generate(ctx, request, func(ports.Delta) {})
	if err == nil && len(reply.Calls()) > 0 {
		request.Tools, request.Messages = nil, history.Retell(request.Messages)
		reply, err = model.Generate(ctx, request, func(ports.Delta) {})
	}
	answer := strings.TrimSpace(reply.Text())
	if err == nil && answer == "" {
		err = ports.Errorf(ports.CodeTurnFailed, "The model gave no answer. Ask again, or send it as a message.")
	}
	return answer, err
}

// ContextParts estimates what fills the window.
func (a *Agent) ContextParts(items []ports.Item) []ports.ContextPart {
	instructions := map[string]string{}
	for _, file := range a.Project.Files {
		instructions[a.shortPath(file.Path)] = file.Text
	}
	return history.Weigh(a.request(items), instructions)
}

// shortPath spells a file from the project or the user's home, which tells files of one name apart.
func (a *Agent) shortPath(path string) string {
	root, home := cmp.Or(a.Project.Root, a.Project.Dir), a.workspace.Machine.UserHome
	if !ports.Within(root, path) && ports.Within(home, path) {
		return "~/" + ports.RelPath(home, path)
	}
	return ports.RelPath(root, path)
}

// request is what the model would be sent for a conversation, which may be in mid-turn, and some more items.
func (a *Agent) request(items []ports.Item, more ...ports.Item) ports.Request {
	var added []ports.Item
	for _, call := range history.Unanswered(items) {
		added = append(added, ports.Item{Result: &ports.ToolResult{
			CallInfo: ports.CallInfo{ID: call.ID}, Output: ports.Output{Text: stillRunningText}, Status: ports.CallOK,
		}})
	}
	all := slices.Concat(items, added, more)
	for i := max(1, len(items)); i < len(all); i++ {
		all[i].Seq = all[i-1].Seq + 1
	}
	messages := history.Messages(all, history.Target{Origin: a.Model.Origin(), Vision: a.Model.Vision})
	request := ports.Request{SessionID: a.kit.ID, System: a.System, Messages: messages, Tools: a.gate.Specs()}
	budget := compaction.Budget{Window: a.Window(), MaxOutput: a.Model.MaxOutputTokens}
	request.MaxOutputTokens = budget.OutputCap(new(history.Scale).Tokens(request))
	return request
}
