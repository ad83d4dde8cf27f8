package chat

import (
	"cmp"
	"encoding/json"
	"slices"

	"icode/adapters/provider/wire"
	"icode/ports"
)

// unsigned is the signature that Gemini accepts on a call that it did not write.
const unsigned = `{"google":{"thought_signature":"skip_thought_signature_validator"}}`

type message struct {
	Role             string            `json:"role"`
	Content          any               `json:"content"` // a string, []contentPart or nil
	ReasoningContent *string           `json:"reasoning_content,omitempty"`
	Reasoning        string            `json:"reasoning,omitempty"`
	ReasoningDetails []json.RawMessage `json:"reasoning_details,omitempty"`
	ToolCalls        []toolCall        `json:"tool_calls,omitempty"`
	ToolCallID       string            `json:"tool_call_id,omitempty"`
	textEcho
}

// textEcho is the Opaque of a text part.
type textEcho struct {
	ExtraContent json.RawMessage `json:"extra_content,omitempty"`
}

type contentPart struct {
	Type         string          `json:"type"`
	Text         string          `json:"text,omitempty"`
	ImageURL     imageURL        `json:"image_url,omitzero"`
	Thinking     []contentPart   `json:"thinking,omitempty"`
	CacheControl json.RawMessage `json:"cache_control,omitempty"`
}

type imageURL struct {
	URL string `json:"url"`
}

type toolCall struct {
	ID           string          `json:"id"`
	Type         string          `json:"type"`
	Function     functionCall    `json:"function"`
	ExtraContent json.RawMessage `json:"extra_content,omitempty"`
}

type functionCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// reasoningEcho is the Opaque of a reasoning part. That of a call is its extra_content.
type reasoningEcho struct {
	Field   string            `json:"field,omitempty"` // that the text came in
	Details []json.RawMessage `json:"details,omitempty"`
}

// The fields that reasoning text comes in.
const (
	fieldReasoningContent = "reasoning_content"
	fieldReasoning        = "reasoning"
	fieldContent          = "content" // as thinking parts, from Mistral
)

// encodeMessages notes in reasoned whether any message so far has had reasoning_content.
func encodeMessages(sources []ports.Message, quirks ports.Quirks, reasoned *bool) []message {
	out := make([]message, 0, len(sources))
	// A tool message cannot hold an image, so images follow the last result.
	var images []ports.Part
	for i, source := range sources {
		switch source.Role {
		case ports.RoleUser:
			out = append(out, message{Role: "user", Content: userContent(source.Parts)})
		case ports.RoleAssistant:
			// A server that has sent the field may be DeepSeek under another name.
			quirks.ReasoningAlways = quirks.ReasoningAlways || *reasoned
			encoded := assistantMessage(source.Parts, quirks)
			*reasoned = encoded.ReasoningContent != nil
			out = append(out, encoded)
		case ports.RoleTool:
			text := cmp.Or(wire.JoinText(source.Parts), "The image follows.")
			out = append(out, message{Role: "tool", Content: text, ToolCallID: source.CallID})
			images = append(images, resultImages(source)...)
			lastResult := i+1 == len(sources) || sources[i+1].Role != ports.RoleTool
			if lastResult && len(images) > 0 {
				out = append(out, message{Role: "user", Content: userContent(images)})
				images = nil
			}
		}
	}
	if quirks.ShortCallIDs {
		shortenCallIDs(out)
	}
	if quirks.AlternatingRoles {
		return alternate(out)
	}
	return out
}

func resultImages(result ports.Message) []ports.Part {
	if !wire.HasImage(result.Parts) {
		return nil
	}
	images := slices.DeleteFunc(slices.Clone(result.Parts), func(part ports.Part) bool { return part.Kind != ports.PartImage })
	return slices.Insert(images, 0, ports.Part{Kind: ports.PartText, Text: "Image from tool call " + result.CallID + ":"})
}

// userContent is a plain string where it can be, since every server takes that.
func userContent(parts []ports.Part) any {
	if !wire.HasImage(parts) {
		return wire.JoinText(parts)
	}
	content := make([]contentPart, len(parts))
	for i, part := range parts {
		content[i] = contentPart{Type: "text", Text: part.Text}
		if part.Kind == ports.PartImage {
			content[i] = contentPart{Type: "image_url", ImageURL: imageURL{wire.DataURL(part.Image)}}
		}
	}
	return content
}

func assistantMessage(parts []ports.Part, quirks ports.Quirks) message {
	out := message{Role: "assistant"}
	text := wire.JoinText(parts)
	if text != "" || !slices.ContainsFunc(parts, func(part ports.Part) bool { return part.Kind == ports.PartCall }) {
		out.Content = text
	}
	for _, part := range parts {
		switch part.Kind {
		case ports.PartReasoning:
			if !quirks.ReasoningNever {
				out.echoReasoning(part, text)
			}
		case ports.PartText:
			_ = json.Unmarshal(part.Opaque, &out.textEcho) // most have none
		case ports.PartCall:
			out.ToolCalls = append(out.ToolCalls, toolCall{part.Call.ID, "function", functionCall{part.Call.Name, part.Call.Arguments}, part.Opaque})
		default:
		}
	}
	if quirks.ReasoningAlways && !quirks.ReasoningNever && out.ReasoningContent == nil {
		out.ReasoningContent = new("")
	}
	if quirks.SignedCalls && len(out.ToolCalls) > 0 && wire.IsNull(out.ToolCalls[0].ExtraContent) {
		out.ToolCalls[0].ExtraContent = json.RawMessage(unsigned)
	}
	return out
}

// echoReasoning sends reasoning back in the way that it came. The text is that of the message.
func (m *message) echoReasoning(part ports.Part, text string) {
	var echo reasoningEcho
	_ = json.Unmarshal(part.Opaque, &echo) // reasoning from tags has none
	switch {
	case part.Opaque == nil:
		m.Content = wire.ThinkOpen + "\n" + part.Text + "\n" + wire.ThinkClose + "\n\n" + text
	case len(echo.Details) > 0:
		m.ReasoningDetails = echo.Details
	case echo.Field == fieldReasoning:
		m.Reasoning = part.Text
	case echo.Field == fieldReasoningContent:
		m.ReasoningContent = &part.Text
	case echo.Field == fieldContent:
		content := []contentPart{{Type: "thinking", Thinking: []contentPart{{Type: "text", Text: part.Text}}}}
		if text != "" {
			content = append(content, contentPart{Type: "text", Text: text})
		}
		m.Content = content
	}
}
