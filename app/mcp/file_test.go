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

func TestEntriesAsOtherProgramsWriteThem(t *testing.T) {
	sources := Sources{Getenv: func(string) string { return "" }}
	sources.Workspace.Dir, sources.Workspace.Home = "/p/app", "/home"
	const remote = `"url": "https://example.com/mcp", `
	for entry, want := range map[string]string{
		remote + `"timeout": 600000`:          "Timeout:10m0s",
		remote + `"timeout": "60000"`:         "Timeout:1m0s",
		remote + `"timeout": 100000000`:       "Timeout:24h0m0s",
		remote + `"timeout": 999`:             "Timeout:16m39s",
		remote + `"request_timeout": 3600`:    "Timeout:1h0m0s",
		`"serverUrl": "https://example.com/"`: "URL:https://example.com/ ",
		`"httpUrl": "https://example.com/"`:   "URL:https://example.com/ ",

		remote + `"headers": {"A": "${KEY:-}", "B": "Bearer ${KEY:-}", "C": "c"}`:   "Headers:map[C:c]",
		remote + `"headers": {"A": "${CLAUDE_PROJECT_DIR} ${workspaceFolder}"}`:     "A:/p/app /p/app]",
		remote + `"headers": {"A": "${userHome} ${workspaceFolderBasename}"}`:       "A:/home app]",
		remote + `"headers": {"A": "${input:key}"}`:                                 "which only VS Code",
		remote + `"oauth": {"scopes": "a b", "clientId": "${ID:-own}"}`:             "ClientID:own ",
		remote + `"oauth": {"scopes": ["a", "b"]}`:                                  "Scopes:[a b]",
		remote + `"oauth": {"clientMetadataUrl": "http://example.com/client.json"}`: "write the https:// address",
		remote + `"oauth": {"callbackHost": "example.com"}`:                         "write localhost or 127.0.0.1",
		remote + `"oauth": {"grantType": "client_credentials", "clientId": "c"}`:    "and a clientSecret",
	} {
		servers, err := decode(&ports.Decoder{}, "f", `{"servers": {"s": {`+entry+`}}}`, SourceUser)
		if err != nil {
			t.Fatal(err)
		}
		endpoint, err := sources.Endpoint(servers[0])
		if got := fmt.Sprintf("%+v %v", endpoint, err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", entry, got, want)
		}
	}
}

func TestAnAddedEntryJoinsTheOthersAndKeepsALongTimeout(t *testing.T) {
	text, _ := Entry{Command: "b", Seconds: 1200}.AddTo(`{"servers": {"a": {"command": "a"}}}`, "b")
	servers, err := decode(&ports.Decoder{}, "f", text, SourceUser)
	if err != nil || len(servers) != 2 || servers[1].Timeout.Seconds() != 1200 {
		t.Errorf("got %+v, %v from %s", servers, err, text)
	}
}
