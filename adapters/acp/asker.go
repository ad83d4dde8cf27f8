package acp

import (
	"context"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"icode/domain/clip"
	"icode/ports"
)

// asker puts a session's questions to the client.
type asker struct{ session *session }

// ask puts a question again when a prompt joins its turn, since the client may have dropped it until then.
func (a asker) ask(ctx context.Context, asked ports.Question, call sdk.ToolCallId) ports.Answer {
	for {
		attempt, done := a.session.turns.unprompted.untilJoined(ctx)
		answer := a.askOnce(attempt, asked, call)
		joined := attempt.Err() != nil && ctx.Err() == nil
		done()
		if !joined || answer.Verdict != ports.Decline {
			return answer
		}
	}
}

func (a asker) askOnce(ctx context.Context, asked ports.Question, call sdk.ToolCallId) ports.Answer {
	switch offered := a.session.out.client.capabilities().Elicitation; {
	case asked.Approval != nil:
		return a.askApproval(ctx, *asked.Approval, call)
	case asked.Plan != nil:
		return a.askPermission(ctx, planCall(call, asked), planOffers())
	case asked.Failure != nil:
		return a.askToRetry(ctx, asked, call)
	case offered != nil && offered.Form != nil:
		return a.elicit(ctx, asked)
	}
	return a.requestInput(ctx, asked)
}

// askApproval has a lasting rule confirmed. Some clients show one "always" for
// all the options of that kind, and send whichever comes first or last.
func (a asker) askApproval(ctx context.Context, approval ports.Approval, id sdk.ToolCallId) ports.Answer {
	call := approvalCall(id, approval)
	answer := a.askPermission(ctx, call, approvalOffers(approval))
	if answer.Verdict != ports.AllowForProject {
		return answer
	}
	confirmation := sdk.ToolCallUpdate{
		ToolCallId: id,
		Title:      sdk.PatchSet("Save a lasting rule for " + ruleList(approval) + " in this project?"),
	}
	answer = a.askPermission(ctx, confirmation, []offer{
		{"allow_project", "Save it", sdk.PermissionOptionKindAllowOnce, answer},
		{"allow_session", "Only in this session", sdk.PermissionOptionKindAllowAlways, forSession()},
		rejection("Reject"),
	})
	a.session.out.update(sdk.UpdateToolCall(id, sdk.WithUpdateTitle(title(approval.Call))))
	return answer
}

// offer is a button of a permission request, and the answer that it gives.
type offer struct {
	id, name string
	kind     sdk.PermissionOptionKind
	answer   ports.Answer
}

// askPermission declines on anything but a button that it offered.
func (a asker) askPermission(ctx context.Context, call sdk.ToolCallUpdate, offers []offer) ports.Answer {
	out := a.session.out
	request := sdk.RequestPermissionRequest{
		SessionId: out.id,
		ToolCall:  call,
		Options: each(offers, func(o offer) sdk.PermissionOption {
			return sdk.PermissionOption{OptionId: sdk.PermissionOptionId(o.id), Name: o.name, Kind: o.kind}
		}),
	}
	response, err := sdk.SendRequest[sdk.RequestPermissionResponse](out.client.conn, ctx,
		sdk.ClientMethodSessionRequestPermission, request)
	if err != nil {
		text, _ := clientError(err)
		return ports.Answer{Reason: "The editor could not ask the user: " + text}
	}
	if response.Outcome.Cancelled != nil && ctx.Err() == nil {
		a.session.interrupt() // the client's session/cancel may be a moment behind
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
	tool := object{"tool_name": approval.Call.Tool, "tool_kind": approval.Call.Kind}
	return sdk.ToolCallUpdate{
		ToolCallId: id,
		Title:      sdk.PatchSet(title(approval.Call)),
		Kind:       sdk.PatchSet(kind(approval.Call.Kind)),
		Status:     sdk.PatchSet(sdk.ToolCallStatusPending),
		Locations:  sdk.PatchSet(locations(approval.Call, approval.Preview)),
		Content:    sdk.PatchSet(content),
		RawInput:   sdk.PatchSet(rawInput(approval.Arguments)),
		Meta:       sdk.PatchSet(withMeta(nil, "chrys", tool)),
	}
}

// approvalOffers says on each "always" button just what it would allow.
func approvalOffers(approval ports.Approval) []offer {
	if len(approval.Rules) == 0 {
		return []offer{consent("Allow"), rejection("Reject")}
	}
	const kind = sdk.PermissionOptionKindAllowAlways
	always := "Always allow " + ruleList(approval)
	return []offer{
		consent("Allow"),
		{"allow_project", always + " in this project", kind, ports.Answer{Verdict: ports.AllowForProject}},
		{"allow_session", always + " in this session", kind, forSession()},
		rejection("Reject"),
	}
}

func ruleList(approval ports.Approval) string {
	return strings.Join(each(approval.Rules, func(rule string) string { return clip.Line(rule, titleChars) }), ", ")
}

func forSession() ports.Answer { return ports.Answer{Verdict: ports.AllowForSession} }

func consent(name string) offer {
	return offer{"allow", name, sdk.PermissionOptionKindAllowOnce, ports.Answer{Verdict: ports.AllowOnce}}
}

func rejection(name string) offer {
	return offer{id: "reject", name: name, kind: sdk.PermissionOptionKindRejectOnce}
}

const planTitle = "Carry out this plan?"

// planCall holds only another session's plan: the session's own ends the reply just above it.
func planCall(id sdk.ToolCallId, asked ports.Question) sdk.ToolCallUpdate {
	call := sdk.ToolCallUpdate{
		ToolCallId: id, Title: sdk.PatchSet(planTitle), Kind: sdk.PatchSet(sdk.ToolKindSwitchMode),
	}
	if asked.Relayed {
		text := "Asked by " + asked.Agent + ".\n\n" + asked.Plan.Text
		call.Content = sdk.PatchSet(verbatim(text))
	}
	return call
}

func planOffers() []offer { return []offer{consent("Carry it out"), rejection("Keep planning")} }
