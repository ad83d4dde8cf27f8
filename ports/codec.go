package ports

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
)

// Commands and events are written as one JSON object: a "type", then their own fields.

// Commands lists the zero value of every Command by its "type".
func Commands() map[string]Command {
	return map[string]Command{
		"abort_sub_agent":    AbortSubAgent{},
		"answer":             Answer{},
		"ask_aside":          AskAside{},
		"cancel":             Cancel{},
		"change_goal":        ChangeGoal{},
		"compact":            Compact{},
		"measure_context":    MeasureContext{},
		"move_to_background": MoveToBackground{},
		"preview_prompt":     PreviewPrompt{},
		"prompt":             Prompt{},
		"read_job":           ReadJob{},
		"read_permissions":   ReadPermissions{},
		"reconfigure":        Reconfigure{},
		"refresh_runtime":    RefreshRuntime{},
		"relay":              Relay{},
		"rename":             Rename{},
		"retry":              Retry{},
		"revoke_rule":        RevokeRule{},
		"rollback":           Rollback{},
		"run_shell":          RunShell{},
		"schedule":           Schedule{},
		"send":               Send{},
		"set_check":          SetCheck{},
		"set_mode":           SetMode{},
		"skip":               Skip{},
		"steer":              Steer{},
		"stop_job":           StopJob{},
		"unschedule":         Unschedule{},
		"withdraw":           Withdraw{},
	}
}

// Events lists the zero value of every Event by its "type".
func Events() map[string]Event {
	return map[string]Event{
		"agents_changed":  AgentsChanged{},
		"call_output":     CallOutput{},
		"call_started":    CallStarted{},
		"compacting":      Compacting{},
		"delta":           Delta{},
		"goals":           Goals{},
		"item":            ItemStored{},
		"jobs":            JobsChanged{},
		"question_closed": QuestionClosed{},
		"question_opened": QuestionOpened{},
		"queued":          Queued{},
		"retrying":        Retrying{},
		"rolled_back":     RolledBack{},
		"runtime":         Runtime{},
		"session":         SessionInfo{},
		"status":          AgentView{},
		"sub_agent":       SubAgentEvent{},
		"turn_ended":      TurnEnded{},
		"turn_started":    TurnStarted{},
		"usage":           UsageTotals{},
		"waiting":         Waiting{},
		"warning":         Warning{},
	}
}

// EventName is an event's "type".
func EventName(event Event) string { return nameIn(Events(), event) }

// MarshalEvent writes an event on one line, without a line end.
func MarshalEvent(event Event) ([]byte, error) { return marshalTyped(Events(), event) }

// UnmarshalEvent reads what MarshalEvent wrote.
func UnmarshalEvent(text []byte) (Event, error) { return unmarshalTyped(Events(), text) }

// MarshalCommand writes a command on one line, without a line end.
func MarshalCommand(command Command) ([]byte, error) { return marshalTyped(Commands(), command) }

// UnmarshalCommand reads what MarshalCommand wrote.
func UnmarshalCommand(text []byte) (Command, error) { return unmarshalTyped(Commands(), text) }

func nameIn[T any](set map[string]T, value T) string {
	for name, member := range set {
		if reflect.TypeOf(member) == reflect.TypeOf(value) {
			return name
		}
	}
	return ""
}

func marshalTyped[T any](set map[string]T, value T) ([]byte, error) {
	name := nameIn(set, value)
	if name == "" {
		return nil, fmt.Errorf("%T has no JSON form", value)
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(withType(name, reflect.ValueOf(value)))
	return bytes.TrimSpace(text.Bytes()), err
}

// withType copies a struct into one that has a "type" ahead of the same fields.
// Go cannot embed a type parameter, and a map would lose the order.
func withType(name string, value reflect.Value) any {
	fields := []reflect.StructField{{Name: "JSONType", Type: reflect.TypeFor[string](), Tag: `json:"type"`}}
	values := []reflect.Value{reflect.ValueOf(name)}
	for _, field := range reflect.VisibleFields(value.Type()) {
		if field.Anonymous || !field.IsExported() {
			continue
		}
		content := value.FieldByIndex(field.Index)
		if inner, nested := content.Interface().(Event); nested && field.Type.Kind() == reflect.Interface {
			content = reflect.ValueOf(withType(EventName(inner), reflect.ValueOf(inner)))
		}
		fields = append(fields, reflect.StructField{Name: field.Name, Type: content.Type(), Tag: field.Tag})
		values = append(values, content)
	}
	typed := reflect.New(reflect.StructOf(fields)).Elem()
	for i, content := range values {
		typed.Field(i).Set(content)
	}
	return typed.Interface()
}

func unmarshalTyped[T any](set map[string]T, text []byte) (none T, err error) {
	var head struct {
		Type string `json:"type"`
	}
	if err := json.Unmarshal(text, &head); err != nil {
		return none, err
	}
	member, known := set[head.Type]
	if !known {
		return none, fmt.Errorf("the type %.80q is unknown", head.Type)
	}
	value := reflect.New(reflect.TypeOf(member))
	if err := json.Unmarshal(text, value.Interface()); err != nil {
		return none, err
	}
	return value.Elem().Interface().(T), nil
}

// UnmarshalJSON reads the inner event by its "type".
func (e *SubAgentEvent) UnmarshalJSON(text []byte) (err error) {
	var outer struct {
		SubAgent
		Event json.RawMessage `json:"event"`
	}
	if err := json.Unmarshal(text, &outer); err != nil {
		return err
	}
	e.SubAgent = outer.SubAgent
	e.Event, err = UnmarshalEvent(outer.Event)
	return err
}
