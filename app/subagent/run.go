package subagent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"icode/domain/clip"
	"icode/domain/hooks"
	"icode/ports"
)

const (
	problemChars = 120
	summaryChars = 500
)

// worker does a sub-agent's work.
type worker interface {
	// attempt takes the task as far as it can. After a failure it may be called again.
	attempt(ctx context.Context) ports.TurnEnded
	close()
}

// run is one sub-agent, from its call to its report.
type run struct {
	*Dispatcher
	call    Call
	child   Child
	through ports.Shortcut

	who  ports.SubAgent
	view ports.AgentView
	// written is all that it has said, for when its last reply is empty or never comes.
	written  []string
	worktree ports.Worktree // zero unless it is isolated
}

func (r *run) start(ctx context.Context, _ func(string)) (ports.Output, error) {
	r.who.ID, r.who.Agent, r.who.Depth = r.child.ID, r.view.Agent, 1
	if r.call.Background {
		ctx = r.background.context()
	}
	ctx, stop := context.WithCancelCause(ctx)
	joining := member{r.child.ID, r.Caller.SessionID, r.through.Tool, stop}
	if err := r.Family.admit(joining, r.child, r.limits(r.through)); err != nil {
		stop(nil)
		return ports.Output{}, err
	}
	r.progress()
	finish := func() ports.Output {
		defer stop(nil)
		defer r.Family.leave(r.child.ID)
		return r.finish(ctx)
	}
	if !r.call.Background {
		return finish(), nil
	}
	started := ports.Output{
		Text: fmt.Sprintf("%s is running in the background. Its report will arrive by itself; "+
			"if you have nothing else to do, say so briefly and stop.", r.label()),
		View: ports.View{Agent: new(r.view)},
	}
	r.background.start(r.label(), finish)
	return started, nil
}

// finish carries the task out, between its hooks.
func (r *run) finish(ctx context.Context) ports.Output {
	fields := hooks.Fields{"sub_agent": r.hookFields()}
	r.Hooks.Fire(ctx, hooks.SubAgentStart, fields)
	started := r.Clock.Now()
	end := r.work(ctx)
	r.view.DurationMS = r.Clock.Now().Sub(started).Milliseconds()
	output := r.report(end, context.Cause(ctx))
	output.Text += r.leaveWorktree(ctx)
	r.emit(r.view)

	status := "cancelled"
	if end.Outcome != ports.TurnInterrupted {
		status = string(end.Outcome)
	}
	r.Hooks.Fire(ctx, hooks.SubAgentEnd, hooks.Fields{
		"sub_agent": r.hookFields(), "status": status,
		"result_summary": clip.Line(cmp.Or(r.view.Problem, r.view.Answer), summaryChars),
	})
	return output
}

func (r *run) hookFields() hooks.Fields {
	return hooks.Fields{
		"name": r.who.Agent, "tool_name": r.through.Tool, "invocation_id": r.who.ID,
		"parent_call_id": r.who.CallID, "parent_provider_call_id": r.who.CallID,
	}
}

// work tries again for as long as a person says so.
func (r *run) work(ctx context.Context) ports.TurnEnded {
	var w worker = &nested{run: r}
	if r.child.Binding.Agent.ACP != nil {
		w = &external{run: r}
	}
	defer w.close()
	for {
		end := r.attempt(ctx, w)
		if end.Outcome != ports.TurnFailed {
			return end
		}
		answer, _ := r.Host.Ask(ctx, ports.Question{
			ID: r.who.ID, Agent: r.who.Agent, SubAgent: r.who.ID, Failure: &ports.AgentFailure{Error: end.Error},
		})
		if answer.Verdict == ports.Decline { // also when nobody is there, or the wait is cancelled
			return end
		}
		r.progress()
	}
}

func (r *run) attempt(ctx context.Context, w worker) ports.TurnEnded {
	milliseconds, _ := r.Caller.Config.Settings().Int(ports.SubAgentTimeout)
	if milliseconds == 0 {
		return w.attempt(ctx)
	}
	timeout := time.Duration(milliseconds) * time.Millisecond
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	end := w.attempt(limited)
	if end.Outcome == ports.TurnInterrupted && ctx.Err() == nil && limited.Err() != nil {
		return failed(ports.Errorf(ports.CodeTimeout,
			"It had not finished after %s (%s).", timeout, ports.SubAgentTimeout))
	}
	return end
}

func failed(err error) ports.TurnEnded {
	return ports.TurnEnded{Outcome: ports.TurnFailed, Error: ports.AsError(err)}
}

// report closes the view, and words the end for the caller. Cause is why the run was stopped, if it was.
func (r *run) report(end ports.TurnEnded, cause error) ports.Output {
	view, text := &r.view, ""
	view.Answer = cmp.Or(strings.TrimSpace(end.Answer), strings.Join(r.written, "\n\n"))
	switch {
	case end.Outcome == ports.TurnOK:
		view.State, text = ports.AgentDone, cmp.Or(view.Answer, "The sub-agent ended without a word.")
	case end.Outcome == ports.TurnFailed:
		view.State, view.Problem = ports.AgentFailed, clip.Line(end.Error.Message, problemChars)
		text = strings.TrimSpace("The sub-agent failed: " + end.Error.Message + " " + end.Error.Detail)
	case errors.Is(cause, errAborted):
		view.State, view.Problem = ports.AgentAborted, "aborted"
		text = "The user stopped this sub-agent. Do not start it again unless they ask."
	default:
		view.State, view.Problem, text = ports.AgentInterrupted, "interrupted", "The sub-agent was interrupted."
	}
	if view.State != ports.AgentDone && view.Answer != "" {
		text += "\nUntil then it had written:\n" + view.Answer
	}
	if r.child.Binding.Agent.ACP == nil {
		text += "\n\n[resume: " + cmp.Or(r.child.Name, ports.ShortID(r.child.ID)) + "]"
	}
	view.Answer = clip.Head(view.Answer, reportBytes)
	return ports.Output{Text: text, Problem: view.Problem, View: ports.View{Agent: new(*view)}}
}

func (r *run) label() string {
	return fmt.Sprintf("The sub-agent %s (%s)", cmp.Or(r.child.Name, ports.ShortID(r.child.ID)), r.view.Agent)
}
