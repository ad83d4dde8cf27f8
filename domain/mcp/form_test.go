package mcp

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"icode/ports"
)

func formOf(message, schema string) (*Form, error) {
	clean := func(text string, limit int) string {
		return fmt.Sprintf("%.*s", limit, strings.ReplaceAll(text, "hunter2", "***"))
	}
	return NewForm("db", ports.MCPElicitation{Message: message, Schema: json.RawMessage(schema)}, clean)
}

func TestAnswersBecomeValuesOfTheFieldsType(t *testing.T) {
	const colours = `"items": {"anyOf": [{"const": "r", "title": "Red"}, {"const": "g", "title": "Green"}]}`
	for _, c := range []struct{ property, answers, want string }{
		{`"type": "string"`, "7", `{"x":"7"}`},
		{`"type": "string"`, "", "this needs an answer"},
		{`"type": "string", "minLength": 3`, "éé", "at least 3 characters"},
		{`"type": "string", "default": "hunter2"`, "***", `{"x":"hunter2"}`},
		{`"type": "integer", "default": 30`, "", `{"x":30}`},
		{`"type": "integer", "default": 30`, "30+5", "not both"},
		{`"type": "integer"`, "1.5", "a whole number"},
		{`"type": "number"`, "NaN", "write a number"},
		{`"type": "number", "maximum": 9`, "9.5", "at most 9"},
		{`"type": "boolean", "default": true`, "no", `{"x":false}`},
		{`"enum": ["a", "b"], "enumNames": ["Same", "Same"]`, "Same (2)", `{"x":"b"}`},
		{`"enum": ["a", "b"]`, "c", "pick one of the choices"},
		{`"oneOf": [{"const": "a", "title": "b"}, {"const": "b", "title": "a"}]`, "a", `{"x":"b"}`},
		{`"type": "array", ` + colours, "Red|Green", `{"x":["r","g"]}`},
		{`"type": "array", "maxItems": 1, ` + colours, "Red|Green", "choose at most 1"},
	} {
		form, err := formOf("Well?", `{"required": ["x"], "properties": {"x": {`+c.property+`}}}`)
		if err != nil {
			t.Fatal(err)
		}
		answers, note, _ := strings.Cut(c.answers, "+")
		picked := strings.FieldsFunc(answers, func(r rune) bool { return r == '|' })
		values, whole := form.Fill([]ports.Choice{{Values: picked, Note: note}})
		got, _ := json.Marshal(values)
		if !whole {
			got = []byte(form.Open().Fields[0].Question)
		}
		if !strings.Contains(string(got), c.want) {
			t.Errorf("%s, answered %q: got %s, want %s", c.property, c.answers, got, c.want)
		}
	}
}

func TestAFormShowsItsServersWordsMaskedAndCapped(t *testing.T) {
	form, err := formOf("hunter2 "+strings.Repeat("x", 50_000),
		`{"properties": {"x": {"title": "hunter2", "description": "hunter2", "enum": ["hunter2"]}}}`)
	if err != nil {
		t.Fatal(err)
	}
	shown := fmt.Sprint(form.Open())
	const opening = "The MCP server db asks: *** x"
	if !strings.Contains(shown, opening) || strings.Contains(shown, "hunter2") || len(shown) > 2500 {
		t.Errorf("got %.3000s", shown)
	}
	if _, err := formOf("", `{"x": "`+strings.Repeat("x", maxFormBytes)+`"}`); err == nil {
		t.Error("a form over the limit was taken")
	}
}

func TestAFormWithoutFieldsTakesOnlyPlainConsent(t *testing.T) {
	form, _ := formOf("Drop it?", `{"type": "object"}`)
	for answer, want := range map[string]bool{acceptLabel: false, declineLabel: true, "no, wait": true} {
		if got := form.Declines([]ports.Choice{{Values: []string{answer}}}); got != want {
			t.Errorf("%q: declines is %v", answer, got)
		}
	}
}

func FuzzForm(f *testing.F) {
	f.Add(`{"required": ["x"], "properties": {"x": {"enum": [1, [], null], "enumNames": [""], "default": []}}}`, "1")
	f.Fuzz(func(t *testing.T, schema, answer string) {
		form, err := formOf("Well?", schema)
		if err != nil {
			return
		}
		if len(form.Open().Fields) == 0 {
			t.Fatal("nothing is asked")
		}
		values, _ := form.Fill([]ports.Choice{{Values: []string{answer}}})
		if _, err := json.Marshal(values); err != nil {
			t.Fatal(err)
		}
	})
}
