package responses

import (
	"encoding/json"

	"icode/adapters/provider/wire"
	"icode/ports"
)

// A freeform call is stored as a function call with the one argument "input",
// which any model can be shown. Its Opaque has it sent back to its author as written.
const (
	typeFreeform = "custom_tool_call"
	freeformEcho = `{"freeform":true}`
)

type freeformTool struct {
	Type        string  `json:"type"`
	Name        string  `json:"name"`
	Description string  `json:"description"`
	Format      grammar `json:"format"`
}

type grammar struct {
	Type       string `json:"type"`
	Syntax     string `json:"syntax"`
	Definition string `json:"definition"`
}

type freeformInput struct {
	Input string `json:"input"`
}

type freeformCall struct {
	Type   string `json:"type"`
	CallID string `json:"call_id"`
	Name   string `json:"name"`
	freeformInput
}

func (c *Codec) declare(spec ports.ToolSpec) any {
	if spec.Grammar != "" && !c.profile.Quirks.FunctionsOnly {
		return freeformTool{"custom", spec.Name, spec.Description, grammar{"grammar", "lark", spec.Grammar}}
	}
	return tool{Type: "function", Name: spec.Name, Description: spec.Description, Parameters: wire.Schema(spec)}
}

func isFreeform(part ports.Part) bool { return part.Call != nil && string(part.Opaque) == freeformEcho }

func encodeFreeform(call *ports.ToolCall) freeformCall {
	item := freeformCall{Type: typeFreeform, CallID: call.ID, Name: call.Name}
	_ = json.Unmarshal([]byte(call.Arguments), &item.freeformInput) // a compaction may have emptied them
	return item
}

// outputTypes gives, by call id, the type of the item that answers each freeform call.
func outputTypes(messages []ports.Message) map[string]string {
	types := map[string]string{}
	for _, message := range messages {
		for _, part := range message.Parts {
			if isFreeform(part) {
				types[part.Call.ID] = typeFreeform + "_output"
			}
		}
	}
	return types
}
