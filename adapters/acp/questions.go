package acp

import (
	"context"
	"sync/atomic"

	sdk "github.com/coder/acp-go-sdk"

	"icode/ports"
)

// question is an open question of the session.
type question struct {
	review   ports.Review
	withdraw context.CancelFunc // nil until the client is asked
	allowed  atomic.Bool
	// call is the tool call that waits for the answer, if one does, and the rest is what becomes of it.
	call                  sdk.ToolCallId
	ifAllowed, ifDeclined sdk.ToolCallStatus
}

// opened asks the client once, and not while a judge model may still spare it that.
func (r *relay) opened(asked ports.Question) {
	open := r.questions[asked.ID]
	if open == nil {
		open = &question{}
		r.questions[asked.ID] = open
	}
	if approval := asked.Approval; approval != nil {
		if approval.Review != open.review && (approval.Review == ports.ReviewPassed || approval.Review == ports.ReviewFlagged) {
			r.out.notify("approval_reviewed", object{
				"requestId": asked.ID, "approved": approval.Review == ports.ReviewPassed, "reason": approval.ReviewNote,
			})
		}
		open.review, open.call, open.ifAllowed = approval.Review, r.calls.id(approval.Call.ID), sdk.ToolCallStatusInProgress
	}
	if open.withdraw != nil || open.review == ports.ReviewPending || open.review == ports.ReviewPassed {
		return
	}
	if asked.Plan != nil { // the protocol asks only about tool calls, so a plan poses as one
		open.call, open.ifAllowed, open.ifDeclined = r.calls.number(asked.ID), sdk.ToolCallStatusCompleted, sdk.ToolCallStatusFailed
		r.out.update(sdk.StartToolCall(open.call, planTitle, sdk.WithStartKind(sdk.ToolKindSwitchMode)))
	}
	if asked.Relayed && asked.Approval != nil { // the client has not heard of its call
		open.call = r.calls.number(asked.ID)
		open.ifAllowed, open.ifDeclined = sdk.ToolCallStatusCompleted, sdk.ToolCallStatusFailed
		asked.Approval = new(*asked.Approval)
		asked.Approval.Reason = "Asked by " + asked.Agent + ". " + asked.Approval.Reason
		r.out.update(sdk.StartToolCall(open.call, title(asked.Approval.Call)))
	}
	if asked.Failure != nil {
		r.paused(asked, open)
	}
	ctx, withdraw := context.WithCancel(context.Background())
	open.withdraw = withdraw
	go func(call sdk.ToolCallId) {
		answer := asker{r.session}.ask(ctx, asked, call)
		if answer.QuestionID = asked.ID; ctx.Err() == nil {
			open.allowed.Store(answer.Verdict != ports.Decline)
			_, _ = r.session.core.Do(ctx, answer) // the question may have closed meanwhile
		}
	}(open.call)
}

func (r *relay) closed(id string) {
	open := r.questions[id]
	delete(r.questions, id)
	if open == nil || open.withdraw == nil {
		return
	}
	open.withdraw()
	status := open.ifDeclined
	if open.allowed.Load() {
		status = open.ifAllowed
	}
	if status != "" {
		r.out.update(sdk.UpdateToolCall(open.call, sdk.WithUpdateStatus(status)))
	}
}
