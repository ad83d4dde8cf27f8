package workflow

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/google/uuid"

	"icode/app/hooks"
	hookrules "icode/domain/hooks"
	"icode/domain/workflow"
	"icode/ports"
)

// Start implements ports.Workflows.
func (s *Service) Start(
	ctx context.Context, request ports.WorkflowRequest, observe func(ports.WorkflowEvent),
) (ports.WorkflowRun, error) {
	r := newRun(ctx, s, request, observe)
	err := inTurn(r.identify, r.prepare, r.loadHooks, r.open)
	if err == nil {
		go r.drive()
		return r, nil
	}
	r.stop(err)
	r.loader.close()
	if r.recorder.journal != nil {
		_ = r.recorder.journal.Close() // the first failure is the one to tell
		if !request.Resume {
			_ = s.Store.Delete(r.start.ID) // without its first line, no list would show it
		}
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if fault, ok := errors.AsType[*ports.WorkflowFault](err); ok {
		code := ports.CodeLoadFailed
		if fault.Node != "" && r.loader.graph != nil || fault.Code == "environment_invalid" {
			code = ports.Code(fault.Code)
		}
		if fault.Code == "sdk_validation_error" { // the message has the declaration's line, and the trace build()'s
			fault.Trace = ""
		}
		return nil, &ports.Error{
			Code: code, Message: explain(r.loader.locate(fault)), Detail: strings.TrimSpace(fault.Trace),
		}
	}
	return nil, err
}

// identify settles which run this is, and claims one that is resumed.
func (r *run) identify() error {
	request := r.request
	r.start = ports.WorkflowStart{
		WorkflowRecord: ports.WorkflowRecord{
			ID: digits(uuid.NewString()), Session: uuid.NewString(), Workflow: request.ID, Dir: request.Dir,
			Started: r.began.UTC(),
		},
		Input: strings.ToValidUTF8(request.Input, "\uFFFD"),
	}
	if !request.Resume && request.Session == "" {
		return nil
	}
	earlier, err := r.service.earlierRun(request)
	if err != nil || !request.Resume {
		r.start.Session, r.start.Dir = earlier.Session, earlier.Dir
		return err
	}
	if earlier.Status == ports.RunCompleted {
		return ports.Errorf(ports.CodeInvalidInput,
			"Run %s has completed, so there is nothing to resume.", ports.ShortID(earlier.ID))
	}
	if r.recorder.journal, err = r.service.Store.Claim(earlier.ID); err != nil {
		return err
	}
	r.past, err = r.service.readHistory(earlier.ID)
	r.start = r.past.start
	return err
}

// prepare loads the workflow, and checks all that can be known before a node runs.
func (r *run) prepare() error {
	l, start := r.loader, &r.start
	start.Model, start.MaxCost = cmp.Or(r.request.Model, start.Model), cmp.Or(r.request.MaxCost, start.MaxCost)
	source, warnings, err := r.service.shelf().get(r.ctx, start.Dir, start.Workflow)
	if err != nil {
		return err
	}
	r.warn(warnings...)
	l.dir, l.source = start.Dir, source
	r.config = r.service.Workspaces.Config(start.Dir, "")
	if err := inTurn(r.config.CheckGuards, func() error { return l.loadTrusted(r.ctx, r.request) }); err != nil {
		return err
	}
	if r.request.Resume && r.past.graph.Shape() != l.graph.Shape() {
		return ports.Errorf(ports.CodeSpecChanged,
			"The nodes or edges of %s have changed since run %s. Put them back, or start a new run.",
			source.Path, ports.ShortID(start.ID))
	}
	if faults := l.bind(r.config, start.Model); len(faults) > 0 {
		return faults[0]
	}
	for node, agent := range l.agents {
		if agent.External && start.MaxCost > 0 {
			return ports.Errorf(ports.CodeInvalidInput,
				"The node %q runs another program's agent, which reports no cost. Drop the cost limit.", node)
		}
	}
	start.Title, start.Manifest = l.manifest.Title, l.manifest
	return nil
}

func (r *run) loadHooks() error {
	w := r.service.Workspaces
	scope := hookrules.Scope{
		SessionID: r.start.Session, Workflow: r.start.Workflow, Dir: r.start.Dir, Home: w.Machine.Home,
	}
	runner, warnings, err := hooks.New(w.Hooks(), hooks.Spec{
		Scope: scope, Sources: hooks.Sources(w.Files, r.config, scope),
		Emit: func(event ports.Event) { r.recorder.show(ports.WorkflowEvent{Event: event}) },
	})
	r.hooks = runner
	r.warn(warnings...)
	return err
}

// open writes the run's first entry.
func (r *run) open() (err error) {
	if r.recorder.journal == nil {
		if r.recorder.journal, err = r.service.Store.Claim(r.start.ID); err != nil {
			return err
		}
	}
	started := ports.WorkflowEvent{Started: &r.start}
	if err := r.recorder.journal.Append(ports.JournalEntry{WorkflowEvent: started}); err != nil {
		return err
	}
	r.recorder.cost, r.recorder.limit = r.past.cost, r.start.MaxCost
	r.recorder.show(started)
	r.past.recall(r.recorder.show)
	for _, warning := range r.start.Manifest.Warnings {
		r.warn(ports.Warnf(warning.Code, "%s", warning.Message))
	}
	r.schedule = workflow.NewSchedule(r.loader.graph, r.start.Input, r.past.steps, func(a ports.Activation) {
		r.recorder.show(ports.WorkflowEvent{Changed: &a})
	})
	return nil
}

func (r *run) warn(warnings ...ports.Warning) {
	for _, warning := range warnings {
		r.recorder.show(ports.WorkflowEvent{Event: warning})
	}
}
