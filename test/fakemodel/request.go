package fakemodel

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Request is a request as it was sent, and a view of it that is the same in every format.
type Request struct {
	Format Format
	Header http.Header
	Body   []byte
	// Rejected says why the request was refused; the view may then be incomplete.
	Rejected error
	// Refused marks a sound request that a Habit refused.
	Refused bool

	Model    string
	Stream   bool
	System   string
	Tools    []string // their names
	Messages []Message
}

// Role says who a message is from.
type Role string

// The roles.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Message is a user's message, a whole reply, or one tool result.
type Message struct {
	Role Role
	Text string
	// Reasoning has an entry for each replayed block, empty where it is secret.
	Reasoning []string
	Images    []string // their media types
	Calls     []ToolCall
	CallID    string // the call that a result answers
}

// ToolCall is a call replayed to the model.
type ToolCall struct {
	ID, Name, Arguments string
}

// Texts lists the text of each message from one role.
func (r Request) Texts(role Role) []string {
	var texts []string
	for _, message := range r.Messages {
		if message.Role == role {
			texts = append(texts, message.Text)
		}
	}
	return texts
}

// Calls lists every replayed call in order.
func (r Request) Calls() []ToolCall {
	var calls []ToolCall
	for _, message := range r.Messages {
		calls = append(calls, message.Calls...)
	}
	return calls
}

// Reasoning lists every replayed block of reasoning in order.
func (r Request) Reasoning() []string {
	var reasoning []string
	for _, message := range r.Messages {
		reasoning = append(reasoning, message.Reasoning...)
	}
	return reasoning
}

// checkConversation applies the rules that all formats share.
func (r Request) checkConversation() error {
	if len(r.Messages) == 0 {
		return errors.New("messages: at least one message is required")
	}
	var seen, open []string
	for _, message := range r.Messages {
		if message.Role == Tool {
			i := slices.Index(open, message.CallID)
			if i < 0 {
				return fmt.Errorf("the tool result %q answers no call of the reply before it", message.CallID)
			}
			open = slices.Delete(open, i, i+1)
			continue
		}
		if len(open) > 0 {
			break
		}
		for _, call := range message.Calls {
			if err := call.check(r.Format); err != nil {
				return err
			}
			if slices.Contains(seen, call.ID) {
				return fmt.Errorf("tool call ids must be unique: %q", call.ID)
			}
			seen, open = append(seen, call.ID), append(open, call.ID)
		}
	}
	if len(open) > 0 {
		return fmt.Errorf("tool calls were found without results immediately after: %s", strings.Join(open, ", "))
	}
	return nil
}

func (c ToolCall) check(format Format) error {
	kimis := format == Chat && strings.HasPrefix(c.ID, "functions."+c.Name+":") // its hosts take back what it writes
	if !isWord(c.ID, 40) && !kimis {
		return fmt.Errorf("the tool call id %q must match [a-zA-Z0-9_-]{1,40}", c.ID)
	}
	if _, err := decodeObject([]byte(c.Arguments)); err != nil {
		return fmt.Errorf("the arguments of tool call %s are not a JSON object: %w", c.ID, err)
	}
	return checkToolName(c.Name)
}

func (r *Request) addTool(name string, schema object) error {
	switch {
	case slices.Contains(r.Tools, name):
		return fmt.Errorf("tool names must be unique: %q", name)
	case schema.text("type") != "object":
		return fmt.Errorf("the schema of %q must have type object", name)
	case schema.has("anyOf") || schema.has("oneOf") || schema.has("allOf"):
		return fmt.Errorf("the schema of %q may not have anyOf, oneOf or allOf at the top level", name)
	}
	r.Tools = append(r.Tools, name)
	return checkToolName(name)
}

func checkToolName(name string) error {
	if !isWord(name, 64) {
		return fmt.Errorf("the tool name %q must match [a-zA-Z0-9_-]{1,64}", name)
	}
	return nil
}

func isWord(text string, limit int) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	return text != "" && len(text) <= limit && strings.Trim(text, letters) == ""
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func (m *Message) addText(text string) error {
	if isBlank(text) {
		return errors.New("text content blocks must contain non-whitespace text")
	}
	if m.Text != "" {
		m.Text += "\n"
	}
	m.Text += text
	return nil
}

func (m *Message) addImage(mediaType, encoded string) error {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return fmt.Errorf("invalid base64 image: %w", err)
	}
	if found := http.DetectContentType(data); found != mediaType || !strings.HasPrefix(found, "image/") {
		return fmt.Errorf("the image is declared as %q but is %q", mediaType, found)
	}
	m.Images = append(m.Images, mediaType)
	return nil
}

func (m *Message) addImageURL(url string) error {
	mediaType, encoded, _ := strings.Cut(strings.TrimPrefix(url, "data:"), ";base64,")
	return m.addImage(mediaType, encoded)
}
