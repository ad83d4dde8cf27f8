package acp

import (
	"context"
	"strings"
	"sync/atomic"

	sdk "github.com/coder/acp-go-sdk"

	"icode/domain/clip"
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
			r.notify("approval_reviewed", object{"requestId": asked.ID, "approved": approval.Review == ports.ReviewPassed, "reason": approval.ReviewNote})
		}
		open.review, open.call, open.ifAllowed = approval.Review, r.calls.id(approval.Call.ID), sdk.ToolCallStatusInProgress
	}
	if open.withdraw != nil || open.review == ports.ReviewPending || open.review == ports.ReviewPassed {
		return
	}
	if asked.Plan != nil { // the protocol asks only about tool calls, so a plan poses as one
		open.call, open.ifAllowed, open.ifDeclined = r.calls.number(asked.ID), sdk.ToolCallStatusCompleted, sdk.ToolCallStatusFailed
		r.update(sdk.StartToolCall(open.call, planTitle, sdk.WithStartKind(sdk.ToolKindSwitchMode)))
	}
	if asked.Failure != nil {
		r.paused(asked, open)
	}
	ctx, withdraw := context.WithCancel(context.Background())
	open.withdraw = withdraw
	go func(call sdk.ToolCallId) {
		answer := r.ask(ctx, asked, call)
		if answer.QuestionID = asked.ID; ctx.Err() == nil {
			open.allowed.Store(answer.Verdict != ports.Decline)
			_, _ = r.core.Do(ctx, answer) // the question may have closed meanwhile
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
		r.update(sdk.UpdateToolCall(open.call, sdk.WithUpdateStatus(status)))
	}
}

func (s *session) ask(ctx context.Context, asked ports.Question, call sdk.ToolCallId) ports.Answer {
	switch offered := s.server.capabilities().Elicitation; {
	case asked.Approval != nil:
		return s.askPermission(ctx, approvalCall(call, *asked.Approval), approvalOffers(*asked.Approval))
	case asked.Plan != nil:
		return s.askPermission(ctx, planCall(call), planOffers())
	case asked.Failure != nil:
		return s.askToRetry(ctx, asked, call)
	case offered != nil && offered.Form != nil:
		return s.elicit(ctx, asked)
	}
	return s.requestInput(ctx, asked)
}

// offer is a button of a permission request, and the answer that it gives.
type offer struct {
	id, name string
	kind     sdk.PermissionOptionKind
	answer   ports.Answer
}

// askPermission declines on anything but a button that it offered.
func (s *session) askPermission(ctx context.Context, call sdk.ToolCallUpdate, offers []offer) ports.Answer {
	response, err := sdk.SendRequest[sdk.RequestPermissionResponse](s.server.conn, ctx, sdk.ClientMethodSessionRequestPermission, sdk.RequestPermissionRequest{
		SessionId: sdk.SessionId(s.id),
		ToolCall:  call,
		Options: each(offers, func(o offer) sdk.PermissionOption {
			return sdk.PermissionOption{OptionId: sdk.PermissionOptionId(o.id), Name: o.name, Kind: o.kind}
		}),
	})
	if err != nil {
		text, _ := clientError(err)
		return ports.Answer{Reason: "The editor could not ask the user: " + text}
	}
	if response.Outcome.Cancelled != nil && ctx.Err() == nil {
		s.interrupt() // the client's session/cancel may be a moment behind
	}
	for _, offer := range offers {
		if selected := response.Outcome.Selected; selected != nil && string(selected.OptionId) == offer.id {
			return offer.answer
		}
	}
	return ports.Answer{}
}

func approvalCall(id sdk.ToolCallId, approval ports.Approval) sdk.ToolCallUpdate {
	content := diffs(approval.Preview)
	// The title holds only the start of a command, and all of it is to be approved.
	if terminal := approval.Preview.Terminal; terminal != nil && terminal.Command != title(approval.Call) {
		content = verbatim(terminal.Command)
	}
	if reason := strings.TrimSpace(approval.Reason + "\n" + approval.ReviewNote); reason != "" {
		content = append(content, verbatim(reason)...)
	}
	return sdk.ToolCallUpdate{
		ToolCallId: id,
		Title:      sdk.PatchSet(title(approval.Call)),
		Kind:       sdk.PatchSet(kind(approval.Call.Kind)),
		Status:     sdk.PatchSet(sdk.ToolCallStatusPending),
		Locations:  sdk.PatchSet(locations(approval.Call, approval.Preview)),
		Content:    sdk.PatchSet(content),
		RawInput:   sdk.PatchSet(rawInput(approval.Arguments)),
	}
}

// approvalOffers says on each "always" button just what it would allow.
func approvalOffers(approval ports.Approval) []offer {
	offers := []offer{{"allow", "Allow", sdk.PermissionOptionKindAllowOnce, ports.Answer{Verdict: ports.AllowOnce}}}
	if len(approval.Rules) > 0 {
		always := "Always allow " + strings.Join(each(approval.Rules, func(rule string) string { return clip.Line(rule, titleChars) }), ", ")
		offers = append(offers,
			offer{"allow_session", always + " in this session", sdk.PermissionOptionKindAllowAlways, ports.Answer{Verdict: ports.AllowForSession}},
			offer{"allow_project", always + " in this project", sdk.PermissionOptionKindAllowAlways, ports.Answer{Verdict: ports.AllowForProject}})
	}
	return append(offers, offer{id: "reject", name: "Reject", kind: sdk.PermissionOptionKindRejectOnce})
}

const planTitle = "Carry out this plan?"

// planCall needs no content: the plan ends the reply just above it.
func planCall(id sdk.ToolCallId) sdk.ToolCallUpdate {
	return sdk.ToolCallUpdate{ToolCallId: id, Title: sdk.PatchSet(planTitle), Kind: sdk.PatchSet(sdk.ToolKindSwitchMode)}
}

func planOffers() []offer {
	return []offer{
		{"allow", "Carry it out", sdk.PermissionOptionKindAllowOnce, ports.Answer{Verdict: ports.AllowOnce}},
		{id: "reject", name: "Keep planning", kind: sdk.PermissionOptionKindRejectOnce},
	}
}
