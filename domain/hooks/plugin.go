package hooks

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"icode/ports"
)

// Foreign marks a plugin's hook, which talks as Kiki's and Claude Code's do:
// JSON on standard input, and an answer in its exit status and output.
type Foreign struct {
	Event   string
	tools   ports.ToolCatalog
	matches func(string) bool // nil for all
	rule    *rule             // nil for all
}

// IsPluginGuard reports whether a plugin's hook is one that could block.
func IsPluginGuard(hook ports.PluginHook) bool {
	return !hook.Async && (hook.Event == "PreToolUse" || hook.Event == "UserPromptSubmit")
}

// FromPlugin translates a plugin's hook. The error says why it cannot be used.
func FromPlugin(tools ports.ToolCatalog, plugin ports.Plugin, from ports.PluginHook, compile Compiler) (Hook, error) {
	event, known := map[string]Event{
		"SessionStart": SessionStart, "SessionEnd": SessionEnd, "UserPromptSubmit": PromptSubmit, "Stop": Answered,
		"PreToolUse": BeforeToolCall, "PostToolUse": AfterToolCall, "PostToolUseFailure": ToolError,
		"SubagentStart": SubAgentStart, "SubagentStop": SubAgentEnd, "PreCompact": PreCompact,
	}[from.Event]
	if !known {
		return Hook{}, errors.New("icode has no such event")
	}
	if from.Command == "" {
		return Hook{}, errors.New("it has no command")
	}
	project := cmp.Or(plugin.Project, "${workspace_cwd}")
	hook := Hook{
		ID: plugin.Name + ":" + from.Event, File: plugin.Dir, Event: event,
		Foreign: &Foreign{Event: from.Event, tools: tools},
		Mode:    Blocking, Timeout: from.Timeout,
		Run: Run{Shell: from.Command, Dir: cmp.Or(from.Dir, plugin.Project), Env: []string{
			"CLAUDE_PLUGIN_ROOT=" + plugin.Dir, "KIMI_PLUGIN_ROOT=" + plugin.Dir,
			"CLAUDE_PLUGIN_DATA=" + plugin.DataDir(), "CLAUDE_PROJECT_DIR=" + project,
		}},
	}
	if len(from.Args) > 0 {
		hook.Run.Shell = ""
		root := strings.NewReplacer(
			"${CLAUDE_PLUGIN_ROOT}", plugin.Dir, "${KIMI_PLUGIN_ROOT}", plugin.Dir,
			"${CLAUDE_PLUGIN_DATA}", plugin.DataDir(), "${CLAUDE_PROJECT_DIR}", project)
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
	hook.OnError = hook.defaultOnError()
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
func (f Foreign) subjects(o Occasion) []string {
	if o.Tool != nil {
		return f.toolNames(*o.Tool)
	}
	switch child, _ := o.Fields["sub_agent"].(Fields); {
	case o.Event == SessionStart && o.Fields["restored"] == true:
		return []string{"resume"}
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

// toolNames lists all that a plugin may call a tool.
func (f Foreign) toolNames(tool Tool) []string {
	if tool.Kind == ports.KindMCP {
		return []string{tool.Qualified, tool.Name}
	}
	family, _ := f.tools.Family(tool.Kind)
	entry, declared := family.Tool(tool.Name)
	if !declared && len(family.Tools) > 0 { // a shortcut to the first, which a profile named
		entry = family.Tools[0]
	}
	names := slices.Concat(entry.Usual, []string{tool.Name, cmp.Or(tool.Via, tool.Name)}, entry.Aliases)
	if entry.ReadsFile {
		names = append(names, "Read")
	}
	return names
}

// Input turns the payload of our own hooks into this one's standard input.
func (f Foreign) Input(payload []byte) []byte {
	var own struct {
		SessionID string `json:"session_id"`
		Cwd, Text string
		Restored  bool
		Answer    string
		Again     bool
		Tool      *Tool
		Result    *struct{ Text string }
	}
	_ = json.Unmarshal(payload, &own) // Payload wrote it
	input := Fields{"hook_event_name": f.Event, "session_id": own.SessionID, "cwd": own.Cwd}
	if f.Event == "SessionStart" {
		input["source"] = "startup"
	}
	if own.Restored {
		input["source"] = "resume"
	}
	if f.Event == "Stop" {
		input["last_assistant_message"], input["stop_hook_active"] = own.Answer, own.Again
	}
	if own.Text != "" {
		input["prompt"] = own.Text
	}
	if own.Tool != nil {
		args := Fields{}
		_ = json.Unmarshal(own.Tool.Args, &args) // what is no object has no arguments
		if path, ok := args["path"].(string); ok {
			args["file_path"] = ports.AbsPath(own.Cwd, "", path)
		}
		for ours, theirs := range map[string]string{"profile": "subagent_type", "skill_name": "skill"} {
			if value, ok := args[ours]; ok && own.Tool.Kind != ports.KindMCP {
				args[theirs] = value
			}
		}
		input["tool_name"], input["tool_use_id"], input["tool_input"] = f.toolNames(*own.Tool)[0], own.Tool.CallID, args
	}
	if own.Result != nil {
		input["tool_response"] = own.Result.Text
	}
	text, _ := encode(input) // all of it was JSON a moment ago
	return text
}
