package hooks

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"
)

// StatusBlock is the exit status with which a plugin's hook objects.
const StatusBlock = 2

type foreignAnswer struct {
	Continue                                    *bool
	Decision, Reason, StopReason, SystemMessage string
	HookSpecificOutput                          struct {
		PermissionDecision, PermissionDecisionReason, AdditionalContext string
		UpdatedInput                                                    map[string]json.RawMessage
	}
}

// ForeignResult reads the answer of a plugin's hook that exited with 0 or StatusBlock.
func ForeignResult(event Event, status int, stdout, stderr string) Result {
	if status == StatusBlock {
		return Result{Action: ActionBlock, Reason: stderr, Context: stderr}
	}
	var answer foreignAnswer
	err := json.Unmarshal([]byte(strings.TrimPrefix(stdout, "\ufeff")), &answer)
	// A field of the wrong type leaves the others, a denial among them, decoded.
	if wrong, _ := errors.AsType[*json.UnmarshalTypeError](err); err != nil && (wrong == nil || wrong.Field == "") {
		if event == SessionStart || event == PromptSubmit {
			return Result{Reminder: stdout}
		}
		return Result{}
	}
	specific := answer.HookSpecificOutput
	result := Result{Reminder: specific.AdditionalContext, Context: specific.AdditionalContext}
	switch {
	case event == Answered && answer.halts(): // which the agent is about to do
	case answer.blocks():
		reason := cmp.Or(specific.PermissionDecisionReason, answer.Reason, answer.StopReason, answer.SystemMessage)
		result = Result{Action: ActionBlock, Reason: reason, Context: reason}
	case len(specific.UpdatedInput) > 0:
		result.Action, result.Override = ActionModify, specific.UpdatedInput
	}
	result.Message = answer.SystemMessage
	return result
}

// blocks counts "ask" too: a hook cannot make icode ask, so a call that it wants confirmed does not run.
func (a foreignAnswer) blocks() bool {
	switch strings.ToLower(cmp.Or(a.HookSpecificOutput.PermissionDecision, a.Decision)) {
	case "block", "deny", "ask":
		return true
	}
	return a.Decision == "block" || a.halts()
}

func (a foreignAnswer) halts() bool { return a.Continue != nil && !*a.Continue }

// ownNames undoes Input's additions in the arguments that a hook hands back.
func ownNames(override map[string]json.RawMessage) {
	names := map[string]string{"file_path": "path", "subagent_type": "profile", "skill": "skill_name"}
	for theirs, ours := range names {
		if value, ok := override[theirs]; ok {
			override[ours] = value
			delete(override, theirs)
		}
	}
}

// Rewrite returns a call's arguments as a hook's result would have them.
func (h Hook) Rewrite(tool *Tool, result Result) json.RawMessage {
	if h.Foreign != nil && tool.Qualified == "" {
		ownNames(result.Override)
	}
	return result.Apply(tool.Args)
}
