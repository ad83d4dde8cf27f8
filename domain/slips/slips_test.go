package slips_test

import (
	"encoding/json"
	"math/rand"
	"testing"
	"testing/quick"

	"icode/domain/slips"
)

func known() []string { return []string{"read_file", "grep", "zsh", "docs_get", "docsGet"} }

func TestToolName(t *testing.T) {
	for written, want := range map[string]string{
		"grep": "grep", "Grep": "grep", " grep\n": "grep", "functions.grep": "grep",
		"grep<|channel|>commentary": "grep",
		"grep()":                    "grep", "readFile": "read_file", "read-file": "read_file", "Read": "read_file",
		"Bash": "zsh", "run_shell_command": "zsh", "docsGet": "docsGet",
		"docs-get": "", "write": "", "powershell": "", "grap": "", "other.grep": "", "": "",
	} {
		if got := slips.ToolName(written, known()); got != want {
			t.Errorf("%q: got %q, want %q", written, got, want)
		}
	}
}

func TestObject(t *testing.T) {
	for written, want := range map[string]string{
		"```json\n{\"a\":1}\n```":      `{"a":1}`,
		`[{"a":1}]`:                    `{"a":1}`,
		`{"a":1}}</tool_call>`:         `{"a":1}`,
		`{}{"a":1}`:                    `{"a":1}`,
		`{"a":1}{"a":1}`:               `{"a":1}`,
		`{"a":[1,2,],}`:                `{"a":[1,2]}`,
		`{a:True,b_2:None,c:-1e3}`:     `{"a":true,"b_2":null,"c":-1e3}`,
		`{'a':'it\'s "so", True,}'}`:   `{"a":"it's \"so\", True,}"}`,
		"{\"a\":\"x\n\ty\"}":           `{"a":"x\u000a\u0009y"}`,
		`{"a":"\d+\.\"go","b":"x\ny"}`: `{"a":"\\d+\\.\"go","b":"x\ny"}`,
		`{"a":"C:\new\dir"}`:           "",
		`{"a":"\bword\s"}`:             "",
		`{"a":"it\'s"}`:                "",
		`{"a":"say "hi" now"}`:         "",
		`{"a":1}{"a":2}`:               "",
		`[{"a":1},{"a":2}]`:            "",
		`{"a":1}, "b":2}`:              "",
		`{"a":"whole"`:                 "",
		`{"a":"cut`:                    "",
		`{"a":hello}`:                  "",
		`rm -r x; echo {"a":1}`:        "",
	} {
		if got, ok := slips.Object(written); ok != (want != "") || ok && got != want {
			t.Errorf("%s: got %s, %t; want %s", written, got, ok, want)
		}
	}
}

func TestSoundArgumentsStayAndCutOnesAreNeverCompleted(t *testing.T) {
	property := func(arguments map[string][]string, at uint) bool {
		arguments[`'\{,}`] = []string{"True\n"}
		sound, _ := json.Marshal(arguments)
		whole, wholeOK := slips.Object(string(sound))
		_, cutOK := slips.Object(string(sound[:at%uint(len(sound))]))
		return wholeOK && whole == string(sound) && !cutOK
	}
	if err := quick.Check(property, &quick.Config{MaxCount: 30, Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}

func TestEndsInCall(t *testing.T) {
	const envelope = `{"name": "read_file", "arguments": {"path": "a"}}`
	for text, want := range map[string]bool{
		"I will look.\n<tool_call>\n<function=read_file>\n</function>\n</tool_call>\n": true,
		`<tool_call>[{"name": "made_up", "argu`:                                        true,
		"<tool_call>[]</tool_call>":                                                    true,
		`[TOOL_CALLS]grep[ARGS]{"pattern": "x"}`:                                       true,
		"<tool_response>\n[exit_code: 0]</tool_response>":                              false,
		envelope: true,
		"First this:\n```json\n" + envelope + "\n```":                      true,
		"A call looks like this:\n" + envelope + "\nThe server parses it.": false,
		"It emits `<tool_call>` before read_file (see parse.go)":           false,
		"The template:\n```\n<tool_call>read_file</tool_call>\n```":        false,
		"<tool_call> is the tag that it looks for.":                        false,
		`{"name": "left-pad", "arguments": 2}`:                             false,
		`{"name": "grep", "version": "3"}`:                                 false,
		"Done.":                                                            false,
		"":                                                                 false,
	} {
		if got := slips.EndsInCall(text, known()); got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}
