package hooks

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"icode/ports"
)

// Foreign marks a plugin's hook, which talks as Kiki's and Claude Code's do:
// JSON on standard input, and an answer in its exit status and output.
type Foreign struct {
	Event   string
	matcher *regexp.Regexp // nil matches all
}

// FromPlugin translates a plugin's hook. The error says why it cannot be used.
func FromPlugin(plugin ports.Plugin, from ports.PluginHook) (Hook, error) {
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
	if from.Async {
		hook.Mode = FireAndForget
	}
	if pattern := from.Matcher; pattern != "" && pattern != "*" {
		if !strings.ContainsAny(pattern, `.*+?^$[(\`) { // plain names match whole
			pattern = "^(" + pattern + ")$"
		}
		var err error
		if hook.Foreign.matcher, err = regexp.Compile(pattern); err != nil {
			return Hook{}, fmt.Errorf("its matcher is not RE2 syntax (%w)", err)
		}
	}
	return hook, nil
}

// Applies reports whether a hook's conditions hold on an occasion.
func (h Hook) Applies(profile string, o Occasion) bool {
	if h.Foreign == nil || h.Foreign.matcher == nil {
		return h.Match.Holds(profile, o.Tool)
	}
	return slices.ContainsFunc(o.subjects(), h.Foreign.matcher.MatchString)
}

// subjects is what a matcher is tested against, with the name that plugins know first.
func (o Occasion) subjects() []string {
	if tool := o.Tool; tool != nil {
		names := map[string]string{
			"read_file": "Read", "write_file": "Write", "edit_file": "Edit", "grep": "Grep", "glob": "Glob", "todo_write": "TodoWrite",
			"web_fetch": "WebFetch", "web_search": "WebSearch", "agent_run": "Task", "load_skill": "Skill", "ask_user": "AskUserQuestion",
		}
		switch {
		case tool.Kind == ports.KindMCP:
			return []string{tool.Qualified, tool.Name}
		case tool.Kind == ports.KindShell && tool.Name != "shell_job":
			return []string{"Bash", tool.Name}
		}
		return []string{cmp.Or(names[tool.Name], tool.Name), tool.Name, cmp.Or(tool.Via, tool.Name)}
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
		input["tool_name"], input["tool_use_id"], input["tool_input"] = Occasion{Tool: own.Tool}.subjects()[0], own.Tool.CallID, args
	}
	if own.Result != nil {
		input["tool_response"] = own.Result.Text
	}
	text, _ := encode(input) // all of it was JSON a moment ago
	return text
}

// StatusBlock is the exit status with which a plugin's hook objects.
const StatusBlock = 2

// ForeignResult reads the answer of a plugin's hook that exited with 0 or StatusBlock.
func ForeignResult(event Event, status int, stdout, stderr string) Result {
	if status == StatusBlock {
		return Result{Action: ActionBlock, Reason: stderr, Context: stderr}
	}
	var answer struct {
		Decision, Reason   string
		HookSpecificOutput struct{ PermissionDecision, PermissionDecisionReason, AdditionalContext string }
	}
	if json.Unmarshal([]byte(stdout), &answer) != nil {
		if event == SessionStart || event == PromptSubmit {
			return Result{Reminder: stdout}
		}
		return Result{}
	}
	specific := answer.HookSpecificOutput
	// A hook cannot make icode ask, so a call that it wants confirmed does not run.
	if answer.Decision == "block" || specific.PermissionDecision == "deny" || specific.PermissionDecision == "ask" {
		reason := cmp.Or(specific.PermissionDecisionReason, answer.Reason)
		return Result{Action: ActionBlock, Reason: reason, Context: reason}
	}
	return Result{Reminder: specific.AdditionalContext, Context: specific.AdditionalContext}
}
