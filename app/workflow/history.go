package workflow

import (
	"slices"
	"strings"

	"icode/domain/workflow"
	"icode/ports"
)

// history is what a run's journal says.
type history struct {
	start    ports.WorkflowStart // of its latest part
	graph    *workflow.Graph
	steps    map[ports.StepKey]ports.StepResult
	sessions map[string]string // by activation
	failures map[string]*ports.NodeFailure
	cost     float64
	ending   ports.RunEnding
	// notes are the events about single activations.
	notes []ports.WorkflowEvent
}

func (s *Service) readHistory(runID string) (h history, err error) {
	entries, err := s.Store.Read(runID)
	if err != nil {
		return h, err
	}
	h.steps, h.sessions = map[ports.StepKey]ports.StepResult{}, map[string]string{}
	for _, entry := range entries {
		h.cost += entry.Spent
		switch {
		case entry.Started != nil:
			h.start, h.ending = *entry.Started, ports.RunEnding{Outcome: ports.RunOrphaned}
			h.failures = map[string]*ports.NodeFailure{}
		case entry.Ended != nil:
			h.ending = *entry.Ended
		case entry.Key.Node != "":
			h.steps[entry.Key] = entry.Result
		case entry.Session != "":
			h.sessions[entry.Activation] = entry.Session
		case entry.Failed != nil && h.failures != nil:
			h.failures[entry.Activation] = entry.Failed
		case entry.Activation != "":
			h.notes = append(h.notes, entry.WorkflowEvent)
		}
	}
	if h.graph, err = workflow.NewGraph(h.start.Manifest); err != nil {
		return h, ports.Errorf(ports.CodeStorage, "The journal of run %s is damaged: %w.", ports.ShortID(runID), err)
	}
	return h, nil
}

// recall tells an observer what the run has cost, and where its agents have worked.
func (h history) recall(observe func(ports.WorkflowEvent)) {
	if h.cost > 0 {
		observe(ports.WorkflowEvent{Spent: h.cost})
	}
	for activation, session := range h.sessions {
		observe(ports.WorkflowEvent{Activation: activation, Session: session})
	}
}

// Replay implements ports.Workflows.
func (s *Service) Replay(runID string, observe func(ports.WorkflowEvent)) error {
	h, err := s.readHistory(runID)
	if err != nil {
		return err
	}
	observe(ports.WorkflowEvent{Started: &h.start})
	workflow.NewSchedule(h.graph, h.start.Input, h.steps, func(a ports.Activation) {
		if a.State == ports.NodeCancelled && h.failures[a.ID] != nil {
			a.State, a.Failure = ports.NodeFailed, h.failures[a.ID]
		}
		observe(ports.WorkflowEvent{Changed: &a})
	}).Stop(h.ending)
	h.recall(observe)
	for _, note := range h.notes {
		observe(note)
	}
	observe(ports.WorkflowEvent{Ended: &h.ending})
	return nil
}

// earlierRun finds the run that a request resumes, or the latest of the session that it names.
func (s *Service) earlierRun(request ports.WorkflowRequest) (ports.WorkflowRecord, error) {
	records, err := s.Store.List()
	if err != nil {
		return ports.WorkflowRecord{}, err
	}
	kind, selector, code := "run", request.Run, ports.CodeRunNotFound
	key := func(r ports.WorkflowRecord) string { return r.ID }
	if selector == "" {
		kind, selector, code = "workflow session", request.Session, ports.CodeSessionNotFound
		key = func(r ports.WorkflowRecord) string { return r.Session }
	}
	records = slices.DeleteFunc(records, func(r ports.WorkflowRecord) bool {
		if selector == "" {
			return r.Workflow != request.ID || r.Dir != request.Dir
		}
		return !strings.HasPrefix(digits(key(r)), digits(selector))
	})
	differs := func(r ports.WorkflowRecord) bool { return key(r) != key(records[0]) }
	switch {
	case len(records) == 0 && selector == "":
		err = ports.Errorf(ports.CodeRunNotFound, "%s has no run in this directory to resume.", request.ID)
	case len(records) == 0:
		err = ports.Errorf(code, "There is no %s %.60q. `icode workflow runs` lists them.", kind, selector)
	case selector != "" && slices.ContainsFunc(records, differs):
		err = ports.Errorf(ports.CodeSessionAmbiguous,
			"More than one %s starts with %q. Give more of the id.", kind, selector)
	case records[0].Workflow != request.ID:
		err = ports.Errorf(ports.CodeSpecChanged, "That %s belongs to the workflow %s.", kind, records[0].Workflow)
	default:
		return records[0], nil
	}
	return ports.WorkflowRecord{}, err
}

func digits(id string) string { return strings.ToLower(strings.ReplaceAll(id, "-", "")) }
