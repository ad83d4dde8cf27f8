package hooks

import (
	"cmp"
	"context"

	"icode/domain/hooks"
	"icode/ports"
)

// maxObjections is how often Stop hooks may send the model back in one turn.
const maxObjections = 8

// Stopping runs the plugins' Stop hooks for one turn.
type Stopping struct {
	runner     *Runner
	objections int
	over       bool // the hooks have heard the last of this turn
}

// Stopping is for a turn that begins. A sub-agent's runs nothing.
func (r *Runner) Stopping() *Stopping { return &Stopping{runner: r, over: r.delegated} }

// Ask puts an answer to the hooks, and gives what the model is told if one sends it back.
func (s *Stopping) Ask(ctx context.Context, answer string) []ports.Notice {
	if s.over {
		return nil
	}
	v := s.fire(ctx, answer)
	switch {
	case v.blocker == "":
	case s.objections == maxObjections:
		s.runner.emit(ports.Warnf("hook_message",
			"The hook %q still objects after %d tries, and the turn ends all the same: %s", v.blocker, maxObjections, v.reason))
	default:
		s.objections++
		reason := cmp.Or(v.reason, "It gave no reason.")
		s.runner.emit(ports.Warnf("hook_message", "The hook %q sends the agent back: %s", v.blocker, reason))
		return []ports.Notice{{Text: "A hook of the user's does not let you stop yet: " + reason}}
	}
	s.over = true
	return nil
}

// End tells the hooks of a turn that has ended without their say.
func (s *Stopping) End(ctx context.Context, answer string) {
	if !s.over {
		s.fire(ctx, answer)
	}
}

func (s *Stopping) fire(ctx context.Context, answer string) verdict {
	fields := hooks.Fields{"answer": answer, "again": s.objections > 0}
	return s.runner.fire(ctx, hooks.Occasion{Event: hooks.Answered, Fields: fields})
}
