package acp

import (
	"fmt"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"icode/domain/goal"
	"icode/ports"
)

// relay turns one session's events into updates. It belongs to one goroutine.
type relay struct {
	session     *session
	out         outbox
	calls       calls
	questions   map[string]*question
	subAgents   map[string]*subAgent
	compactions compactions
	// message is the id of the coming reply, and streamed says which kinds of its text the client has already.
	message  sdk.MessageId
	streamed map[ports.PartKind]bool
}

func newRelay(s *session, earlier []ports.Item) *relay {
	r := &relay{
		session:     s,
		out:         s.out,
		compactions: compactions{session: s},
		message:     newMessageID(),
		calls:       newCalls(s.out.client),
		questions:   map[string]*question{},
		subAgents:   map[string]*subAgent{},
		streamed:    map[ports.PartKind]bool{},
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
		r.out.write(r.message, event.Kind, event.Text)
	case ports.CallStarted:
		r.out.update(r.calls.start(event))
	case ports.CallOutput:
		update, news := r.calls.output(event)
		if news {
			r.out.update(update)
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
		r.compactions.started(event)
	case ports.Warning:
		r.out.warn(event)
		r.compactions.warned(event)
	case ports.SessionInfo, ports.Runtime, ports.UsageTotals:
		r.session.mirror.tellChanges()
	case ports.AgentsChanged:
		r.session.mirror.offerAgents()
	case ports.TurnStarted:
		if !r.session.follower.Busy() {
			r.out.client.probe() // whether it needs to catch up on this turn
		}
	case ports.TurnEnded:
		r.ended(event)
	case ports.Waiting, ports.Queued, ports.AgentView: // the protocol has no place for these
	case ports.Goals: // a turn's end tells of them, and so does /goal
	case ports.JobsChanged: // /jobs shows them
	case ports.RolledBack: // the request that asked for it tells the client
	}
}

func (r *relay) stored(item ports.Item) {
	switch result := item.Ended(); {
	case result != nil:
		r.out.update(r.calls.end(*result))
		writeSent(r.out, result.View.Message)
		if result.View.Todo != nil {
			r.out.update(plan(result.View.Todo.Todos))
		}
	case item.Reply != nil:
		for _, part := range item.Reply.Parts {
			if !r.streamed[part.Kind] {
				r.out.write(r.message, part.Kind, part.Text)
			}
		}
		r.nextMessage()
	case item.Compaction != nil:
		r.compactions.stored(item)
	case item.User != nil && !item.ContinuesGoal():
		r.received(*item.User)
	}
}

// received shows a message that the client has not sent itself.
func (r *relay) received(message ports.UserMessage) {
	switch {
	case message.From == "" && message.Injected:
		r.tellInjected([]ports.UserMessage{message}, true)
	case message.From != "" || !r.session.follower.Busy():
		r.out.quote(message)
	}
}

func (r *relay) tellInjected(messages []ports.UserMessage, consumed bool) {
	for _, message := range messages {
		if message.From == "" {
			r.out.notify("user_inject_result", object{"text": message.Text, "consumed": consumed})
		}
	}
}

// retrying marks the place where a reply starts over, since text cannot be taken back.
func (r *relay) retrying(retry ports.Retrying) {
	wait := (time.Duration(retry.WaitMS) * time.Millisecond).Round(100 * time.Millisecond)
	r.out.warn(ports.Warnf("retrying", "%s Trying again in %s (%d of %d).",
		retry.Reason, wait, retry.Attempt, retry.Max))
	if r.streamed[ports.PartText] {
		r.out.write(r.message, ports.PartText,
			fmt.Sprintf("\n\n*(The reply broke off. Starting again in %s.)*\n\n", wait))
	}
	r.nextMessage()
}

func (r *relay) ended(end ports.TurnEnded) {
	r.out.write(r.message, ports.PartText, goalNews(end))
	r.nextMessage()
	r.compactions.abandoned(end)
	r.tellInjected(end.Unsent, false)
	r.tellInjected(end.Late, true)
	r.out.update(sdk.SessionUpdate{SessionInfoUpdate: &sdk.SessionSessionInfoUpdate{
		UpdatedAt: sdk.PatchSet(time.Now().UTC().Format(time.RFC3339Nano)),
	}})
	if !r.session.follower.Busy() {
		r.session.turns.unprompted.ended(end)
	}
}

// goalNews sets a goal's turns apart, since the client takes them for one, and says how it has ended.
func goalNews(end ports.TurnEnded) string {
	switch {
	case end.Goal == nil:
		return ""
	case end.Goal.Status == ports.GoalActive:
		return "\n\n"
	}
	return "\n\n" + goal.Headline(*end.Goal) + "\n\n"
}

// nextMessage keeps the text that follows apart from what has been sent.
func (r *relay) nextMessage() {
	r.message = newMessageID()
	clear(r.streamed)
}

// writeSent shows a persona's message to the user, if it is one, as the agent's words.
func writeSent(out outbox, message *ports.MessageView) {
	if message != nil && message.To == "" {
		out.write(newMessageID(), ports.PartText, message.Text+"\n\n")
	}
}

// replay sends a whole conversation as the client saw it happen.
func replay(out outbox, items []ports.Item) {
	calls, arguments := newCalls(out.client), map[string]string{}
	for _, item := range items {
		switch result := item.Ended(); {
		case result != nil:
			out.update(calls.start(ports.CallStarted{
				CallInfo:  result.CallInfo,
				Arguments: arguments[result.ID],
				Preview:   ports.View{Terminal: result.View.Terminal},
			}))
			out.update(calls.end(*result))
			writeSent(out, result.View.Message)
		case item.Reply != nil:
			message := newMessageID()
			for _, part := range item.Reply.Parts {
				out.write(message, part.Kind, part.Text)
				if part.Call != nil {
					arguments[part.Call.ID] = part.Call.Arguments
				}
			}
		case item.User != nil && !item.ContinuesGoal():
			out.quote(*item.User)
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
