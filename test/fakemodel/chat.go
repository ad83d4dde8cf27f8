package fakemodel

import (
	"cmp"
	"errors"
	"fmt"
)

// chatDialect is OpenAI's Chat Completions, with the reasoning fields of compatible services.
type chatDialect struct{}

const chatOptions = `audio frequency_penalty logit_bias logprobs max_completion_tokens max_tokens
	metadata modalities n parallel_tool_calls prediction presence_penalty prompt_cache_key
	prompt_cache_retention reasoning_effort response_format safety_identifier seed service_tier stop
	store stream stream_options temperature tool_choice tools top_logprobs top_p user verbosity
	web_search_options cache_control reasoning thinking tool_stream`

func (chatDialect) parse(r *Request, body object) error {
	switch {
	case body.has("stream_options") && !r.Stream:
		return errors.New("stream_options is only allowed when stream is true")
	case body.has("max_tokens") && body.has("max_completion_tokens"):
		return errors.New("max_tokens and max_completion_tokens cannot both be set")
	case body.has("tools") && len(body.list("tools")) == 0:
		return errors.New("tools: empty array")
	case !body.has("tools") && (body.has("tool_choice") || body.has("parallel_tool_calls")):
		return errors.New("tool_choice and parallel_tool_calls are only allowed with tools")
	}
	return cmp.Or(
		body.shape("model messages", chatOptions),
		each("tools", body.list("tools"), func(tool object) error {
			function := tool.child("function")
			return cmp.Or(
				tool.shape("type function", ""),
				function.shape("name", "description parameters strict"),
				r.addTool(function.text("name"), function.child("parameters")))
		}),
		each("messages", body.list("messages"), r.addChatMessage))
}

func (r *Request) addChatMessage(wire object) error {
	message := Message{Role: Role(wire.text("role")), CallID: wire.text("tool_call_id")}
	if err := each("content", wire.parts("content", "text"), func(part object) error {
		switch kind := part.text("type"); {
		case wire["content"] == "" && wire.has("tool_calls"):
			return nil
		case kind == "text":
			return message.addText(part.text("text"))
		case kind == "image_url" && message.Role == User:
			return message.addImageURL(part.child("image_url").text("url"))
		default:
			return fmt.Errorf("a %s message cannot hold %q", message.Role, kind)
		}
	}); err != nil {
		return err
	}
	var err error
	switch message.Role {
	case "system", "developer":
		if r.System != "" || len(r.Messages) > 0 {
			return errors.New("the system message must be at the beginning")
		}
		r.System = message.Text
		return wire.shape("role content", "name")
	case User:
		err = wire.shape("role content", "name")
	case Tool:
		err = wire.shape("role content tool_call_id", "name")
	case Assistant:
		err = message.readChatReply(wire)
	default:
		err = fmt.Errorf("invalid role %q", message.Role)
	}
	r.Messages = append(r.Messages, message)
	return err
}

func (m *Message) readChatReply(wire object) error {
	if reasoning := cmp.Or(wire.text("reasoning_content"), wire.text("reasoning")); reasoning != "" {
		m.Reasoning = []string{reasoning}
	}
	calls := wire.list("tool_calls")
	if len(calls) == 0 && (wire.has("tool_calls") || m.Text == "") {
		return errors.New("an assistant message needs content or a non-empty tool_calls")
	}
	return cmp.Or(
		wire.shape("role", "content name refusal tool_calls reasoning_content reasoning reasoning_details extra_content"),
		each("tool_calls", calls, func(call object) error {
			function := call.child("function")
			m.Calls = append(m.Calls, ToolCall{call.text("id"), function.text("name"), function.text("arguments")})
			return cmp.Or(call.shape("id type function", "extra_content"), function.shape("name arguments", ""))
		}))
}

func (chatDialect) errorBody(kind, message string) object {
	return object{"error": object{"type": kind, "code": kind, "message": message, "param": nil}}
}

func (chatDialect) encoder(request Request, send sender) encoder {
	return &chatEncoder{request: request, send: send, message: object{"role": "assistant", "content": nil}}
}

type chatEncoder struct {
	request Request
	send    sender
	message object
	calls   []object
}

func (e *chatEncoder) envelope(kind string, choices ...object) object {
	return object{
		"id": "chatcmpl-1", "object": kind, "created": 1, "model": e.request.Model,
		"choices": append([]object{}, choices...),
	}
}

func (e *chatEncoder) delta(delta object, finish any) {
	e.send("", e.envelope("chat.completion.chunk", object{"index": 0, "delta": delta, "finish_reason": finish}))
}

func (e *chatEncoder) begin(summary) { e.delta(object{"role": "assistant", "content": ""}, nil) }

func (e *chatEncoder) write(b block) {
	switch b.kind {
	case textBlock:
		e.writeText("content", b.text)
	case thinkingBlock:
		e.writeText("reasoning_content", b.text)
	case callBlock:
		e.writeCall(b)
	case redactedBlock:
	}
}

func (e *chatEncoder) writeText(field, text string) {
	e.message[field] = e.message.text(field) + text
	for _, piece := range pieces(text) {
		e.delta(object{field: piece}, nil)
	}
}

func (e *chatEncoder) writeCall(b block) {
	index, id := len(e.calls), "call_"+b.id
	e.delta(object{"tool_calls": []object{{
		"index": index, "id": id, "type": "function", "function": object{"name": b.name, "arguments": ""},
	}}}, nil)
	for _, piece := range pieces(b.text) {
		e.delta(object{"tool_calls": []object{{"index": index, "function": object{"arguments": piece}}}}, nil)
	}
	e.calls = append(e.calls, object{"id": id, "type": "function", "function": object{"name": b.name, "arguments": b.text}})
	e.message["tool_calls"] = e.calls
}

func (e *chatEncoder) end(s summary) object {
	finish := "stop"
	switch {
	case s.outOfTokens:
		finish = "length"
	case s.calls:
		finish = "tool_calls"
	}
	usage := object{"prompt_tokens": s.input, "completion_tokens": s.output, "total_tokens": s.input + s.output}
	e.delta(object{}, finish)
	if body, _ := decodeObject(e.request.Body); body.child("stream_options")["include_usage"] == true {
		chunk := e.envelope("chat.completion.chunk")
		chunk["usage"] = usage
		e.send("", chunk)
	}
	e.send("", "[DONE]")
	whole := e.envelope("chat.completion", object{"index": 0, "message": e.message, "finish_reason": finish})
	whole["usage"] = usage
	return whole
}

func (e *chatEncoder) fail(kind, message string) { e.send("", chatDialect{}.errorBody(kind, message)) }
