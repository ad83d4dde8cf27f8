package hooks

import (
	"context"

	"icode/domain/hooks"
	"icode/ports"
)

// CheckAside lets the hooks that guard messages block a side question too. What they would tell the model is dropped.
func (r *Runner) CheckAside(ctx context.Context, question string) error {
	fields := hooks.Fields{"text": question, "injected": false}
	if v := r.fire(ctx, hooks.Occasion{Event: hooks.PromptSubmit, Fields: fields}); v.blocker != "" {
		return ports.Errorf(ports.CodeHookBlocked, "%s", v.blocked("the question"))
	}
	return ctx.Err()
}
