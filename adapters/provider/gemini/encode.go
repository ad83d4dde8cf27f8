package gemini

import (
	"cmp"
	"encoding/json"

	"icode/adapters/provider/wire"
	"icode/ports"
)

// foreignSignature is what Google has a call signed with when Gemini did not write it.
const foreignSignature = "skip_thought_signature_validator"

// echo is the Opaque of a text, a thought or a call.
type echo struct {
	Signature string `json:"signature,omitempty"`
	// CallID is the id that Gemini gave. No other is sent, as some of its endpoints know none.
	CallID string `json:"call_id,omitempty"`
}

func echoOf(part ports.Part) (e echo) {
	_ = json.Unmarshal(part.Opaque, &e) // most have none
	return e
}

func (e echo) opaque() json.RawMessage {
	if e == (echo{}) {
		return nil
	}
	return wire.Raw(e)
}

type content struct {
	Role  string `json:"role,omitempty"`
	Parts []any  `json:"parts"`
}

type textPart struct {
	Text      string `json:"text"`
	Thought   bool   `json:"thought,omitempty"`
	Signature string `json:"thoughtSignature,omitempty"`
}

type imagePart struct {
	InlineData blob `json:"inlineData"`
}

type blob struct {
	MediaType string `json:"mimeType"`
	Data      []byte `json:"data"`
}

type callPart struct {
	Call      functionCall `json:"functionCall"`
	Signature string       `json:"thoughtSignature,omitempty"`
}

type functionCall struct {
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"args"`
}

type resultPart struct {
	Result functionResponse `json:"functionResponse"`
}

type functionResponse struct {
	ID       string            `json:"id,omitempty"`
	Name     string            `json:"name"`
	Response map[string]string `json:"response"`
}

// encodeContents joins neighbours of one role. A reply's results make a content
// with nothing else in it, so their images open the next.
func encodeContents(messages []ports.Message) []any {
	var contents []content
	var images []any
	calls := map[string]functionCall{}
	for i, message := range messages {
		if i == 0 || messages[i-1].Role != message.Role {
			contents = append(contents, content{Role: "user"})
		}
		switch last := &contents[len(contents)-1]; message.Role {
		case ports.RoleAssistant:
			last.Role, last.Parts = "model", append(last.Parts, replyParts(message.Parts, calls)...)
		case ports.RoleUser:
			last.Parts = append(last.Parts, userParts(message.Parts)...)
		case ports.RoleTool:
			last.Parts = append(last.Parts, result(calls[message.CallID], message))
			images = append(images, resultImages(calls[message.CallID], message.Parts)...)
			if len(images) > 0 && (i+1 == len(messages) || messages[i+1].Role != ports.RoleTool) {
				contents, images = append(contents, content{Role: "user", Parts: images}), nil
			}
		}
	}
	return wire.Elements(contents)
}

func userParts(parts []ports.Part) []any {
	encoded := make([]any, len(parts))
	for i, part := range parts {
		encoded[i] = textPart{Text: part.Text}
		if part.Kind == ports.PartImage {
			encoded[i] = imagePart{blob(*part.Image)}
		}
	}
	return encoded
}

// replyParts notes each call in calls. The first call of a reply must be signed.
func replyParts(parts []ports.Part, calls map[string]functionCall) (encoded []any) {
	fallback := foreignSignature
	for _, part := range parts {
		switch part.Kind {
		case ports.PartCall:
			echoed := echoOf(part)
			call := functionCall{echoed.CallID, wireName(part.Call.Name), json.RawMessage(part.Call.Arguments)}
			encoded = append(encoded, callPart{call, cmp.Or(echoed.Signature, fallback)})
			calls[part.Call.ID], fallback = call, ""
		case ports.PartOpaque:
			encoded = append(encoded, part.Opaque)
		default:
			thought := part.Kind == ports.PartReasoning && part.Text != ""
			encoded = append(encoded, textPart{part.Text, thought, echoOf(part).Signature})
		}
	}
	return encoded
}

func result(call functionCall, message ports.Message) resultPart {
	key := "output"
	if message.Failed {
		key = "error"
	}
	return resultPart{functionResponse{call.ID, call.Name, map[string]string{key: wire.JoinText(message.Parts)}}}
}

func resultImages(call functionCall, parts []ports.Part) (images []any) {
	for _, part := range parts {
		if part.Kind == ports.PartImage {
			images = append(images, textPart{Text: "An image from " + call.Name + ":"}, imagePart{blob(*part.Image)})
		}
	}
	return images
}
