package hooks

import (
	"context"

	"icode/domain/hooks"
	"icode/ports"
)

// BeforeWorkflow announces a workflow's run.
func (r *Runner) BeforeWorkflow(ctx context.Context, runID, input string) {
	r.awaitOpening(ctx)
	r.Fire(ctx, hooks.WorkflowStart, hooks.Fields{"run_id": runID, "input_text": input})
}

// AfterWorkflow announces a run's end, whatever that is.
func (r *Runner) AfterWorkflow(ctx context.Context, runID string, ending ports.RunEnding) {
	r.Fire(ctx, hooks.WorkflowEnd, hooks.Fields{"run_id": runID, "outcome": ending.Outcome, "reason": ending.Reason})
}
