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

type recorderKey struct{}

// WithRecorder has every call below a context recorded, those of sub-agents too.
func WithRecorder(ctx context.Context, recorder Recorder) context.Context {
	return context.WithValue(ctx, recorderKey{}, recorder)
}

func (c *call) record(ctx context.Context) (done func(gone <-chan struct{})) {
	recorder, ok := ctx.Value(recorderKey{}).(Recorder)
	if !ok {
		return func(<-chan struct{}) {}
	}
	effects := c.Effects
	runs := func(e ports.Effect) bool { return e.Kind == ports.EffectExec }
	if slices.ContainsFunc(effects, runs) && c.gate.OnlyReads != nil && c.gate.OnlyReads(c.CallInfo) {
		effects = slices.DeleteFunc(slices.Clone(effects), runs)
	}
	return recorder.Record(ctx, effects)
}
