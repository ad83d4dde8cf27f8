package toolrun

import (
	"context"
	"slices"

	"icode/ports"
)

// Recorder notes what calls do to files. It is safe for concurrent use.
type Recorder interface {
	// Record is called just before a call runs, and done after it, with the output's Gone.
	Record(ctx context.Context, effects []ports.Effect) (done func(gone <-chan struct{}))
}

// NoUndo is the Recorder for calls that no rollback is meant to take back.
type NoUndo struct{}

// Record implements Recorder.
func (NoUndo) Record(context.Context, []ports.Effect) func(<-chan struct{}) {
	return func(<-chan struct{}) {}
}

func (c *call) record(ctx context.Context) (done func(gone <-chan struct{})) {
	effects := c.Effects
	runs := func(e ports.Effect) bool { return e.Kind == ports.EffectExec }
	if slices.ContainsFunc(effects, runs) && c.gate.OnlyReads != nil && c.gate.OnlyReads(c.CallInfo) {
		effects = slices.DeleteFunc(slices.Clone(effects), runs)
	}
	return c.gate.Recorder.Record(ctx, effects)
}
