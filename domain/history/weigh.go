package history

import (
	"cmp"
	"slices"
	"strings"

	"icode/ports"
)

// largestShown is how many files or tools a part names.
const largestShown = 3

// Weigh estimates what each kind of content takes of a request. Instructions is the
// text of the instruction files, by the name to show.
func Weigh(request ports.Request, instructions map[string]string) (parts []ports.ContextPart) {
	w := weights{}
	system := tokens(len(request.System))
	for name, text := range instructions {
		// One that has changed since the prompt was built comes as a notice.
		if text = strings.TrimSpace(text); strings.Contains(request.System, text) {
			w.add(ports.ContextInstructions, name, tokens(len(text)))
			system -= tokens(len(text))
		}
	}
	w.add(ports.ContextSystem, "", system)
	for _, tool := range request.Tools {
		kind := ports.ContextTools
		if tool.Kind == ports.KindMCP {
			kind = ports.ContextMCP
		}
		w.add(kind, tool.Name, new(Scale).Tokens(ports.Request{Tools: []ports.ToolSpec{tool}}))
	}
	w.addMessages(request.Messages)
	for _, kind := range ports.ContextKinds() {
		if part := w.part(kind); part.Tokens > 0 {
			parts = append(parts, part)
		}
	}
	return parts
}

// weights holds tokens by kind and then by name, which may be empty.
type weights map[ports.ContextKind]map[string]int

func (w weights) add(kind ports.ContextKind, name string, tokens int) {
	if w[kind] == nil {
		w[kind] = map[string]int{}
	}
	w[kind][name] += tokens
}

func (w weights) addMessages(messages []ports.Message) {
	toolOf := map[string]string{}
	for i, message := range messages {
		size := new(Scale).Tokens(ports.Request{Messages: messages[i : i+1]})
		switch {
		case message.Role == ports.RoleTool:
			w.add(ports.ContextResults, toolOf[message.CallID], size)
		case message.Role == ports.RoleAssistant:
			w.add(ports.ContextReplies, "", size)
		case len(message.Parts) > 0 && strings.HasPrefix(message.Parts[0].Text, reminderTag):
			w.add(ports.ContextNotices, "", size)
		default:
			w.add(ports.ContextUser, "", size)
		}
		for _, part := range message.Parts {
			if part.Call != nil {
				toolOf[part.Call.ID] = part.Call.Name
			}
		}
	}
}

func (w weights) part(kind ports.ContextKind) ports.ContextPart {
	part := ports.ContextPart{Kind: kind}
	for name, tokens := range w[kind] {
		part.Tokens += tokens
		if name != "" {
			part.Largest = append(part.Largest, ports.ContextShare{Name: name, Tokens: tokens})
		}
	}
	slices.SortFunc(part.Largest, func(a, b ports.ContextShare) int {
		return cmp.Or(b.Tokens-a.Tokens, strings.Compare(a.Name, b.Name))
	})
	part.Largest = part.Largest[:min(len(part.Largest), largestShown)]
	return part
}
