package acp

import (
	"context"
	"fmt"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"icode/ports"
)

// relay turns one session's events into updates. It belongs to one goroutine.
type relay struct {
	*session
	calls     calls
	questions map[string]*question
	subAgents map[string]*subAgent
	// streamed says which kinds of the coming reply's text the client has already.
	streamed map[ports.PartKind]bool
	// summary is the compaction that is being written, if one is.
	summary sdk.ToolCallId
}

func newRelay(s *session, earlier []ports.Item) *relay {
	r := &relay{
		session:   s,
		calls:     newCalls(),
		questions: map[string]*question{},
		subAgents: map[string]*subAgent{},
		streamed:  map[ports.PartKind]bool{},
	}
	for _, item := range earlier {
		if result := item.Ended(); result != nil {
			r.calls.number(result.ID)
		}
	}
	return r
}

func (r *relay) tell(event ports.Event) {
	switch event := event.(type) {
	case ports.Delta:
		r.streamed[event.Kind] = true
		r.write(event.Kind, event.Text)
	case ports.CallStarted:
		r.update(r.calls.start(event))
	case ports.CallOutput:
		if update, running := r.calls.output(event); running {
			r.update(update)
		}
	case ports.ItemStored:
		r.stored(event.Item)
	case ports.SubAgentEvent:
		r.delegated(event)
	case ports.QuestionOpened:
		r.opened(event.Question)
	case ports.QuestionClosed:
		r.closed(event.ID)
	case ports.Retrying:
		r.retrying(event)
	case ports.Compacting:
		r.compacting(event)
	case ports.Warning:
		r.warn(event)
	case ports.SessionInfo, ports.Runtime, ports.UsageTotals:
		r.tellChanges()
	case ports.AgentsChanged:
		r.offerAgents()
	case ports.TurnEnded:
		r.ended(event)
	case ports.TurnStarted, ports.Waiting, ports.Queued, ports.AgentView: // the protocol has no place for these
	case ports.JobsChanged: // /jobs shows them
	case ports.RolledBack: // the request that asked for it tells the client
	}
}

func (r *relay) stored(item ports.Item) {
	switch result := item.Ended(); {
	case result != nil:
		r.update(r.calls.end(*result))
		if result.View.Todo != nil {
			r.update(plan(result.View.Todo.Todos))
		}
	case item.Reply != nil:
		for _, part := range item.Reply.Parts {
			if !r.streamed[part.Kind] {
				r.write(part.Kind, part.Text)
			}
		}
		clear(r.streamed)
	case item.Compaction != nil:
		r.compacted(*item.Compaction)
	case item.User != nil && item.User.Injected:
		r.notify("user_inject_result", object{"text": item.User.Text, "consumed": true})
	}
}

// retrying marks the place where a reply starts over, since text cannot be taken back.
func (r *relay) retrying(retry ports.Retrying) {
	wait := (time.Duration(retry.WaitMS) * time.Millisecond).Round(100 * time.Millisecond)
	r.warn(ports.Warnf("retrying", "%s Trying again in %s (%d of %d).", retry.Reason, wait, retry.Attempt, retry.Max))
	if r.streamed[ports.PartText] {
		r.write(ports.PartText, fmt.Sprintf("\n\n*(The reply broke off. Starting again in %s.)*\n\n", wait))
	}
	clear(r.streamed)
}

func (r *relay) ended(end ports.TurnEnded) {
	clear(r.streamed)
	r.endSummary(sdk.ToolCallStatusFailed, "")
	for _, message := range end.Unsent {
		r.notify("user_inject_result", object{"text": message.Text, "consumed": false})
	}
	for _, message := range end.Late {
		r.notify("user_inject_result", object{"text": message.Text, "consumed": true})
	}
}

// write sends the agent's words or thoughts.
func (s *session) write(kind ports.PartKind, text string) {
	switch {
	case text == "":
	case kind == ports.PartText:
		s.update(sdk.UpdateAgentMessageText(text))
	case kind == ports.PartReasoning:
		s.update(sdk.UpdateAgentThoughtText(text))
	}
}

// replay sends the whole conversation as the client saw it happen.
func (s *session) replay() {
	ctx, stop := context.WithCancel(context.Background())
	now, _ := s.core.Watch(ctx)
	stop()
	calls, arguments := newCalls(), map[string]string{}
	for _, item := range now.Items {
		switch result := item.Ended(); {
		case result != nil:
			s.update(calls.start(ports.CallStarted{CallInfo: result.CallInfo, Arguments: arguments[result.ID]}))
			s.update(calls.end(*result))
		case item.Reply != nil:
			for _, part := range item.Reply.Parts {
				if s.write(part.Kind, part.Text); part.Call != nil {
					arguments[part.Call.ID] = part.Call.Arguments
				}
			}
		case item.User != nil:
			if item.User.Text != "" {
				s.update(sdk.UpdateUserMessageText(item.User.Text))
			}
			for _, image := range item.User.Images {
				s.update(sdk.UpdateUserMessage(imageBlock(image)))
			}
		}
	}
}

func plan(todos []ports.Todo) sdk.SessionUpdate {
	entries := make([]sdk.PlanEntry, len(todos))
	for i, todo := range todos {
		entries[i] = sdk.PlanEntry{
			Content:  todo.Content,
			Status:   sdk.PlanEntryStatus(todo.Status),
			Priority: sdk.PlanEntryPriorityMedium,
		}
	}
	return sdk.UpdatePlan(entries...)
}
