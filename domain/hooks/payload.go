package hooks

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"icode/ports"
)

// MaxResultBytes is the size of the largest result file that is read.
const MaxResultBytes = 1 << 20

// Occasion is an event with what hooks are told about it.
type Occasion struct {
	Event  Event
	Tool   *Tool
	Fields Fields
}

// Fields is an event's own part of the payload: values for encoding/json, by name.
type Fields map[string]any

// JSON encodes fields that hold only text, numbers and truth values.
func (f Fields) JSON() json.RawMessage {
	text, _ := encode(f) // such values always encode
	return bytes.TrimSpace(text)
}

// Tool is a call as hooks see it.
type Tool struct {
	Name   string          `json:"name"`
	Kind   ports.ToolKind  `json:"kind"`
	CallID string          `json:"call_id"`
	Args   json.RawMessage `json:"args"`
	// Qualified names an MCP tool with its server.
	Qualified string `json:"qualified_name,omitempty"`
	// Via is the tool that was really called, where this call stands for one file of a patch.
	Via string `json:"via,omitempty"`
	// Typed is set where this call stands for a command that is typed into a job.
	Typed bool `json:"typed,omitempty"`
}

// WithDefaults adds the arguments that a call left out and its schema has a value for, as iCode's
// hooks expect. A switch is off by default. An MCP tool's defaults are for its server to apply.
func (t Tool) WithDefaults(schema json.RawMessage) *Tool {
	var args map[string]json.RawMessage
	var declared struct {
		Properties map[string]struct {
			Type    string
			Default json.RawMessage
		}
	}
	if t.Kind == ports.KindMCP || json.Unmarshal(schema, &declared) != nil {
		return &t
	}
	if json.Unmarshal(t.Args, &args) != nil || args == nil {
		return &t
	}
	for name, property := range declared.Properties {
		switch {
		case args[name] != nil:
		case property.Default != nil:
			args[name] = property.Default
		case property.Type == "boolean":
			args[name] = json.RawMessage("false")
		}
	}
	t.Args, _ = encode(args) // they were JSON a moment ago
	return &t
}

// Payload is the content of a hook's input file.
func (o Occasion) Payload(scope Scope, now time.Time) ([]byte, error) {
	fields := Fields{
		"schema": 1, "event": o.Event, "timestamp": now.UTC().Format(time.RFC3339),
		"session_id": scope.SessionID, "profile": scope.Profile, "cwd": scope.Dir,
	}
	if scope.Workflow != "" {
		fields["session_kind"], fields["workflow_id"] = "workflow", scope.Workflow
	}
	maps.Copy(fields, o.Fields)
	if o.Tool != nil {
		fields["tool"] = o.Tool
	}
	return encode(fields)
}

// encode leaves <, > and & as they are, for the hooks that grep their input.
func encode(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return text.Bytes(), err
}

// Action is what a hook wants done with a prompt or a call.
type Action string

// The actions. None of them grants approval.
const (
	ActionAllow  Action = "allow"
	ActionBlock  Action = "block"
	ActionModify Action = "modify"
)

// Result is a blocking hook's answer.
type Result struct {
	Action   Action                     `json:"action"`
	Reason   string                     `json:"reason"`
	Override map[string]json.RawMessage `json:"args_override"`
	Reminder string                     `json:"system_reminder"`
	Context  string                     `json:"extra_context"`
	// Message is what a plugin's hook tells the user.
	Message string `json:"-"`
}

// ParseResult reads a result file. An empty one allows.
func ParseResult(text string) (Result, error) {
	var result Result
	if strings.TrimSpace(text) == "" {
		return result, nil
	}
	err := json.Unmarshal([]byte(text), &result)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return Result{}, fmt.Errorf("%s cannot be a JSON %s", wrong.Field, wrong.Value)
	} else if err != nil {
		return Result{}, errors.New("it is not one JSON object")
	}
	switch result.Action = Action(strings.ToLower(strings.TrimSpace(string(result.Action)))); result.Action {
	case "", ActionAllow, ActionBlock, ActionModify:
		return result, nil
	}
	return Result{}, fmt.Errorf("action is %.40q; write allow, block or modify", result.Action)
}

// Apply returns a call's arguments as the result would have them.
func (r Result) Apply(args json.RawMessage) json.RawMessage {
	var fields map[string]json.RawMessage
	if r.Action != ActionModify || len(r.Override) == 0 || json.Unmarshal(args, &fields) != nil || fields == nil {
		return args
	}
	maps.Copy(fields, r.Override)
	merged, _ := encode(fields) // both were JSON a moment ago
	return bytes.TrimSpace(merged)
}
