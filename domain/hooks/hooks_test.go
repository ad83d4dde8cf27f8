package hooks

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"icode/adapters/yamldoc"
	"icode/app/pattern"
	"icode/app/tools/catalog"
	"icode/domain/profile"
	"icode/ports"
	"icode/test/harness"
)

func parse(text string) (File, []ports.Warning, error) {
	document, err := yamldoc.YAML{}.Parse("hooks.yaml", []byte(text))
	if err != nil {
		return File{}, nil, err
	}
	return Parse(document, Checks{
		Compile: pattern.Compile, Tools: catalog.Tools(), Kind: profile.CheckToolKind, Name: profile.CheckToolName,
	})
}

func clean(t *testing.T, text string) File {
	t.Helper()
	file, warnings, err := parse(text)
	if err != nil || len(warnings) > 0 {
		t.Fatal(warnings, err)
	}
	return file
}

// entry is a file of one hook with more keys.
func entry(more string) string {
	return "hooks:\n  - {id: a, event: before_tool_call, run: {type: shell, shell: make}, " + more + "}\n"
}

func TestDefaults(t *testing.T) {
	set := Merge([]File{clean(t, entry(""))})
	want := Hook{ID: "a", File: "hooks.yaml", Event: BeforeToolCall, Run: Run{Shell: "make"}, Mode: FireAndForget, Timeout: 30 * time.Second, OnError: Warn}
	if !reflect.DeepEqual(set.Hooks, []Hook{want}) {
		t.Errorf("got %+v", set.Hooks)
	}
	harness.Equal(t, "settings", set.Settings, Settings{5 * time.Second, 4, time.Minute, 3})
}

func TestEarlierFilesWinSettingBySetting(t *testing.T) {
	set := Merge([]File{clean(t, "settings: {max_parallel_hooks: 1}"), clean(t, "settings: {max_parallel_hooks: 9, shutdown_grace_seconds: 0.5}")})
	harness.Equal(t, "settings", set.Settings, Settings{time.Second / 2, 1, time.Minute, 3})
}

func TestOtherWaysOfSavingReadTheSame(t *testing.T) {
	text := entry("execution: {mode: blocking}")
	for _, variant := range []string{"\uFEFF" + text, strings.ReplaceAll(text, "\n", "\r\n\r\n"), strings.ReplaceAll(text, "blocking", "Blocking")} {
		if got := clean(t, variant).Hooks; !reflect.DeepEqual(got, clean(t, text).Hooks) {
			t.Errorf("%q: got %+v", variant, got)
		}
	}
}

func TestInvalidFilesNameThePlaceAndTheFix(t *testing.T) {
	run := func(run string) string { return "hooks: [{id: a, event: after_turn, run: " + run + "}]" }
	for _, c := range [][2]string{
		{"version: 2", "write 1"},
		{"- id: a", "the file holds a list"},
		{"hooks: {id: a}", "write a list"},
		{"hooks: [{event: after_turn}]", "hooks[0].id is missing"},
		{"hooks: [{id: " + strings.Repeat("x", 513) + "}]", "longer than 512"},
		{"hooks: [{id: a, event: PreToolUse}]", "write one of session_start"},
		{"hooks: [" + strings.Repeat("{},", 1001) + "]", "more than 1000"},
		{"hooks: " + strings.Repeat("[", 100) + strings.Repeat("]", 100), "nest more than"},
		{entry("") + entry("")[len("hooks:\n"):], "also on line 2"},
		{run("make"), "run is a single value"},
		{run("{shell: make}"), "run.type is empty"},
		{run("{type: script}"), "run.path is missing"},
		{run("{type: command, argv: make lint}"), "one item for each argument"},
		{run("{type: command, argv: []}"), "names no program"},
		{run("{type: shell, shell: make, env: [A]}"), "run.env is a list"},
		{entry("match: {args: {n: {equals: 1}}}"), "in quotes"},
		{entry("match: {args: {path: vendor}}"), "match.args.path is a single value"},
		{entry("match: {tool_name: [a, b]}"), "write one value"},
		{entry("execution: {timeout_seconds: 0}"), "is 0"},
		{entry("execution: {timeout_seconds: 5s}"), "plain number"},
		{entry("execution: {mode: blocking, detach: true}"), "remove detach"},
		{"settings: {max_parallel_hooks: 0}", "1 or more"},
	} {
		file, _, err := parse(c[0])
		if err == nil || len(file.Hooks) > 0 {
			t.Fatalf("%.80s was accepted", c[0])
		}
		harness.Contains(t, err.Error(), "hooks.yaml:", c[1])
	}
}

func TestDoubtfulEntriesWarnAndKeepTheFile(t *testing.T) {
	for _, c := range []struct {
		more, warning string
		hooks         int
	}{
		{"match: {args: {path: {regex: '(x'}}}", "this hook cannot run", 0},
		{"match: {tool_kind: chrys.shell}", "can match nothing", 1},
		{"enabled: false", "", 0},
		{"execution: {mode: blocking, delivery: durable}", "is ignored", 1},
		{"enabld: true", "did you mean enabled?", 1},
	} {
		file, warnings, err := parse(entry(c.more))
		harness.Must(t, err)
		harness.Equal(t, c.more, len(file.Hooks), c.hooks)
		harness.Contains(t, fmt.Sprint(warnings), c.warning)
	}
}

func TestMatching(t *testing.T) {
	tool := &Tool{Name: "bash", Kind: ports.KindShell, Args: json.RawMessage(
		`{"command": "git push -f", "on": true, "n": 5, "none": null, "empty": "", "list": ["a", "it's", null], "map": {"k": 1.5, "b": false}}`)}
	for match, want := range map[string]bool{
		"profile: Code": true, "profile: code": false, "profiles: [QA, Code]": true, "profile: Code, profiles: [QA]": false,
		"tool_kind: shell, tool_name: bash": true, "tool_kind: shell, tool_name: zsh": false, "tool_kind: search": false,
		"args: {command: {}}": true, "args: {empty: {}}": true, "args: {none: {}}": false, "args: {absent: {}}": false,
		"args: {command: {contains: push, regex: '-f$'}}": true,
		"args: {command: {contains: push, regex: '^-f'}}": false,
		"args: {command: {equals: git}}":                  false,
		"args: {command: {equals: ''}}":                   false,
		"args: {on: {equals: 'True'}, n: {equals: '5'}}":  true,
		"args: {on: {equals: 'true'}}":                    false,
		`args: {list: {equals: "['a', \"it's\", None]"}}`: true,
		`args: {map: {equals: "{'k': 1.5, 'b': False}"}}`: true,
	} {
		file, _, err := parse(entry("match: {" + match + "}"))
		harness.Must(t, err)
		m := file.Hooks[0].Match
		harness.Equal(t, match, m.Holds("Code", tool), want)
		harness.Equal(t, match+" with no call", m.Holds("Code", nil), want && strings.HasPrefix(match, "profile"))
	}
}

func TestResults(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                         `{"a":1,"b":{"c":2}}`,
		`{"args_override": {"a": 2}}`: `{"a":1,"b":{"c":2}}`,
		`{"action": "Modify", "args_override": {"b": {"d": "<"}}}`: `{"a":1,"b":{"d":"<"}}`,
		`{"action": "approve"}`: `action is "approve"; write allow, block or modify`,
		`{"reason": 5}`:         "reason cannot be a JSON number",
		`["block"]`:             "it is not one JSON object",
	} {
		result, err := ParseResult(text)
		got := string(result.Apply(json.RawMessage(`{"a":1,"b":{"c":2}}`)))
		if err != nil {
			got = err.Error()
		}
		harness.Equal(t, text, got, want)
	}
}

func TestAnyTextEqualsItselfAsAnArgument(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("ab \t\n\\\"'<#:{1é世"))).Draw(t, "text")
		quoted, _ := json.Marshal(text)
		file, _, err := parse(entry(fmt.Sprintf("match: {args: {x: {equals: %s, contains: %[1]s}}}", quoted)))
		if err != nil || !file.Hooks[0].Match.Holds("", &Tool{Args: fmt.Appendf(nil, `{"x": %s}`, quoted)}) {
			t.Fatalf("%s does not match itself: %v", quoted, err)
		}
	})
}

func TestASubAgentsEventsMatchItsNameAndItsCallers(t *testing.T) {
	for name, want := range map[string]bool{"Code": true, "Explore": true, "QA": false} {
		hook := Hook{Match: clean(t, entry("match: {profile: "+name+"}")).Hooks[0].Match}
		started := Occasion{Event: SubAgentStart, Fields: Fields{"sub_agent": Fields{"name": "Explore"}}}
		harness.Equal(t, name, hook.Applies(Scope{Profile: "Code"}, started), want)
	}
}

func TestDefaultsFillOnlyWhatABuiltInCallLeftOut(t *testing.T) {
	schema := json.RawMessage(`{"properties": {"n": {"default": 5}, "on": {"type": "boolean"}, "path": {}}}`)
	for args, want := range map[string]string{
		`{}`: `{"n":5,"on":false}`, `{"n":1,"on":true,"x":"<"}`: `{"n":1,"on":true,"x":"<"}`, `null`: `null`, `[]`: `[]`,
	} {
		filled := Tool{Kind: ports.KindShell, Args: json.RawMessage(args)}.WithDefaults(schema)
		harness.Equal(t, args, strings.TrimSpace(string(filled.Args)), want)
	}
	remote := Tool{Kind: ports.KindMCP, Args: json.RawMessage(`{}`)}.WithDefaults(schema)
	harness.Equal(t, "an MCP tool's", string(remote.Args), `{}`)
}
