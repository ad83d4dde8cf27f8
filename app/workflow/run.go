package workflow

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"icode/app/crash"
	"icode/app/hooks"
	"icode/domain/workflow"
	"icode/ports"
)

// run implements ports.WorkflowRun. One goroutine owns its schedule, and each task runs beside it.
type run struct {
	service *Service
	request ports.WorkflowRequest
	began   time.Time
	ctx     context.Context
	stop    context.CancelCauseFunc

	start     ports.WorkflowStart
	past      history // empty unless it is resumed
	loader    *loader
	config    ports.Config
	hooks     *hooks.Runner
	recorder  *recorder
	questions *questions
	agents    *agents

	schedule *workflow.Schedule
	inbox    chan func()
	tasks    sync.WaitGroup
	result   ports.WorkflowResult
	ended    chan struct{}
}

func newRun(ctx context.Context, s *Service, request ports.WorkflowRequest, observe func(ports.WorkflowEvent)) *run {
	r := &run{
		service: s, request: request, began: s.Workspaces.Clock.Now(), loader: &loader{Service: s},
		inbox: make(chan func()), ended: make(chan struct{}),
	}
	r.ctx, r.stop = context.WithCancelCause(ctx)
	r.recorder = &recorder{observe: observe, stop: r.stop}
	r.questions = &questions{recorder: r.recorder, open: map[string]answerer{}}
	r.agents = &agents{run: r, mode: request.Mode, sessions: map[string]string{}, live: map[string]ports.Session{}}
	return r
}

func (r *run) Wait() ports.WorkflowResult {
	<-r.ended
	return r.result
}

func (r *run) Retry(activation string) {
	r.post(func() { r.schedule.Retry(activation, ports.NodeAwaitingRetry) })
}

func (r *run) Answer(ctx context.Context, answer ports.Answer) error {
	return r.questions.answer(ctx, answer)
}

func (r *run) SetMode(mode ports.ApprovalMode) { r.agents.setMode(mode) }

// post has work done on the run's goroutine, unless the run is over.
func (r *run) post(work func()) {
	select {
	case r.inbox <- work:
	case <-r.ctx.Done():
	}
}

func (r *run) drive() {
	defer close(r.ended)
	var ending ports.RunEnding
	if err := crash.Catch("The workflow", func() { ending = r.follow() }); err != nil {
		ending = endingFor(err)
	}
	if err := crash.Catch("The workflow", func() { r.finish(ending) }); err != nil {
		r.result.RunEnding = endingFor(err)
	}
}

// spawn runs a task beside the schedule. A panic stops the run, which can then be resumed.
func (r *run) spawn(task func()) {
	r.tasks.Go(func() {
		if err := crash.Catch("The workflow", task); err != nil {
			r.stop(err)
		}
	})
}

// follow does as the schedule says, until that ends.
func (r *run) follow() ports.RunEnding {
	r.hooks.OpenSession(r.request.Resume || r.request.Session != "")
	r.hooks.BeforeWorkflow(r.ctx, r.start.ID, r.start.Input)
	for r.schedule.Ending() == nil {
		if r.ctx.Err() != nil {
			r.schedule.Stop(endingFor(context.Cause(r.ctx)))
			break
		}
		for _, task := range r.schedule.Next() {
			r.spawn(func() { r.attempt(task) })
		}
		select {
		case work := <-r.inbox:
			work()
		case <-r.ctx.Done():
		}
	}
	return *r.schedule.Ending()
}

func endingFor(cause error) ports.RunEnding {
	ending := ports.RunEnding{Outcome: ports.RunCancelled}
	switch ports.AsError(cause).Code {
	case ports.CodeTimeout:
		ending.Reason, ending.Error = ports.ReasonDeadline, cause.Error()
	case ports.CodeMaxCost:
		ending.Reason, ending.Error = ports.ReasonMaxCost, cause.Error()
	case ports.CodeStorage:
		ending.Outcome, ending.Error = ports.RunStorageFailed, cause.Error()
	case ports.CodeTurnFailed:
		ending.Error = cause.Error()
	default:
	}
	return ending
}

func (r *run) finish(ending ports.RunEnding) {
	r.stop(nil)
	r.tasks.Wait()
	result := &r.result
	result.Run, result.RunEnding, result.Outputs = r.start.WorkflowRecord, ending, r.schedule.Outputs()
	result.Printed = r.loader.close()
	result.Cost, _ = r.recorder.Spent()
	result.Duration = r.service.Workspaces.Clock.Now().Sub(r.began)
	r.recorder.record(ports.WorkflowEvent{Ended: &ending})
	if err := r.recorder.close(); err != nil && ending.Outcome != ports.RunStorageFailed {
		r.warn(ports.Warnf("shutdown", "%v", err))
	}
	r.hooks.AfterWorkflow(context.WithoutCancel(r.ctx), r.start.ID, ending)
	r.hooks.CloseSession()
}

// attempt stores a result even as the run ends, so that a resumed run need not repeat it.
func (r *run) attempt(task workflow.Task) {
	ctx, cancel := context.WithCancelCause(r.ctx)
	defer cancel(nil)
	if limit, class := task.Timeout(); limit > 0 {
		late := &ports.NodeFailure{Class: class, Message: fmt.Sprintf("it had not finished after %s", limit)}
		defer r.service.Workspaces.Clock.AfterFunc(limit, func() { cancel(late) })()
	}
	var result ports.StepResult
	err := crash.Guard("The node", func() (err error) {
		result, err = r.perform(ctx, task)
		return err
	})
	switch {
	case err == nil:
		r.recorder.store(ports.JournalEntry{Key: task.StepKey, Result: result})
		r.post(func() { r.schedule.Done(task, result) })
	case r.ctx.Err() != nil:
	case ctx.Err() != nil:
		r.fail(task, context.Cause(ctx))
	default:
		r.fail(task, err)
	}
}

func (r *run) perform(ctx context.Context, task workflow.Task) (ports.StepResult, error) {
	combines := task.Sources != nil && !task.IsMerge()
	switch {
	case !combines && workflow.TooLong(task.Input.Text):
		return ports.StepResult{}, tooLong("input")
	case task.IsMerge():
		return ports.StepResult{Value: task.Input}, nil
	case task.IsAgent():
		answer, err := r.agents.work(ctx, task)
		if workflow.TooLong(answer) {
			err = tooLong("answer")
		}
		return ports.StepResult{Value: ports.NodeValue{Text: answer}}, err
	}
	call := ports.WorkerCall{
		StepKey: task.StepKey, Input: task.Input, Sources: task.Sources,
		Emit:  func(text string) { r.recorder.record(ports.WorkflowEvent{Activation: task.Activation, Emitted: text}) },
		Print: func(text string) { r.recorder.record(ports.WorkflowEvent{Activation: task.Activation, Printed: text}) },
	}
	if r.request.Attended {
		call.Ask = func(ctx context.Context, form ports.Form) ([]ports.Choice, error) {
			return r.questions.ask(ctx, task, form)
		}
	}
	return r.loader.worker.Call(ctx, call)
}

func tooLong(what string) error {
	return &ports.NodeFailure{
		Class:   ports.ValueTooLarge,
		Message: fmt.Sprintf("its %s is longer than %d characters", what, workflow.MaxTextChars),
	}
}

func (r *run) fail(task workflow.Task, err error) {
	failure, classified := errors.AsType[*ports.NodeFailure](err)
	if !classified {
		failure = &ports.NodeFailure{Class: ports.AgentLasting, Message: err.Error()}
	}
	if site := r.loader.sites[task.Node]; failure.File == "" {
		failure.File, failure.Line = site.File, site.Line
	}
	r.recorder.record(ports.WorkflowEvent{Activation: task.Activation, Failed: failure})
	r.post(func() {
		switch again := r.schedule.Fail(task, failure); {
		case failure.Class == ports.WorkerLost:
			r.schedule.Abandon(task, ports.RunWorkerLost)
		case again:
			r.spawn(func() { r.retryLater(task) })
		case !r.request.Attended:
			r.schedule.Abandon(task, ports.RunNodeFailed)
		}
	})
}

func (r *run) retryLater(task workflow.Task) {
	select {
	case <-r.service.Workspaces.Clock.After(task.Backoff()):
		r.post(func() { r.schedule.Retry(task.Activation, ports.NodeRetrying) })
	case <-r.ctx.Done():
	}
}
