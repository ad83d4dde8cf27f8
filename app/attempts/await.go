package attempts

import (
	"context"

	"icode/app/relay"
	"icode/ports"
)

// Await waits for attempts to end, and meanwhile puts their questions to the person of a session.
func Await(ctx context.Context, try ports.Try, lead ports.Session) (state ports.TryState) {
	questions := relay.New(lead, try.Answer)
	for !state.Done {
		state = try.After(context.WithoutCancel(ctx), state.Version) // the end of the context ends the attempts
		questions.Show(ctx, state.Questions)
	}
	return state
}
