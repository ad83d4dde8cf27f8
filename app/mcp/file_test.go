package mcp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"icode/app/jsonfile"
	"icode/ports"
)

func TestFaultyFilesNameTheLineAndTheFix(t *testing.T) {
	for text, want := range map[string]string{
		"{\n# note\n}":        "f:2: not valid JSON",
		"{\"mcpServers\": {":  "f:1: not valid JSON",
		"[]":                  "no mcpServers object",
		`{"mcpservers": {}}`:  "no mcpServers object",
		`{"mcpServers": [1]}`: "no mcpServers object",
		"\n{\"mcpServers\":\n{\n\"a\": {\n},\n\"A\": {}}}":                `f:6: two servers are named "A"`,
		`{"a":` + strings.Repeat("[", 20) + strings.Repeat("]", 20) + "}": "nest more than 16",
	} {
		if _, err := entries("f", text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestEditsKeepTheOtherServersAndEveryComment(t *testing.T) {
	const commented = `// one
{"mcpServers": { // two
  "a": {"command": "a"} /* three */, // four
  // "old": {"command": "five"},
  "😀": {"command": "😀",}, // six
},} // seven`
	starts := []string{"", " {} ", `{"x":[{}],"mcpServers":{ },"y":"}"}`,
		`{"mcpServers":{"a":{"command":"a"} ,"😀":{"command":"😀"}}}`, commented}
	rapid.Check(t, func(t *rapid.T) {
		start := rapid.SampledFrom(starts).Draw(t, "start")
		text, want := start, []string{}
		if strings.Contains(start, "😀") {
			want = []string{"a", "😀"}
		}
		for range 12 {
			name := rapid.SampledFrom([]string{"a", `b"}`, "😀", "mcpServers"}).Draw(t, "name")
			if i := slices.Index(want, name); i >= 0 {
				text, _ = jsonfile.Remove("f", text, serversKey, name)
				want = slices.Delete(want, i, i+1)
			} else {
				text, _ = Entry{Command: name}.AddTo(text, name)
				want = append(want, name)
			}
			all, err := entries("f", text)
			if err != nil || !slices.EqualFunc(all, want, func(entry ports.Node, name string) bool {
				return entry.Get("name").Text == name && entry.Get("command").Text == name
			}) {
				t.Fatalf("want %q, got %v in %s", want, err, text)
			}
			if start != commented && !json.Valid([]byte(text)) {
				t.Fatalf("other programs can no longer read %s", text)
			}
			for comment := range strings.FieldsSeq("one two three four five six seven") {
				if start == commented && !strings.Contains(text, comment) {
					t.Fatalf("%q is lost from %s", comment, text)
				}
			}
		}
	})
}
