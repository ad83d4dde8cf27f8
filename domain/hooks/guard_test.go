package hooks

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"icode/app/pattern"
	"icode/app/tools/catalog"
	"icode/ports"
	"icode/test/harness"
)

func guard(match string) string { return entry("execution: {mode: blocking}, match: {" + match + "}") }

func TestAGuardThatCouldNotGuardIsAnErrorWithTheFix(t *testing.T) {
	for text, fix := range map[string]string{
		guard("tool_kind: chrys.shell"):                      "did you mean shell?",
		guard("tool_kind: Shell"):                            "did you mean shell?",
		guard("tool_name: Bash"):                             "write the kind shell",
		guard("tool_name: Write"):                            "write write_file",
		guard("tool_name: 'write_file|edit_file'"):           "write one name",
		guard("tool_kind: shell, tool_name: terminal"):       "give the kind alone",
		guard("tool_kind: shell, args: {cmd: {}}"):           "calls that argument command",
		guard("args: {path: {regex: '(x'}}"):                 "correct the regex",
		guard("args: {path: {regexp: x}}"):                   "did you mean regex?",
		guard("profile: Code, profiles: [QA]"):               "keep one",
		entry("execution: {on_error: block}"):                "needs mode: blocking",
		entry("executon: {mode: blocking}"):                  "did you mean execution?",
		entry("mode: blocking"):                              `unknown key "hooks[0].mode"`,
		entry("execution: {mode: blocking, on_eror: block}"): "did you mean on_error?",
		"hook: []": "did you mean hooks?",
	} {
		_, _, err := parse(text)
		if err == nil {
			t.Fatalf("%s was accepted", text)
		}
		harness.Contains(t, err.Error(), "hooks.yaml:", fix)
	}
	clean(t, guard("tool_name: drop_table"))
	clean(t, guard("tool_kind: mcp, tool_name: Write, args: {file_path: {}}"))
}

func TestAGuardSeesThroughTheSpellingOfAPathAndTheChoiceOfShell(t *testing.T) {
	dir := filepath.ToSlash(t.TempDir())
	applies := func(match string, tool Tool) bool {
		return clean(t, guard(match)).Hooks[0].Applies(Scope{Dir: dir}, Occasion{Event: BeforeToolCall, Tool: &tool})
	}
	for path, want := range map[string]bool{
		"db/a": true, "./db/a": true, dir + "/db/a": true, "x/../db/a": true, "x/db/a": false,
	} {
		tool := Tool{Kind: ports.KindWrite, Args: json.RawMessage(`{"path": "` + path + `"}`)}
		harness.Equal(t, path, applies("args: {path: {regex: '^db/'}}", tool), want)
	}
	harness.Equal(t, "zsh", applies("tool_name: bash", Tool{Name: "zsh", Kind: ports.KindShell}), true)
}

func TestPluginMatchersTakeEveryUsualName(t *testing.T) {
	shell, agent := Tool{Name: "zsh", Kind: ports.KindShell}, Tool{Name: "agent_run", Kind: ports.KindSubAgent}
	for _, c := range []struct {
		matcher string
		tool    Tool
		want    bool
	}{
		{"Bash,Write", shell, true}, {"Write, Bash", shell, true}, {"Write | Bash", shell, true}, {"Bas", shell, false},
		{"Agent", agent, true}, {"Task", agent, true}, {"^(?!Read)", shell, true},
		{"MultiEdit", Tool{Name: "edit_file", Kind: ports.KindWrite}, true},
	} {
		written := ports.PluginHook{Event: "PreToolUse", Matcher: c.matcher, Command: "x"}
		hook, err := FromPlugin(catalog.Tools(), ports.Plugin{}, written, pattern.Compile)
		harness.Must(t, err)
		harness.Equal(t, c.matcher, hook.Applies(Scope{}, Occasion{Tool: &c.tool}), c.want)
	}
}

func TestPluginAnswersThatBlockKeepTheirReason(t *testing.T) {
	for _, answer := range []string{
		`{"continue": false, "stopReason": "why"}`,
		`{"hookSpecificOutput": {"permissionDecision": "deny"}, "systemMessage": "why"}`,
		`{"decision": "block", "reason": "why", "systemMessage": 5}`,
	} {
		result := ForeignResult(BeforeToolCall, 0, answer, "")
		harness.Equal(t, answer, string(result.Action)+" "+result.Reason, "block why")
	}
	result := ForeignResult(BeforeToolCall, 0,
		`{"systemMessage": "moved", "hookSpecificOutput": {"updatedInput": {"file_path": "b"}}}`, "")
	args := Hook{Foreign: &Foreign{}}.Rewrite(&Tool{Args: json.RawMessage(`{"path": "a"}`)}, result)
	harness.Equal(t, "rewritten", result.Message+" "+string(args), `moved {"path":"b"}`)
}

func TestAPluginsRuleIsFoundAnywhereInACommandOrAPath(t *testing.T) {
	for _, c := range []struct {
		rule, tool, args string
		want             bool
	}{
		{"Bash(git push *)", "bash", `{"command": "cd x && git  push"}`, true},
		{"Bash(git push:*)", "bash", `{"command": "git status"}`, false},
		{"Bash(rm *)", "bash", `{"command": "confirm it"}`, false},
		{"Edit(src/**/*.ts)", "edit_file", `{"path": "/repo/src/a.ts"}`, true},
		{"Edit(*.ts)", "write_file", `{"path": "a.ts"}`, false},
		{"Write", "write_file", `{"path": "a"}`, true},
	} {
		written := ports.PluginHook{Event: "PreToolUse", If: c.rule, Command: "x"}
		hook, err := FromPlugin(catalog.Tools(), ports.Plugin{}, written, pattern.Compile)
		harness.Must(t, err)
		tool := Tool{Name: c.tool, Kind: ports.KindWrite, Args: json.RawMessage(c.args)}
		if c.tool == "bash" {
			tool.Kind = ports.KindShell
		}
		harness.Equal(t, c.rule+c.args, hook.Applies(Scope{}, Occasion{Tool: &tool}), c.want)
	}
}
