// Package hooks runs the user's own programs at the events of a session, and
// lets them block or change prompts and tool calls.
package hooks

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"icode/domain/clip"
	"icode/domain/hooks"
	"icode/ports"
)

// maxReasonBytes bounds the reason for a block.
const maxReasonBytes = 4000

// Deps is what hooks need from the machine.
type Deps struct {
	Processes ports.Processes
	Files     ports.Files
	YAML      ports.YAML
	Installed func(program string) bool
	Shell     ports.Shell // the agent's, which knows where bash is
	Machine   ports.HookMachine
	Outbox    ports.HookOutbox
	Clock     ports.Clock
	UserHome  string
}

// Spec says which hooks to load, and for whom.
type Spec struct {
	Scope   hooks.Scope
	Sources []Source // the strongest first
	Plugins []ports.Plugin
	Emit    func(ports.Event)
	Shared  *Shared // nil for a runner of no session
}

// Shared is what the runners of a session have in common, so that hooks keep running
// when its agent is replaced. The zero value is ready for the first runner.
type Shared struct{ pool *pool }

// Runner puts the events of one agent to its hooks, and acts on their answers. It is safe for concurrent use.
type Runner struct {
	executor
	// delegated is set for a sub-agent, whose messages, turns and end are not the session's.
	delegated bool
	// spec finds one of the agent's tools. It is nil until the agent has them.
	spec func(name string) ports.ToolSpec
}

// New loads hooks, and runs none. It leaves out warnings that the session has
// had, and fails if a guard might be lost.
func New(deps Deps, spec Spec) (*Runner, []ports.Warning, error) {
	r := &Runner{executor: executor{Deps: deps, scope: spec.Scope, emit: spec.Emit}}
	r.scope.UserHome = deps.UserHome
	warnings, err := r.load(spec.Sources)
	if err = cmp.Or(err, r.loadPlugins(spec.Plugins)); err != nil {
		return nil, nil, err
	}
	shared := cmp.Or(spec.Shared, &Shared{})
	if shared.pool == nil {
		shared.pool = newPool(r.set.MaxParallel, spec.Emit)
	}
	r.pool = shared.pool
	return r, slices.DeleteFunc(warnings, r.pool.repeats), nil
}

// As returns the runner for a sub-agent of the same session.
func (r *Runner) As(profile string) *Runner {
	child := *r
	child.scope.Profile, child.delegated = profile, true
	return &child
}

// In gives a runner for an agent that works in dir, in a copy of a checkout. The project's hooks
// then apply to the copy's folders.
func (r *Runner) In(dir, checkout, copied string) *Runner {
	moved := *r
	moved.scope.Dir, moved.sources = dir, maps.Clone(r.sources)
	for file, source := range moved.sources {
		if source.Folder != "" && ports.Within(checkout, source.Folder) {
			source.Folder = filepath.Join(copied, ports.RelPath(checkout, source.Folder))
			moved.sources[file] = source
		}
	}
	return &moved
}

// Describe adds the hooks to a runtime.
func (r *Runner) Describe(runtime *ports.Runtime) {
	for _, hook := range r.set.Hooks {
		runtime.Hooks = append(runtime.Hooks, ports.HookInfo{
			ID: hook.ID, Event: string(hook.Event), Path: hook.File, Description: hook.Description,
			Mode: string(hook.Mode), OfProject: r.sources[hook.File].Trusted != nil,
		})
	}
}

// Fire announces an event that hooks cannot change, and waits for its blocking hooks.
func (r *Runner) Fire(ctx context.Context, event hooks.Event, fields hooks.Fields) {
	r.fire(ctx, hooks.Occasion{Event: event, Fields: fields})
}

// verdict is what the blocking hooks of one occasion came to.
type verdict struct {
	blocker, reason     string // the hook that blocked, if one did
	reminders, contexts []string
}

// fire runs the blocking hooks in order, changing the occasion's tool as they
// ask, and then starts the others. An interrupted turn waits for no hook.
func (r *Runner) fire(ctx context.Context, occasion hooks.Occasion) (v verdict) {
	var later []hooks.Hook
	for _, hook := range r.set.Hooks {
		if hook.Event != occasion.Event {
			continue
		}
		if ctx.Err() != nil && hook.Mode == hooks.Blocking {
			hook.Mode = hooks.Async
		}
		if hook.Mode != hooks.Blocking {
			later = append(later, hook)
			continue
		}
		if !hook.Applies(r.scopeOf(hook), occasion) {
			continue
		}
		result := r.consult(ctx, hook, occasion)
		if message := strings.TrimSpace(result.Message); message != "" {
			r.emit(ports.Warnf("hook_message", "The hook %q says: %s", hook.ID, clip.Head(message, maxReasonBytes)))
		}
		if occasion.Event.Gates() && ctx.Err() != nil {
			return v
		}
		if (occasion.Event.Gates() || occasion.Event == hooks.Answered) && result.Action == hooks.ActionBlock {
			return verdict{blocker: hook.ID, reason: clip.Head(strings.TrimSpace(result.Reason), maxReasonBytes)}
		}
		if occasion.Event == hooks.BeforeToolCall {
			occasion.Tool.Args = hook.Rewrite(occasion.Tool, result)
		}
		if occasion.Event == hooks.SessionStart && hook.Foreign == nil {
			continue // only a plugin's has a say then
		}
		v.reminders, v.contexts = appendText(v.reminders, result.Reminder), appendText(v.contexts, result.Context)
	}
	for _, hook := range later {
		if hook.Applies(r.scopeOf(hook), occasion) {
			r.launch(hook, occasion)
		}
	}
	return v
}

func appendText(texts []string, text string) []string {
	if text = strings.TrimSpace(text); text != "" {
		return append(texts, text)
	}
	return texts
}

// consult runs a blocking hook, and turns its failure into what on_error says.
func (r *Runner) consult(ctx context.Context, hook hooks.Hook, occasion hooks.Occasion) hooks.Result {
	var result hooks.Result
	payload, err := r.payload(hook, occasion)
	if err == nil {
		result, err = r.execute(ctx, hook, payload)
	}
	switch {
	case err == nil || ctx.Err() != nil:
	case hook.OnError == hooks.Block:
		return hooks.Result{Action: hooks.ActionBlock, Reason: err.Error()}
	default:
		r.failed(hook, err)
	}
	return result
}

// blocked words the block of something for people and the model alike.
func (v verdict) blocked(what string) string {
	if v.reason == "" {
		return fmt.Sprintf("The hook %q blocked %s.", v.blocker, what)
	}
	return fmt.Sprintf("The hook %q blocked %s: %s", v.blocker, what, v.reason)
}
