package chat

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"regexp"
	"slices"

	"icode/adapters/provider/wire"
)

// shortenCallIDs gives each id that Mistral would refuse one that is always the same for it.
func shortenCallIDs(messages []message) {
	acceptable := regexp.MustCompile(`^(?:[a-zA-Z0-9]{9})?$`)
	shorten := func(id *string) {
		if !acceptable.MatchString(*id) {
			sum := sha256.Sum256([]byte(*id))
			*id = hex.EncodeToString(sum[:])[:9]
		}
	}
	for i := range messages {
		shorten(&messages[i].ToolCallID)
		for j := range messages[i].ToolCalls {
			shorten(&messages[i].ToolCalls[j].ID)
		}
	}
}

// alternate joins neighbouring user messages, and puts a word of the other side between
// a result and a user message, and between two replies.
func alternate(messages []message) []message {
	out := make([]message, 0, len(messages))
	for _, next := range messages {
		previous := &message{}
		if len(out) > 0 {
			previous = &out[len(out)-1]
		}
		switch [2]string{previous.Role, next.Role} {
		case [2]string{"user", "user"}:
			previous.Content = joinContent(previous.Content, next.Content)
			continue
		case [2]string{"tool", "user"}:
			out = append(out, message{Role: "assistant", Content: "OK"})
		case [2]string{"assistant", "assistant"}:
			out = append(out, message{Role: "user", Content: "Go on."})
		}
		out = append(out, next)
	}
	return out
}

func joinContent(first, second any) any {
	before, firstIsText := first.(string)
	after, secondIsText := second.(string)
	if firstIsText && secondIsText {
		return before + "\n\n" + after
	}
	return slices.Concat(asParts(first), asParts(second))
}

func asParts(content any) []contentPart {
	if text, isText := content.(string); isText {
		return []contentPart{{Type: "text", Text: text}}
	}
	parts, _ := content.([]contentPart)
	return parts
}

// markForCache sets breakpoints at the end, and where the previous request ended.
func markForCache(messages []message) {
	left := 2
	for i := len(messages) - 1; i >= 0 && left > 0; i-- {
		endsRequest := i+1 == len(messages) || messages[i+1].Role == "assistant"
		if endsRequest && messages[i].Role != "assistant" {
			messages[i].mark()
			left--
		}
	}
}

func (m *message) mark() {
	parts := asParts(m.Content)
	parts[len(parts)-1].CacheControl = json.RawMessage(wire.Ephemeral)
	m.Content = parts
}
