package workflow

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"icode/domain/workflow"
	"icode/ports"
)

// emptyInput stands for an input without text, since no model takes an empty message.
const emptyInput = "There is no input. Follow your instructions."

// agents does the work of a run's agent nodes. An activation keeps its session through
// retries and resumes, so that no finished tool call is made again.
type agents struct {
	run *run

	mu       sync.Mutex
	mode     ports.ApprovalMode
	sessions map[string]string        // the ids of those begun in this process, by activation
	live     map[string]ports.Session // by activation
}

func (a *agents) setMode(mode ports.ApprovalMode) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.mode = mode
	for _, session := range a.live {
		_, _ = session.Do(context.Background(), ports.SetMode{Mode: mode}) // one that is closing makes no more calls
	}
}

func (a *agents) work(ctx context.Context, task workflow.Task) (answer string, err error) {
	r := a.run
	session, err := a.open(ctx, task)
	if err != nil {
		return "", err
	}
	snapshot, events := session.Watch(context.WithoutCancel(ctx))
	r.recorder.show(ports.WorkflowEvent{Activation: task.Activation, Opened: &snapshot})
	var conversation conversation
	for _, item := range snapshot.Items {
		conversation.add(item)
	}
	before := conversation // which is the follower's from here on
	follower := r.service.Hub.Follow(session, events, func(event ports.Event) {
		if stored, isItem := event.(ports.ItemStored); isItem {
			conversation.add(stored.Item)
		}
		r.questions.relay(task, session, event)
	})
	end, err := converse(ctx, follower, task, before)
	a.close(task, follower)
	switch {
	case err != nil:
		return "", err
	case end.Outcome == ports.TurnInterrupted:
		return "", &ports.NodeFailure{Class: ports.AgentLasting, Message: "its agent was interrupted"}
	case end.Outcome == ports.TurnOK, end.Error.Code == ports.CodeNoAnswer && len(conversation.written) > 0:
		return cmp.Or(end.Answer, strings.Join(conversation.written, "\n\n")), nil
	case end.Error.Code == ports.CodeMaxCost:
		spent, limit := r.recorder.Spent()
		r.stop(ports.Errorf(ports.CodeMaxCost, "The run has cost $%.4f, and its limit is $%g.", spent, limit))
	}
	return "", failureOf(end.Error)
}

func converse(
	ctx context.Context, follower ports.Follower, task workflow.Task, before conversation,
) (ports.TurnEnded, error) {
	var command ports.Command = ports.Retry{}
	switch {
	case before.answer != "": // the process was killed before it could note the result
		return ports.TurnEnded{Outcome: ports.TurnOK, Answer: before.answer}, nil
	case !before.prompted && strings.TrimSpace(task.Input.Text) == "":
		command = ports.Prompt{Text: emptyInput}
	case !before.prompted:
		command = ports.Prompt{Text: task.Input.Text}
	}
	wait, err := follower.Run(ctx, command)
	if err != nil {
		return ports.TurnEnded{}, err
	}
	return wait(), nil
}

func failureOf(err *ports.Error) *ports.NodeFailure {
	failure := &ports.NodeFailure{Class: ports.AgentLasting, Message: err.Message}
	if err.Detail != "" {
		failure.Message += " (" + err.Detail + ")"
	}
	if err.Failure.Passing() {
		failure.Class = ports.AgentTransient
	}
	return failure
}

func (a *agents) open(ctx context.Context, task workflow.Task) (ports.Session, error) {
	r, options := a.run, a.options(task)
	session, err := r.service.Hub.Open(ctx, options)
	if err != nil && ports.AsError(err).Code == ports.CodeSessionNotFound { // the user has deleted it
		options.Resume = ""
		session, err = r.service.Hub.Open(ctx, options)
	}
	if err != nil {
		return nil, err
	}
	id := session.State().Info.ID
	if options.Resume == "" {
		// A session with a title asks no model for one. Without it, all else works as well.
		_, _ = session.Do(ctx, ports.Rename{Title: r.start.Title + ": " + task.Node})
		r.recorder.record(ports.WorkflowEvent{Activation: task.Activation, Session: id})
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.sessions[task.Activation], a.live[task.Activation] = id, session
	if a.mode != options.Mode {
		_, _ = session.Do(context.WithoutCancel(ctx), ports.SetMode{Mode: a.mode}) // it has just opened
	}
	return session, nil
}

func (a *agents) options(task workflow.Task) ports.OpenOptions {
	a.mu.Lock()
	defer a.mu.Unlock()
	r, spec := a.run, task.Spec.Agent
	options := ports.OpenOptions{
		Surface: ports.SurfaceWorkflow, Mode: a.mode, Attended: r.request.Attended, StoreAtOnce: true,
		Resume:      cmp.Or(a.sessions[task.Activation], r.past.sessions[task.Activation]),
		Reconfigure: ports.Reconfigure{Dir: r.start.Dir, Agent: spec.Profile},
		Node:        &ports.NodeOptions{Model: spec.Model, Instructions: spec.Instructions, Meter: r.recorder},
	}
	if r.loader.agents[task.Node].Pin.Alias == "" {
		options.Model = r.start.Model
	}
	return options
}

func (a *agents) close(task workflow.Task, follower ports.Follower) {
	a.mu.Lock()
	delete(a.live, task.Activation)
	a.mu.Unlock()
	if err := follower.Close(); err != nil {
		a.run.warn(ports.Warnf("shutdown", "%v", err))
	}
}

// conversation is how far an activation's session has come.
type conversation struct {
	prompted bool
	written  []string
	// delegated is set once a sub-agent works in the background, for which a reply may only be waiting.
	delegated bool
	// answer is set if the last item is a reply that ends the work.
	answer string
}

func (c *conversation) add(item ports.Item) {
	c.prompted, c.answer = c.prompted || item.User != nil, ""
	if result := item.Result; result != nil && result.View.Agent != nil {
		c.delegated = c.delegated || result.View.Agent.State == ports.AgentRunning
	}
	if item.Reply == nil || strings.TrimSpace(item.Reply.Text()) == "" {
		return
	}
	c.written = append(c.written, item.Reply.Text())
	if item.Reply.Stop == ports.StopDone && len(item.Reply.Calls()) == 0 && !c.delegated {
		c.answer = item.Reply.Text()
	}
}
