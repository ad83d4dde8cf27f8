package responses

import (
	"cmp"
	"encoding/json"

	"icode/adapters/provider/wire"
	"icode/ports"
)

// The types of item that icode reads. Any other is the provider's own.
const (
	typeMessage   = "message"
	typeReasoning = "reasoning"
	typeCall      = "function_call"
)

type message struct {
	Type    string        `json:"type"`
	Role    string        `json:"role"`
	Content []contentPart `json:"content"`
	messageEcho
}

// messageEcho is the Opaque of a text part.
type messageEcho struct {
	Phase string `json:"phase,omitempty"` // tells commentary from the final answer
}

type contentPart struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitempty"`
	ImageURL string `json:"image_url,omitempty"`
	Detail   string `json:"detail,omitempty"`
}

type call struct {
	Type      string `json:"type"`
	CallID    string `json:"call_id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

type callOutput struct {
	Type   string `json:"type"`
	CallID string `json:"call_id"`
	Output any    `json:"output"` // a string, or []contentPart with images
}

// reasoningItem is the Opaque of a reasoning part, and is sent as it is.
type reasoningItem struct {
	Type      string          `json:"type"`
	ID        string          `json:"id,omitempty"`
	Summary   json.RawMessage `json:"summary"`
	Content   []contentPart   `json:"content,omitempty"`
	Encrypted string          `json:"encrypted_content,omitempty"`
}

func encodeInput(messages []ports.Message) []any {
	items, types := make([]any, 0, len(messages)), outputTypes(messages)
	for _, source := range messages {
		switch source.Role {
		case ports.RoleUser:
			items = append(items, message{Type: typeMessage, Role: "user", Content: inputContent(source.Parts)})
		case ports.RoleAssistant:
			items = appendReply(items, source.Parts)
		case ports.RoleTool:
			var output any = wire.JoinText(source.Parts)
			if wire.HasImage(source.Parts) {
				output = inputContent(source.Parts)
			}
			items = append(items, callOutput{cmp.Or(types[source.CallID], "function_call_output"), source.CallID, output})
		}
	}
	return items
}

func inputContent(parts []ports.Part) []contentPart {
	content := make([]contentPart, len(parts))
	for i, part := range parts {
		content[i] = contentPart{Type: "input_text", Text: part.Text}
		if part.Kind == ports.PartImage {
			content[i] = contentPart{Type: "input_image", ImageURL: wire.DataURL(part.Image), Detail: "auto"}
		}
	}
	return content
}

// isItem is false for what Chat Completions echoed, before its server asked for this format.
func isItem(opaque json.RawMessage) bool {
	var item struct {
		Type string `json:"type"`
	}
	return json.Unmarshal(opaque, &item) == nil && item.Type != ""
}

// appendReply sends messages and calls without their item ids, which would bind
// them to reasoning that may since have been left out.
func appendReply(items []any, parts []ports.Part) []any {
	answered := len(items)
	for _, part := range parts {
		switch {
		case part.Kind == ports.PartText:
			text := message{Type: typeMessage, Role: "assistant", Content: []contentPart{{Type: "output_text", Text: part.Text}}}
			_ = json.Unmarshal(part.Opaque, &text.messageEcho) // most have none
			items = append(items, text)
		case isFreeform(part):
			items = append(items, encodeFreeform(part.Call))
		case part.Kind == ports.PartCall:
			items = append(items, call{typeCall, part.Call.ID, part.Call.Name, part.Call.Arguments})
		case isItem(part.Opaque):
			items = append(items, part.Opaque)
		}
		if part.Kind != ports.PartReasoning {
			answered = len(items)
		}
	}
	return items[:answered] // reasoning that nothing follows is refused
}
