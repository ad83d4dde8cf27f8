package ports

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

// filled is a value of the same type in which every field that JSON carries is set.
func filled[T any](zero T) T {
	value := reflect.New(reflect.TypeOf(zero)).Elem()
	fill(value, 0)
	return value.Interface().(T)
}

func fill(v reflect.Value, depth int) {
	switch {
	case depth > 12:
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)))
	case v.Type() == reflect.TypeFor[json.RawMessage]():
		v.SetBytes([]byte(`{"a":1}`))
	case v.Type() == reflect.TypeFor[Event]():
		v.Set(reflect.ValueOf(filled(CallStarted{})))
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() && field.Tag.Get("json") != "-" {
				fill(v.Field(i), depth+1)
			}
		}
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), depth+1)
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), depth+1)
	case v.Kind() == reflect.String:
		v.SetString(`say "é"`)
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(7)
	case v.CanFloat():
		v.SetFloat(0.5)
	}
}

func roundTrip[T any](t *testing.T, set map[string]T, marshal func(T) ([]byte, error), read func([]byte) (T, error)) {
	for name, zero := range set {
		values := []T{filled(zero)}
		if name != "sub_agent" { // which always holds an event
			values = append(values, zero)
		}
		for _, value := range values {
			text, err := marshal(value)
			if err != nil || !strings.HasPrefix(string(text), `{"type":"`+name+`"`) {
				t.Fatalf("%s is written as %s: %v", name, text, err)
			}
			if back, err := read(text); err != nil || !reflect.DeepEqual(back, value) {
				t.Errorf("%s came back as %+v: %v", text, back, err)
			}
		}
	}
}

func TestEveryCommandAndEventSurvivesJSON(t *testing.T) {
	roundTrip(t, Commands(), MarshalCommand, UnmarshalCommand)
	roundTrip(t, Events(), MarshalEvent, UnmarshalEvent)
}

func TestEventsAreWrittenAsDocumented(t *testing.T) {
	for want, event := range map[string]Event{
		`{"type":"agents_changed"}`:                     AgentsChanged{},
		`{"type":"delta","kind":"text","text":"a < b"}`: Delta{Kind: PartText, Text: "a < b"},
		`{"type":"sub_agent","invocation_id":"i","agent":"A","call_id":"c","depth":1,` +
			`"event":{"type":"compacting","tokens":9}}`: SubAgentEvent{SubAgent{"i", "A", "c", 1}, Compacting{9}},
	} {
		if got, err := MarshalEvent(event); err != nil || string(got) != want {
			t.Errorf("got %s, want %s: %v", got, want, err)
		}
	}
}

func TestWhatIsNoMemberIsRefused(t *testing.T) {
	for _, text := range []string{``, `[]`, `{}`, `{"type":"delta"}`, `{"type":"send","text":1}`} {
		if command, err := UnmarshalCommand([]byte(text)); err == nil {
			t.Errorf("%s was read as %#v", text, command)
		}
	}
	if text, err := MarshalCommand(&Cancel{}); err == nil {
		t.Errorf("a pointer was written as %s", text)
	}
}

func TestTheTablesListEveryMember(t *testing.T) {
	listed := map[string][]string{}
	for _, command := range Commands() {
		listed["isCommand"] = append(listed["isCommand"], reflect.TypeOf(command).Name())
	}
	for _, event := range Events() {
		listed["isEvent"] = append(listed["isEvent"], reflect.TypeOf(event).Name())
	}
	names, _ := filepath.Glob("*.go")
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, declaration := range file.Decls {
			if method, ok := declaration.(*ast.FuncDecl); ok && listed[method.Name.Name] != nil {
				member := method.Recv.List[0].Type.(*ast.Ident).Name
				if !slices.Contains(listed[method.Name.Name], member) {
					t.Errorf("%s is missing from its table in codec.go", member)
				}
			}
		}
	}
}
