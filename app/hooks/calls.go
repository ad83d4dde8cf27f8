package hooks

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"icode/app/toolrun"
	"icode/domain/clip"
	"icode/domain/hooks"
	"icode/ports"
)

const (
	problemChars = 120
	// maxContextBytes bounds what hooks add to a result, which is capped before they see it.
	maxContextBytes = 32 << 10
)

// BeforeCall implements toolrun.Hooks.
func (r *Runner) BeforeCall(ctx context.Context, call toolrun.Call) (json.RawMessage, error) {
	if calls := fileCalls(call); calls != nil {
		return call.Arguments, r.beforePatch(ctx, calls)
	}
	tool := toolOf(call)
	err := r.before(ctx, tool)
	return tool.Args, err
}

// before lets the hooks refuse a call, or change its arguments.
func (r *Runner) before(ctx context.Context, tool *hooks.Tool) error {
	v := r.fire(ctx, hooks.Occasion{Event: hooks.BeforeToolCall, Tool: tool})
	if v.blocker != "" {
		problem := strings.TrimSuffix("blocked by hook "+v.blocker+": "+v.reason, ": ")
		return &toolrun.Denial{ByHook: true, Problem: clip.Line(problem, problemChars), Message: v.blocked("this call")}
	}
	return ctx.Err()
}

// AfterCall implements toolrun.Hooks.
func (r *Runner) AfterCall(ctx context.Context, call toolrun.Call, result ports.ToolResult, cause error) string {
	denial, rejected := errors.AsType[*toolrun.Denial](cause)
	threw := cause != nil && result.Status == ports.CallFailed
	ended := hooks.Fields{
		"text": result.Text, "duration_ms": result.DurationMS,
		"error": threw, "failed": result.Status != ports.CallOK, "approval_rejected": rejected,
	}
	if rejected {
		ended["rejection_source"], ended["hook_denied"] = "user", denial.ByHook
		if denial.ByHook {
			ended["rejection_source"] = "hook"
		}
	}
	var contexts []string
	for _, tool := range endedCalls(call, result) {
		occasion := hooks.Occasion{Event: hooks.AfterToolCall, Tool: tool, Fields: hooks.Fields{"result": ended}}
		contexts = append(contexts, r.fire(ctx, occasion).contexts...)
		if threw {
			occasion.Event = hooks.ToolError
			contexts = append(contexts, r.fire(ctx, occasion).contexts...)
		}
	}
	text := strings.Join(contexts, "\n\n")
	if len(text) > maxContextBytes {
		return clip.Head(text, maxContextBytes) + "\n[the rest of the hook's text is left out]"
	}
	return text
}

func toolOf(call toolrun.Call) *hooks.Tool {
	arguments := call.Arguments
	if !json.Valid(arguments) {
		arguments = json.RawMessage("{}")
	}
	return &hooks.Tool{Name: call.Tool, Kind: call.Kind, CallID: call.ID, Args: arguments, Qualified: call.Qualified}
}

// SetTools lets payloads hold the defaults of the agent's tools. It must come before any call.
func (r *Runner) SetTools(spec func(name string) ports.ToolSpec) { r.spec = spec }

// payload gives a plugin's hook the arguments as they were written, as the agent that it was made for does.
func (r *Runner) payload(hook hooks.Hook, occasion hooks.Occasion) ([]byte, error) {
	if occasion.Tool != nil && r.spec != nil && hook.Foreign == nil {
		occasion.Tool = occasion.Tool.WithDefaults(r.spec(occasion.Tool.Name).Schema)
	}
	return occasion.Payload(r.scope, r.Clock.Now())
}
