package fakemodel

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// responsesDialect is OpenAI's Responses API.
type responsesDialect struct{}

const responsesOptions = `background include instructions max_output_tokens max_tool_calls metadata
	parallel_tool_calls prompt_cache_key prompt_cache_retention reasoning safety_identifier service_tier
	store stream stream_options temperature text tool_choice tools top_logprobs top_p truncation user`

func (responsesDialect) parse(r *Request, body object) error {
	if body.has("max_output_tokens") && body.number("max_output_tokens") < 16 {
		return errors.New("max_output_tokens: must be at least 16")
	}
	r.System = body.text("instructions")
	items := body.list("input")
	if text := body.text("input"); text != "" {
		items = []object{{"role": "user", "content": text}}
	}
	for i, item := range items {
		if item.text("type") == "reasoning" && (i+1 == len(items) || !isModelItem(items[i+1])) {
			return fmt.Errorf("item %q of type 'reasoning' was provided without its required following item", item.text("id"))
		}
	}
	return cmp.Or(
		body.shape("model input", responsesOptions),
		checkOutputTypes(items),
		each("tools", body.list("tools"), func(tool object) error {
			if tool.text("type") == "custom" {
				return r.addFreeformTool(tool)
			}
			if tool.text("type") != "function" {
				return nil // one of the service's own
			}
			return cmp.Or(
				tool.shape("type name parameters", "description strict"),
				r.addTool(tool.text("name"), tool.child("parameters")))
		}),
		each("input", items, func(item object) error { return r.addItem(item, body["store"] != false) }))
}

func isModelItem(item object) bool {
	return item.text("role") == "assistant" ||
		slices.Contains([]string{"function_call", "custom_tool_call", "reasoning"}, item.text("type"))
}

// reply returns the assistant message that the model's next item belongs to.
func (r *Request) reply() *Message {
	if n := len(r.Messages); n == 0 || r.Messages[n-1].Role != Assistant {
		r.Messages = append(r.Messages, Message{Role: Assistant})
	}
	return &r.Messages[len(r.Messages)-1]
}

func (r *Request) addItem(item object, stored bool) error {
	switch kind := cmp.Or(item.text("type"), "message"); kind {
	case "message":
		return cmp.Or(item.shape("role content", "type id status phase"), checkItemID(item, "msg"), r.addItemMessage(item))
	case "function_call":
		reply := r.reply()
		reply.Calls = append(reply.Calls, ToolCall{item.text("call_id"), item.text("name"), item.text("arguments")})
		return cmp.Or(item.shape("type call_id name arguments", "id status"), checkItemID(item, "fc"))
	case "custom_tool_call":
		return r.addFreeformCall(item)
	case "function_call_output", "custom_tool_call_output":
		result := Message{Role: Tool, CallID: item.text("call_id")}
		err := result.readItemContent(item, "output", "input_text")
		r.Messages = append(r.Messages, result)
		return cmp.Or(item.shape("type call_id output", "id status"), err)
	case "reasoning":
		return cmp.Or(item.shape("type summary", "id encrypted_content content status"), r.addItemReasoning(item, stored))
	default:
		return fmt.Errorf("invalid item type %q", kind)
	}
}

func checkItemID(item object, prefix string) error {
	if item.has("id") && !strings.HasPrefix(item.text("id"), prefix) {
		return fmt.Errorf("invalid id %q: expected one that begins with %q", item.text("id"), prefix)
	}
	return nil
}

func (r *Request) addItemMessage(item object) error {
	role := Role(item.text("role"))
	if role == Assistant {
		return r.reply().readItemContent(item, "content", "output_text")
	}
	message := Message{Role: role}
	err := message.readItemContent(item, "content", "input_text")
	switch role {
	case User:
		r.Messages = append(r.Messages, message)
	case "system", "developer":
		if r.System != "" || len(r.Messages) > 0 {
			return errors.New("the system message must be at the beginning")
		}
		r.System = message.Text
	default:
		return fmt.Errorf("invalid role %q", role)
	}
	return err
}

func (m *Message) readItemContent(item object, key, textType string) error {
	return each(key, item.parts(key, textType), func(part object) error {
		switch kind := part.text("type"); {
		case kind == textType:
			return cmp.Or(part.shape("type text", "annotations logprobs"), m.addText(part.text("text")))
		case kind == "input_image" && m.Role != Assistant:
			return m.addImageURL(part.text("image_url"))
		default:
			return fmt.Errorf("a %s message cannot hold %q", m.Role, kind)
		}
	})
}

func (r *Request) addItemReasoning(item object, stored bool) error {
	var text strings.Builder
	for _, part := range item.list("summary") {
		text.WriteString(part.text("text"))
	}
	reply := r.reply()
	reply.Reasoning = append(reply.Reasoning, text.String())
	switch encrypted := item.text("encrypted_content"); {
	case encrypted == "" && !stored:
		return fmt.Errorf("item with id %q not found: items are not persisted when `store` is set to false", item.text("id"))
	case encrypted != "" && encrypted != seal(r.Model, "reasoning"):
		return fmt.Errorf("the encrypted content for item %q could not be verified", item.text("id"))
	}
	return checkItemID(item, "rs")
}

func (responsesDialect) errorBody(kind, message string) object {
	return chatDialect{}.errorBody(kind, message)
}

func (responsesDialect) encoder(request Request, send sender) encoder {
	return &responsesEncoder{request: request, send: send, output: []object{}}
}

type responsesEncoder struct {
	request  Request
	send     sender
	sequence int
	output   []object
}

func (e *responsesEncoder) event(kind string, fields object) {
	fields["type"], fields["sequence_number"] = kind, e.sequence
	e.sequence++
	e.send(kind, fields)
}

func (e *responsesEncoder) response(status string) object {
	return object{
		"id": "resp_1", "object": "response", "created_at": 1, "model": e.request.Model,
		"status": status, "output": e.output, "error": nil, "incomplete_details": nil,
	}
}

func (e *responsesEncoder) begin(summary) {
	e.event("response.created", object{"response": e.response("in_progress")})
}

func (e *responsesEncoder) write(b block) {
	switch b.kind {
	case textBlock:
		e.writeItem(
			object{"type": "message", "id": "msg_" + b.id, "role": "assistant", "status": "in_progress", "content": []object{}},
			"response.output_text.delta", object{"content_index": 0}, b.text,
			object{"status": "completed", "content": []object{{"type": "output_text", "text": b.text, "annotations": []object{}}}})
	case callBlock:
		if e.writeFreeform(b) {
			return
		}
		e.writeItem(
			object{"type": "function_call", "id": "fc_" + b.id, "call_id": "call_" + b.id, "name": b.name, "status": "in_progress", "arguments": ""},
			"response.function_call_arguments.delta", object{}, b.text,
			object{"status": "completed", "arguments": b.text})
	case thinkingBlock, redactedBlock:
		final := object{}
		if b.text != "" {
			final["summary"] = []object{{"type": "summary_text", "text": b.text}}
		}
		body, _ := decodeObject(e.request.Body)
		if include, _ := body["include"].([]any); slices.Contains(include, any("reasoning.encrypted_content")) {
			final["encrypted_content"] = seal(e.request.Model, "reasoning")
		}
		e.writeItem(
			object{"type": "reasoning", "id": "rs_" + b.id, "summary": []object{}},
			"response.reasoning_summary_text.delta", object{"summary_index": 0}, b.text, final)
	}
}

// writeItem opens an item, streams its text in deltas, and closes it with its final fields.
func (e *responsesEncoder) writeItem(item object, deltaEvent string, delta object, text string, final object) {
	index := len(e.output)
	e.event("response.output_item.added", object{"output_index": index, "item": item})
	for _, piece := range pieces(text) {
		delta["output_index"], delta["item_id"], delta["delta"] = index, item["id"], piece
		e.event(deltaEvent, delta)
	}
	maps.Copy(item, final)
	e.event("response.output_item.done", object{"output_index": index, "item": item})
	e.output = append(e.output, item)
}

func (e *responsesEncoder) end(s summary) object {
	response := e.response("completed")
	if s.outOfTokens {
		response["status"], response["incomplete_details"] = "incomplete", object{"reason": "max_output_tokens"}
	}
	response["usage"] = object{"input_tokens": s.input, "output_tokens": s.output, "total_tokens": s.input + s.output}
	e.event("response."+response.text("status"), object{"response": response})
	return response
}

func (e *responsesEncoder) fail(kind, message string) {
	e.event("error", object{"code": kind, "message": message, "param": nil})
}
