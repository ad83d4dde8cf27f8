package subagent

import (
	"context"
	"slices"

	"icode/app/hub"
	"icode/domain/memory"
	"icode/ports"
)

// nested drives a sub-agent's session just as a front end would, with the caller's
// person in the place of its own.
type nested struct {
	*run
	session  ports.Session
	follower ports.Follower
	prompted bool
	// asking withdraws each question that is open at the caller.
	asking map[string]context.CancelFunc
}

func (n *nested) attempt(ctx context.Context) ports.TurnEnded {
	if ctx.Err() != nil {
		return ports.TurnEnded{Outcome: ports.TurnInterrupted}
	}
	if n.session == nil && n.child.Binding.Agent.Isolated {
		release, err := n.isolate(ctx)
		if err != nil {
			return failed(err)
		}
		defer release()
	}
	if n.session == nil {
		// Its turn must be seen to end, however it is stopped.
		if err := n.open(context.WithoutCancel(ctx)); err != nil {
			return failed(err)
		}
	}
	var command ports.Command = ports.Prompt{Text: n.call.Prompt}
	if n.prompted {
		command = ports.Retry{}
	}
	wait, err := n.follower.Run(ctx, command)
	if err != nil {
		return failed(err)
	}
	return wait()
}

func (n *nested) open(ctx context.Context) error {
	session, err := n.Sessions.OpenChild(ctx, n.child)
	if err != nil {
		return err
	}
	n.session, n.asking = session, map[string]context.CancelFunc{}
	earlier, events := session.Watch(ctx)
	n.view.ReadOutside = slices.ContainsFunc(earlier.Items, memory.FromOutside)
	n.follower = hub.Follow(session, events, func(event ports.Event) { n.observe(ctx, event) })
	return nil
}

func (n *nested) observe(ctx context.Context, event ports.Event) {
	switch event := event.(type) {
	case ports.QuestionOpened:
		n.ask(ctx, event.Question)
	case ports.QuestionClosed:
		n.asking[event.ID]()
		delete(n.asking, event.ID)
	case ports.ItemStored:
		n.prompted = n.prompted || event.Item.User != nil
		n.relay(event)
	default:
		n.relay(event)
	}
}

// ask puts a question to the caller's person, or revises it there.
func (n *nested) ask(ctx context.Context, question ports.Question) {
	id := question.ID
	if question.SubAgent == "" { // one from further down is ready as it is
		question.SubAgent, question.ID = n.who.ID, n.scoped(id)
		if question.Approval != nil {
			question.Approval = new(*question.Approval)
			question.Approval.Call.ID = n.scoped(question.Approval.Call.ID)
		}
	}
	if n.asking[id] != nil {
		n.Host.Revise(question)
		return
	}
	ctx, n.asking[id] = context.WithCancel(ctx)
	go func() {
		answer, err := n.Host.Ask(ctx, question)
		expired := !question.Deadline.IsZero() && !n.Clock.Now().Before(question.Deadline)
		if err != nil && (ctx.Err() != nil || expired) {
			return // it closes by itself
		}
		answer.QuestionID = id
		_, _ = n.session.Do(ctx, answer) // it may have closed meanwhile
	}()
}

func (n *nested) close() {
	if n.session == nil {
		return
	}
	if err := n.follower.Close(); err != nil {
		n.warn(ports.Warnf("shutdown", "%s: %v", n.who.Agent, err))
	}
}
