package acp

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"icode/adapters/acp/chrys"
	"icode/ports"
)

func (s *server) subAgentExtensions() map[string]handler {
	return map[string]handler{
		"sub_agent/retry": inSession(s, retrySubAgent),
		"sub_agent/abort": inSession(s, abortSubAgent),
	}
}

type subAgentParams struct {
	ID string `json:"invocationId"`
}

func retrySubAgent(ctx context.Context, s *session, params subAgentParams) (none, error) {
	for _, asked := range s.core.State().Questions {
		if asked.Failure != nil && asked.SubAgent == params.ID {
			return none{}, s.do(ctx, ports.Answer{QuestionID: asked.ID, Verdict: ports.AllowOnce})
		}
	}
	return none{}, invalid("The sub-agent %.80q is not waiting to be tried again.", params.ID)
}

func abortSubAgent(ctx context.Context, s *session, params subAgentParams) (none, error) {
	return none{}, s.do(ctx, ports.AbortSubAgent{ID: params.ID})
}

// subAgent is one that is running.
type subAgent struct {
	ports.SubAgent
	// call is the client's id of the call that started it, which in the background ends first.
	call sdk.ToolCallId
	// tool is that call's.
	tool   string
	paused bool
	// compaction names the summary that it is writing, if any.
	compaction      string
	compactingSince time.Time
}

// delegated shows a sub-agent's calls as tool calls, which every client can
// draw, and tells iCode's clients the rest.
func (r *relay) delegated(event ports.SubAgentEvent) {
	agent := r.subAgents[event.ID]
	if agent == nil {
		agent = &subAgent{SubAgent: event.SubAgent, call: r.calls.id(event.CallID), tool: r.calls.tool(event.CallID)}
		r.subAgents[event.ID] = agent
		r.notifyOf(agent, "invocation_start", object{
			"parentCallId": agent.call, "toolName": agent.tool, "depth": event.Depth,
		})
	}
	switch inner := event.Event.(type) {
	case ports.CallStarted:
		update := r.calls.start(inner)
		update.ToolCall.Title = "↳ " + event.Agent + ": " + update.ToolCall.Title
		update.ToolCall.Meta = withMeta(update.ToolCall.Meta, "chrys",
			object{"parentToolCallId": agent.call, "invocationId": event.ID, "agentName": event.Agent})
		r.out.update(update)
		r.notifyOf(agent, "tool_call_start", object{"callId": r.calls.id(inner.ID), "toolName": inner.Tool, "args": rawInput(inner.Arguments)})
	case ports.ItemStored:
		r.storedBy(agent, inner.Item)
	case ports.Retrying:
		r.notifyOf(agent, "retry_attempt", object{
			"attempt": inner.Attempt, "maxAttempts": inner.Max, "message": inner.Reason,
			"delayMs": inner.WaitMS, "delaySeconds": float64(inner.WaitMS) / 1000,
		})
	case ports.Compacting:
		agent.compaction, agent.compactingSince = rand.Text(), time.Now()
		r.notifyOf(agent, "compaction_started", chrys.CompactionStarted(agent.compaction, inner))
	case ports.AgentView:
		r.progressed(agent, inner)
	default:
	}
}

func (r *relay) storedBy(agent *subAgent, item ports.Item) {
	if result := item.Result; result != nil {
		id := r.calls.id(result.ID)
		r.out.update(r.calls.end(*result))
		r.notifyOf(agent, "tool_call_result", object{
			"callId": id, "toolName": result.Tool, "status": result.Status, "result": result.Text,
			"durationMs": result.DurationMS, "metadata": object{},
		})
	} else if done := item.Compaction; done != nil {
		r.endCompaction(agent, done.Summary, "")
		r.notifyOf(agent, "compaction_committed", object{"tokensBefore": done.TokensBefore, "tokensAfter": done.TokensAfter})
	}
}

func (r *relay) endCompaction(agent *subAgent, summary, failure string) {
	if agent.compaction != "" {
		took := time.Since(agent.compactingSince)
		r.notifyOf(agent, "compaction_finished", chrys.CompactionFinished(agent.compaction, took, summary, failure))
		agent.compaction = ""
	}
}

func (r *relay) progressed(agent *subAgent, view ports.AgentView) {
	r.endCompaction(agent, "", "The sub-agent stopped first.")
	tokens := view.Usage.Input + view.Usage.Output
	r.notifyOf(agent, "progress", object{
		"state": view.State, "toolCalls": view.ToolCalls, "toolCallCount": view.ToolCalls,
		"totalTokens": tokens, "totalUsageTokens": tokens,
	})
	switch view.State {
	case ports.AgentRunning:
		if agent.paused {
			agent.paused = false
			r.notifyOf(agent, "resumed", object{})
		}
		return
	case ports.AgentAborted:
		r.notifyOf(agent, "aborted", object{"lastError": view.Problem})
	case ports.AgentInterrupted:
		r.notifyOf(agent, "cascade_aborted", object{})
	case ports.AgentFailed:
		if agent.paused {
			r.notifyOf(agent, "aborted", object{"message": view.Problem, "lastError": view.Problem})
		}
	case ports.AgentDone:
	}
	delete(r.subAgents, agent.ID)
}

// paused announces a failure, which is then asked about as a permission, so that no client is left waiting.
func (r *relay) paused(asked ports.Question, open *question) {
	if agent := r.subAgents[asked.SubAgent]; agent != nil {
		agent.paused = true
		message := explain(asked.Failure.Error)
		r.notifyOf(agent, "paused", object{
			"code": asked.Failure.Error.Code, "message": message, "lastError": message, "toolName": agent.tool,
		})
	}
	open.call, open.ifAllowed, open.ifDeclined = r.calls.number(asked.ID), sdk.ToolCallStatusCompleted, sdk.ToolCallStatusCompleted
	r.out.update(sdk.StartToolCall(open.call, failureTitle(asked), sdk.WithStartKind(sdk.ToolKindOther)))
}

func failureTitle(asked ports.Question) string {
	return fmt.Sprintf("%s failed. Try again?", asked.Agent)
}

func (a asker) askToRetry(ctx context.Context, asked ports.Question, id sdk.ToolCallId) ports.Answer {
	call := sdk.ToolCallUpdate{
		ToolCallId: id,
		Title:      sdk.PatchSet(failureTitle(asked)),
		Content:    sdk.PatchSet(verbatim(explain(asked.Failure.Error))),
	}
	return a.askPermission(ctx, call, []offer{consent("Retry"), rejection("Abort")})
}

func (r *relay) notifyOf(agent *subAgent, name string, params object) {
	params["agentName"], params["invocationId"] = agent.Agent, agent.ID
	r.out.notify("sub_agent_"+name, params)
}
