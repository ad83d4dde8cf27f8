package attempts

import (
	"context"
	"slices"

	"icode/ports"
)

// Await waits for attempts to end, and meanwhile puts their questions to the person of a session.
func Await(ctx context.Context, try ports.Try, lead ports.Session) (state ports.TryState) {
	asking := map[string]context.CancelFunc{}
	for !state.Done {
		state = try.After(context.WithoutCancel(ctx), state.Version) // the end of the context ends the attempts
		for id, withdraw := range asking {
			if !slices.ContainsFunc(state.Questions, func(q ports.Question) bool { return q.ID == id }) {
				withdraw()
				delete(asking, id)
			}
		}
		for _, question := range state.Questions {
			if asking[question.ID] == nil && !withJudge(question) {
				open, withdraw := context.WithCancel(ctx)
				asking[question.ID] = withdraw
				go relay(open, try, lead, question)
			}
		}
	}
	return state
}

func withJudge(question ports.Question) bool {
	approval := question.Approval
	return approval != nil && (approval.Review == ports.ReviewPending || approval.Review == ports.ReviewPassed)
}

func relay(ctx context.Context, try ports.Try, lead ports.Session, question ports.Question) {
	var answer ports.Answer // declines
	if receipt, err := lead.Do(ctx, ports.Relay{Question: question}); err == nil {
		if answer, err = receipt.Relayed(ctx); err != nil && (ctx.Err() != nil || !question.Deadline.IsZero()) {
			return // it closes by itself
		}
	}
	answer.QuestionID = question.ID
	try.Answer(answer)
}
