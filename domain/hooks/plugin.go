package hooks

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"icode/ports"
)

// Foreign marks a plugin's hook, which talks as Kiki's and Claude Code's do:
// JSON on standard input, and an answer in its exit status and output.
type Foreign struct {
	Event   string
	matches func(string) bool // nil for all
	rule    *rule             // nil for all
}

// IsPluginGuard reports whether a plugin's hook is one that could block.
func IsPluginGuard(hook ports.PluginHook) bool {
	return !hook.Async && (hook.Event == "PreToolUse" || hook.Event == "UserPromptSubmit")
}

// FromPlugin translates a plugin's hook. The error says why it cannot be used.
func FromPlugin(plugin ports.Plugin, from ports.PluginHook, compile Compiler) (Hook, error) {
	event, known := map[string]Event{
		"SessionStart": SessionStart, "SessionEnd": SessionEnd, "UserPromptSubmit": PromptSubmit, "Stop": AfterTurn,
		"PreToolUse": BeforeToolCall, "PostToolUse": AfterToolCall, "PostToolUseFailure": ToolError,
		"SubagentStart": SubAgentStart, "SubagentStop": SubAgentEnd, "PreCompact": PreCompact,
	}[from.Event]
	if !known {
		return Hook{}, errors.New("icode has no such event")
	}
	if from.Command == "" {
		return Hook{}, errors.New("it has no command")
	}
	hook := Hook{
		ID: plugin.Name + ":" + from.Event, File: plugin.Dir, Event: event, Foreign: &Foreign{Event: from.Event},
		Mode: Blocking, Timeout: from.Timeout, OnError: Warn,
		Run: Run{Shell: from.Command, Dir: from.Dir, Env: []string{
			"CLAUDE_PLUGIN_ROOT=" + plugin.Dir, "KIMI_PLUGIN_ROOT=" + plugin.Dir, "CLAUDE_PROJECT_DIR=${workspace_cwd}",
		}},
	}
	if len(from.Args) > 0 {
		hook.Run.Shell = ""
		root := strings.NewReplacer(
			"${CLAUDE_PLUGIN_ROOT}", plugin.Dir, "${KIMI_PLUGIN_ROOT}", plugin.Dir, "${CLAUDE_PROJECT_DIR}", "${workspace_cwd}")
		for _, word := range append([]string{from.Command}, from.Args...) {
			hook.Run.Argv = append(hook.Run.Argv, root.Replace(word))
		}
	}
	var err error
	if hook.Foreign.rule, err = parseRule(from.If); err != nil {
		return Hook{}, err
	}
	if from.Async {
		hook.Mode = FireAndForget
	}
	if pattern := strings.TrimSpace(from.Matcher); pattern != "" && pattern != "*" {
		if !strings.ContainsAny(pattern, `.*+?^$[(\`) { // plain names match whole
			names := strings.FieldsFunc(pattern, func(r rune) bool { return strings.ContainsRune("|, ", r) })
			pattern = "^(" + strings.Join(names, "|") + ")$"
		}
		if hook.Foreign.matches, err = compile(pattern); err != nil {
			return Hook{}, fmt.Errorf("its matcher is no regular expression (%w)", err)
		}
	}
	return hook, nil
}

// subjects is what a matcher is tested against, with the name that plugins know first.
func (o Occasion) subjects() []string {
	if tool := o.Tool; tool != nil {
		names := map[string]string{
			"read_file": "Read", "write_file": "Write", "edit_file": "Edit", "grep": "Grep", "glob": "Glob", "todo_write": "TodoWrite",
			"web_fetch": "WebFetch", "web_search": "WebSearch", "load_skill": "Skill", "ask_user": "AskUserQuestion",
		}
		switch {
		case tool.Kind == ports.KindMCP:
			return []string{tool.Qualified, tool.Name}
		case tool.Kind == ports.KindShell && tool.Name != "shell_job":
			return []string{"Bash", "Shell", tool.Name}
		case tool.Kind == ports.KindSubAgent && tool.Name != "agent_list":
			return []string{"Task", "Agent", tool.Name}
		}
		others := map[string][]string{
			"edit_file": {"MultiEdit"}, "view_image": {"Read", "ReadMediaFile"}, "convert_document": {"Read"},
			"web_fetch": {"FetchURL"},
		}
		return append([]string{cmp.Or(names[tool.Name], tool.Name), tool.Name, cmp.Or(tool.Via, tool.Name)}, others[tool.Name]...)
	}
	switch child, _ := o.Fields["sub_agent"].(Fields); {
	case o.Event == SessionStart:
		return []string{"startup"}
	case o.Event == PromptSubmit:
		return []string{fmt.Sprint(o.Fields["text"])}
	case o.Event == PreCompact && o.Fields["trigger"] == "force":
		return []string{"manual"}
	case o.Event == PreCompact:
		return []string{"auto"}
	case child != nil:
		return []string{fmt.Sprint(child["name"])}
	}
	return []string{"other"}
}

// Input turns the payload of our own hooks into this one's standard input.
func (f Foreign) Input(payload []byte) []byte {
	var own struct {
		SessionID string `json:"session_id"`
		Cwd, Text string
		Tool      *Tool
		Result    *struct{ Text string }
	}
	_ = json.Unmarshal(payload, &own) // Payload wrote it
	input := Fields{"hook_event_name": f.Event, "session_id": own.SessionID, "cwd": own.Cwd}
	if f.Event == "SessionStart" {
		input["source"] = "startup"
	}
	if own.Text != "" {
		input["prompt"] = own.Text
	}
	if own.Tool != nil {
		args := Fields{}
		_ = json.Unmarshal(own.Tool.Args, &args) // what is no object has no arguments
		if path, ok := args["path"].(string); ok {
			if args["file_path"] = path; !filepath.IsAbs(path) {
				args["file_path"] = filepath.Join(own.Cwd, path)
			}
		}
		for ours, theirs := range map[string]string{"profile": "subagent_type", "skill_name": "skill"} {
			if value, ok := args[ours]; ok && own.Tool.Kind != ports.KindMCP {
				args[theirs] = value
			}
		}
		input["tool_name"], input["tool_use_id"], input["tool_input"] = Occasion{Tool: own.Tool}.subjects()[0], own.Tool.CallID, args
	}
	if own.Result != nil {
		input["tool_response"] = own.Result.Text
	}
	text, _ := encode(input) // all of it was JSON a moment ago
	return text
}
