package fakemodel

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
)

// messagesDialect is Anthropic's Messages API.
type messagesDialect struct{}

const (
	messagesOptions = `cache_control container context_management inference_geo mcp_servers metadata
		output_config service_tier stop_sequences stream system temperature thinking tool_choice tools top_k top_p`
	maxCacheBreakpoints = 4
)

func (messagesDialect) parse(r *Request, body object) error {
	messages := body.list("messages")
	switch {
	case r.Header.Get("Anthropic-Version") == "":
		return errors.New("anthropic-version: header is required")
	case body.number("max_tokens") < 1:
		return errors.New("max_tokens: field required")
	case body.child("thinking").number("budget_tokens") >= body.number("max_tokens"):
		return errors.New("max_tokens must be greater than thinking.budget_tokens")
	case body.child("output_config").text("effort") == "minimal":
		return errors.New("output_config.effort: Input should be 'low', 'medium', 'high', 'xhigh' or 'max'")
	case bytes.Count(r.Body, []byte(`"cache_control":`)) > maxCacheBreakpoints:
		return fmt.Errorf("a maximum of %d blocks with cache_control may be provided", maxCacheBreakpoints)
	case len(messages) > 0 && messages[0].text("role") != "user":
		return errors.New("messages.0: the first message must use the user role")
	}
	var system Message
	err := cmp.Or(
		body.shape("model messages max_tokens", messagesOptions),
		each("system", body.parts("system", "text"), system.addPlainBlock),
		each("tools", body.list("tools"), func(tool object) error {
			if cmp.Or(tool.text("type"), "custom") != "custom" {
				return nil // one of the service's own
			}
			return cmp.Or(
				tool.shape("name input_schema", "type description cache_control strict eager_input_streaming"),
				r.addTool(tool.text("name"), tool.child("input_schema")))
		}),
		each("messages", messages, r.addBlocks))
	r.System = system.Text
	return cmp.Or(err, r.checkThinkingKept(body))
}

// checkThinkingKept applies the rule that budgeted thinking opens the turn in progress.
func (r *Request) checkThinkingKept(body object) error {
	if body.child("thinking").text("type") != "enabled" || len(r.Messages) == 0 || r.Messages[len(r.Messages)-1].Role != Tool {
		return nil
	}
	for i := len(r.Messages) - 1; i >= 0 && r.Messages[i].Role != User; i-- {
		if len(r.Messages[i].Reasoning) > 0 {
			return nil
		}
	}
	return errors.New("when `thinking` is enabled, a final `assistant` message must start with a thinking block")
}

func (r *Request) addBlocks(wire object) error {
	blocks := wire.parts("content", "text")
	if err := wire.shape("role content", ""); err != nil {
		return err
	}
	if len(blocks) == 0 {
		return errors.New("all messages must have non-empty content")
	}
	switch role := Role(wire.text("role")); role {
	case Assistant:
		reply := r.reply()
		return each("content", blocks, func(b object) error { return reply.addReplyBlock(b, r.Model) })
	case User:
		return each("content", blocks, r.addUserBlock)
	default:
		return fmt.Errorf("unexpected role %q", role)
	}
}

// addUserBlock makes a message of each text and result, so that the view does
// not depend on how neighbouring messages were merged.
func (r *Request) addUserBlock(b object) error {
	if b.text("type") == "tool_result" {
		result := Message{Role: Tool, CallID: b.text("tool_use_id")}
		err := each("content", b.parts("content", "text"), result.addPlainBlock)
		r.Messages = append(r.Messages, result)
		if b["is_error"] == true && len(result.Images) > 0 {
			return errors.New("tool_result: all content must be type `text` if `is_error` is true")
		}
		return cmp.Or(b.shape("type tool_use_id", "content is_error cache_control"), err)
	}
	n := len(r.Messages)
	if n == 0 || r.Messages[n-1].Role != User || (b.text("type") == "text" && r.Messages[n-1].Text != "") {
		r.Messages = append(r.Messages, Message{Role: User})
	}
	return r.Messages[len(r.Messages)-1].addPlainBlock(b)
}

func (m *Message) addPlainBlock(b object) error {
	switch kind := b.text("type"); {
	case kind == "text":
		return cmp.Or(b.shape("type text", "cache_control citations"), m.addText(b.text("text")))
	case kind == "image" && m.Role != Assistant:
		source := b.child("source")
		return cmp.Or(b.shape("type source", "cache_control"), m.addImage(source.text("media_type"), source.text("data")))
	default:
		return fmt.Errorf("a block of type %q is not permitted here", kind)
	}
}

func (m *Message) addReplyBlock(b object, model string) error {
	switch b.text("type") {
	case "tool_use":
		m.Calls = append(m.Calls, ToolCall{b.text("id"), b.text("name"), encodeJSON(b["input"])})
		return b.shape("type id name input", "cache_control caller")
	case "thinking":
		m.Reasoning = append(m.Reasoning, b.text("thinking"))
		if b.text("signature") != seal(model, b.text("thinking")) {
			return errors.New("invalid `signature` in `thinking` block")
		}
		return b.shape("type thinking signature", "")
	case "redacted_thinking":
		m.Reasoning = append(m.Reasoning, "")
		if b.text("data") != seal(model, "redacted") {
			return errors.New("invalid `data` in `redacted_thinking` block")
		}
		return b.shape("type data", "")
	default:
		return m.addPlainBlock(b)
	}
}

func (messagesDialect) errorBody(kind, message string) object {
	return object{"type": "error", "error": object{"type": kind, "message": message}}
}

func (messagesDialect) encoder(request Request, send sender) encoder {
	return &messagesEncoder{model: request.Model, send: send, content: []object{}}
}

type messagesEncoder struct {
	model   string
	send    sender
	content []object
}

func (e *messagesEncoder) event(kind string, fields object) {
	fields["type"] = kind
	e.send(kind, fields)
}

func (e *messagesEncoder) message(stop any, input, output int) object {
	return object{
		"id": "msg_1", "type": "message", "role": "assistant", "model": e.model, "content": e.content,
		"stop_reason": stop, "stop_sequence": nil, "usage": object{"input_tokens": input, "output_tokens": output},
	}
}

func (e *messagesEncoder) begin(s summary) {
	e.event("message_start", object{"message": e.message(nil, s.input, min(1, s.output))})
	e.event("ping", object{})
}

func (e *messagesEncoder) write(b block) {
	switch b.kind {
	case textBlock:
		e.writeBlock(object{"type": "text", "text": ""}, deltas("text_delta", "text", b.text), object{"text": b.text})
	case thinkingBlock:
		signature := seal(e.model, b.text)
		e.writeBlock(object{"type": "thinking", "thinking": "", "signature": ""},
			append(deltas("thinking_delta", "thinking", b.text), object{"type": "signature_delta", "signature": signature}),
			object{"thinking": b.text, "signature": signature})
	case redactedBlock:
		e.writeBlock(object{"type": "redacted_thinking", "data": seal(e.model, "redacted")}, nil, nil)
	case callBlock:
		var final object // a whole body cannot carry broken arguments
		if input, err := decodeObject([]byte(b.text)); err == nil {
			final = object{"input": input}
		}
		e.writeBlock(object{"type": "tool_use", "id": "toolu_" + b.id, "name": b.name, "input": object{}},
			deltas("input_json_delta", "partial_json", b.text), final)
	}
}

func deltas(kind, field, text string) []object {
	var all []object
	for _, piece := range pieces(text) {
		all = append(all, object{"type": kind, field: piece})
	}
	return all
}

func (e *messagesEncoder) writeBlock(content object, deltas []object, final object) {
	index := len(e.content)
	e.event("content_block_start", object{"index": index, "content_block": content})
	for _, delta := range deltas {
		e.event("content_block_delta", object{"index": index, "delta": delta})
	}
	e.event("content_block_stop", object{"index": index})
	maps.Copy(content, final)
	e.content = append(e.content, content)
}

func (e *messagesEncoder) end(s summary) object {
	stop := "end_turn"
	switch {
	case s.outOfTokens:
		stop = "max_tokens"
	case s.calls:
		stop = "tool_use"
	}
	e.event("message_delta", object{"delta": object{"stop_reason": stop}, "usage": object{"output_tokens": s.output}})
	e.event("message_stop", object{})
	return e.message(stop, s.input, s.output)
}

func (e *messagesEncoder) fail(kind, message string) {
	e.send("error", messagesDialect{}.errorBody(kind, message))
}
