package toolrun

import (
	"context"
	"slices"

	"icode/ports"
)

// Recorder notes what calls do to files. It is safe for concurrent use.
type Recorder interface {
	// Record is called just before a call runs, and done after it, with the output's Gone.
	// Operands are the paths that a command names and may write to.
	Record(ctx context.Context, effects []ports.Effect, operands ...string) (done func(gone <-chan struct{}))
}

// NoUndo is the Recorder for calls that no rollback is meant to take back.
type NoUndo struct{}

// Record implements Recorder.
func (NoUndo) Record(context.Context, []ports.Effect, ...string) func(<-chan struct{}) {
	return func(<-chan struct{}) {}
}

func (c *call) record(ctx context.Context) (done func(gone <-chan struct{})) {
	runs := func(e ports.Effect) bool { return e.Kind == ports.EffectExec }
	if c.gate.MayWrite == nil || !slices.ContainsFunc(c.Effects, runs) {
		return c.gate.Recorder.Record(ctx, c.Effects)
	}
	if operands, changes := c.gate.MayWrite(c.CallInfo); changes {
		return c.gate.Recorder.Record(ctx, c.Effects, operands...)
	}
	return c.gate.Recorder.Record(ctx, slices.DeleteFunc(slices.Clone(c.Effects), runs))
}
