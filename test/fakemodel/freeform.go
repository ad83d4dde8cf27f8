package fakemodel

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Responses has freeform tools, whose calls hold bare text. Scripts and the
// view of a request spell that text as the argument "input".

func (r *Request) addFreeformTool(tool object) error {
	format := tool.child("format")
	if format.text("type") == "grammar" && !slices.Contains([]string{"lark", "regex"}, format.text("syntax")) {
		return errors.New("format.syntax: must be lark or regex")
	}
	return cmp.Or(
		tool.shape("type name", "description format"),
		format.shape("", "type syntax definition"),
		r.addTool(tool.text("name"), object{"type": "object"}))
}

func (r *Request) addFreeformCall(item object) error {
	reply, arguments := r.reply(), encodeJSON(object{"input": item["input"]})
	reply.Calls = append(reply.Calls, ToolCall{item.text("call_id"), item.text("name"), arguments})
	return cmp.Or(item.shape("type call_id name input", "id status"), checkItemID(item, "ctc"))
}

// checkOutputTypes wants each call answered by an output of its own type.
func checkOutputTypes(items []object) error {
	calls := map[string]string{}
	for _, item := range items {
		id, kind := item.text("call_id"), item.text("type")
		if calls[id] == "" {
			calls[id] = kind
		} else if id != "" && item.has("output") && kind != calls[id]+"_output" {
			return fmt.Errorf("no tool output found for the %s %s", calls[id], id)
		}
	}
	return nil
}

// writeFreeform writes a call if its tool was offered as a freeform one, and reports whether it was.
func (e *responsesEncoder) writeFreeform(b block) bool {
	body, _ := decodeObject(e.request.Body)
	isIt := func(tool object) bool { return tool.text("type") == "custom" && tool.text("name") == b.name }
	if !slices.ContainsFunc(body.list("tools"), isIt) {
		return false
	}
	args, _ := decodeObject([]byte(b.text))
	e.writeItem(
		object{"type": "custom_tool_call", "id": "ctc_" + b.id, "call_id": "call_" + b.id, "name": b.name, "input": ""},
		"response.custom_tool_call_input.delta", object{}, args.text("input"),
		object{"status": "completed", "input": args.text("input")})
	return true
}
