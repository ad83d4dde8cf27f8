package messages

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"icode/adapters/provider/wire"
	"icode/ports"
)

// The types of block that icode reads. Any other is the provider's own.
const (
	typeText     = "text"
	typeThinking = "thinking"
	typeRedacted = "redacted_thinking"
	typeCall     = "tool_use"
)

type message struct {
	Role    ports.Role `json:"role"`
	Content []any      `json:"content"` // *block, thinkingBlock or json.RawMessage
}

type block struct {
	Type         string          `json:"type"`
	Text         string          `json:"text,omitempty"`
	Citations    json.RawMessage `json:"citations,omitempty"`
	Source       *imageSource    `json:"source,omitempty"`
	ID           string          `json:"id,omitempty"`
	Name         string          `json:"name,omitempty"`
	Input        json.RawMessage `json:"input,omitempty"`
	ToolUseID    string          `json:"tool_use_id,omitempty"`
	Content      any             `json:"content,omitempty"` // a string, or blocks with images
	IsError      bool            `json:"is_error,omitempty"`
	CacheControl json.RawMessage `json:"cache_control,omitempty"`
}

type imageSource struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

// thinkingBlock has no optional field: empty thinking is signed too.
type thinkingBlock struct {
	Type      string `json:"type"`
	Thinking  string `json:"thinking"`
	Signature string `json:"signature"`
}

// thinkingEcho is the Opaque of a reasoning part: a signature, or a redacted block.
// That of a text part is its citations.
type thinkingEcho struct {
	Type      string `json:"type"`
	Signature string `json:"signature,omitempty"`
}

// encodeMessages merges neighbours of one role, since roles must alternate.
func encodeMessages(sources []ports.Message) []message {
	out := make([]message, 0, len(sources))
	for _, source := range sources {
		next := message{Role: source.Role}
		if source.Role == ports.RoleTool {
			next = message{Role: ports.RoleUser, Content: []any{toolResult(source)}}
		} else {
			next.Content = encodeParts(source.Parts)
		}
		if last := len(out) - 1; last >= 0 && out[last].Role == next.Role {
			out[last].Content = append(out[last].Content, next.Content...)
		} else if len(next.Content) > 0 {
			out = append(out, next)
		}
	}
	// A paused reply goes back as the last message, which may not end in a blank.
	if last := len(out) - 1; last >= 0 && out[last].Role == ports.RoleAssistant {
		if end := out[last].lastBlock(); end != nil {
			end.Text = strings.TrimRightFunc(end.Text, unicode.IsSpace)
		}
	}
	return out
}

func (m message) lastBlock() *block {
	last, _ := m.Content[len(m.Content)-1].(*block)
	return last
}

func toolResult(source ports.Message) *block {
	result := &block{Type: "tool_result", ToolUseID: source.CallID}
	switch {
	case !wire.HasImage(source.Parts):
		result.Content, result.IsError = wire.JoinText(source.Parts), source.Failed
	case source.Failed: // with is_error, only text is allowed
		result.Content = append([]any{&block{Type: typeText, Text: "The call failed."}}, encodeParts(source.Parts)...)
	default:
		result.Content = encodeParts(source.Parts)
	}
	return result
}

func encodeParts(parts []ports.Part) []any {
	blocks := make([]any, 0, len(parts))
	for _, part := range parts {
		switch part.Kind {
		case ports.PartText:
			blocks = append(blocks, &block{Type: typeText, Text: part.Text, Citations: part.Opaque})
		case ports.PartImage:
			blocks = append(blocks, &block{Type: "image", Source: &imageSource{"base64", part.Image.MediaType, part.Image.Data}})
		case ports.PartCall:
			blocks = append(blocks, &block{Type: typeCall, ID: part.Call.ID, Name: part.Call.Name, Input: json.RawMessage(part.Call.Arguments)})
		case ports.PartOpaque:
			blocks = append(blocks, part.Opaque)
		case ports.PartReasoning:
			var echo thinkingEcho
			_ = json.Unmarshal(part.Opaque, &echo) // without it, the block cannot be sent
			switch echo.Type {
			case typeThinking:
				blocks = append(blocks, thinkingBlock{typeThinking, part.Text, echo.Signature})
			case typeRedacted:
				blocks = append(blocks, part.Opaque)
			}
		}
	}
	return blocks
}

// markForCache sets three of the four breakpoints allowed: after the tools and
// system prompt, at the end, and where the previous request ended, which the
// server would not find by itself if many blocks have been added since.
func markForCache(system *block, turns []message) {
	system.CacheControl = json.RawMessage(wire.Ephemeral)
	left := 2
	for _, turn := range slices.Backward(turns) {
		if end := turn.lastBlock(); turn.Role == ports.RoleUser && end != nil {
			end.CacheControl = json.RawMessage(wire.Ephemeral)
			if left--; left == 0 {
				return
			}
		}
	}
}
