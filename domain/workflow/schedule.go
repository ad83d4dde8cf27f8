package workflow

import (
	"fmt"
	"slices"

	"icode/ports"
)

// Schedule decides what a run does next. Its driver starts the tasks of Next, and reports
// each with Done or Fail, until there is an Ending.
type Schedule struct {
	graph *Graph
	// earlier holds the steps that were done before the run was resumed.
	earlier map[ports.StepKey]ports.StepResult
	changed func(ports.Activation)

	top     *scope
	queues  [laneCount][]Task
	running [laneCount]int
	// restored are the tasks that earlier has a result for. A queue keeps the stack flat in a long loop.
	restored []Task
	parked   map[string]Task // by activation
	ending   *ports.RunEnding
}

// scope is the top level, or one round of a loop.
type scope struct {
	loop        *activation // nil at the top level
	round       int
	activations map[*node]*activation
	open        int // its nodes that are neither completed nor skipped
}

type activation struct {
	ports.Activation
	node  *node
	scope *scope
	// delivered has a place for each edge into the node, and decided counts those that have passed or closed.
	delivered []*ports.NodeOutput
	decided   int
	failures  int    // since it began, or was last retried by hand
	inner     *scope // of a loop, the latest round
}

// NewSchedule begins a run. Changed is told each new state of an activation.
func NewSchedule(
	graph *Graph, input string, earlier map[ports.StepKey]ports.StepResult, changed func(ports.Activation),
) *Schedule {
	s := &Schedule{graph: graph, earlier: earlier, changed: changed, parked: map[string]Task{}}
	s.top = &scope{round: 1, activations: map[*node]*activation{}}
	for _, n := range graph.order {
		if n.loop == nil {
			s.top.open++
		}
	}
	s.activate(s.top.find(graph.start), ports.NodeValue{Text: input}, nil)
	s.restore()
	return s
}

func (c *scope) find(n *node) *activation {
	if c.activations[n] == nil {
		c.activations[n] = &activation{
			Activation: ports.Activation{ID: ActivationID(n.ID, c.round), Node: n.ID, Round: c.round, Restored: true},
			node:       n, scope: c, delivered: make([]*ports.NodeOutput, len(n.in)),
		}
	}
	return c.activations[n]
}

// Next takes the tasks that may start now.
func (s *Schedule) Next() (tasks []Task) {
	for l := range laneCount {
		for s.ending == nil && len(s.queues[l]) > 0 && s.running[l] < l.width() {
			task := s.queues[l][0]
			s.queues[l] = s.queues[l][1:]
			s.running[l]++
			a := task.of
			if a.State != ports.NodeRunning {
				a.Attempt, a.Failure = a.Attempt+1, nil
				s.set(a, ports.NodeRunning)
			}
			tasks = append(tasks, task)
		}
	}
	return tasks
}

// Done reports a task's result.
func (s *Schedule) Done(task Task, result ports.StepResult) {
	s.running[task.lane()]--
	if s.ending == nil {
		s.apply(task, result)
		s.restore()
	}
}

// Fail reports a task's failure. If again is true, the driver is to call Retry after the task's Backoff.
// Otherwise the activation waits for a person to ask for that, or for Abandon.
func (s *Schedule) Fail(task Task, failure *ports.NodeFailure) (again bool) {
	s.running[task.lane()]--
	if s.ending != nil {
		return false
	}
	a := task.of
	a.Failure, a.failures, s.parked[a.ID] = failure, a.failures+1, task
	if passing(failure.Class) && a.failures < a.node.Retry.MaxAttempts {
		s.set(a, ports.NodeRetrying)
		return true
	}
	a.failures = 0
	s.set(a, ports.NodeAwaitingRetry)
	return false
}

// Retry queues an activation's failed step again, if it has one and is in the given state.
func (s *Schedule) Retry(activation string, state ports.NodeState) {
	task, parked := s.parked[activation]
	if parked && s.ending == nil && task.of.State == state {
		delete(s.parked, activation)
		s.set(task.of, ports.NodePending)
		s.queue(task)
	}
}

// Abandon ends the run with the failure of a task that Fail was told of.
func (s *Schedule) Abandon(task Task, outcome ports.RunOutcome) {
	if s.ending == nil {
		s.failRun(task.of, outcome)
	}
}

// Stop ends the run, unless it has ended, and cancels what has begun.
func (s *Schedule) Stop(ending ports.RunEnding) {
	if s.ending != nil {
		return
	}
	s.ending = &ending
	for _, n := range s.graph.order {
		c := s.top
		if n.loop != nil {
			c = s.top.find(n.loop).inner
		}
		if c == nil {
			continue
		}
		switch a := c.find(n); a.State {
		case ports.NodePending, ports.NodeRunning, ports.NodeRetrying:
			s.set(a, ports.NodeCancelled)
		case ports.NodeAwaitingRetry:
			s.set(a, ports.NodeFailed)
		default:
		}
	}
}

// Ending is nil while the run goes on.
func (s *Schedule) Ending() *ports.RunEnding { return s.ending }

// Outputs lists the values of the output nodes that have completed.
func (s *Schedule) Outputs() (outputs []ports.NodeOutput) {
	for _, n := range s.graph.outputs {
		if a := s.top.find(n); a.State == ports.NodeCompleted {
			outputs = append(outputs, *a.output())
		}
	}
	return outputs
}

func (a *activation) output() *ports.NodeOutput {
	return &ports.NodeOutput{Node: a.Node, Activation: a.ID, NodeValue: *a.Output}
}

func (s *Schedule) set(a *activation, state ports.NodeState) {
	a.State = state
	s.changed(a.Activation)
}

func (s *Schedule) failRun(a *activation, outcome ports.RunOutcome) {
	s.set(a, ports.NodeFailed)
	s.Stop(ports.RunEnding{Outcome: outcome, Node: a.Node, Error: a.Failure.Message})
}

func (a *activation) task(step ports.NodeStep, round int, input ports.NodeValue) Task {
	return Task{
		StepKey:    ports.StepKey{Node: a.Node, Round: round, Step: step},
		Activation: a.ID, Spec: a.node.GraphNode, Input: input, of: a,
	}
}

func (s *Schedule) queue(task Task) {
	if _, done := s.earlier[task.StepKey]; done {
		s.restored = append(s.restored, task)
		return
	}
	a := task.of
	a.Restored = false
	if a.State == "" {
		s.set(a, ports.NodePending)
	}
	s.queues[task.lane()] = append(s.queues[task.lane()], task)
}

func (s *Schedule) restore() {
	for len(s.restored) > 0 && s.ending == nil {
		task := s.restored[0]
		s.restored = s.restored[1:]
		s.apply(task, s.earlier[task.StepKey])
	}
}

// activate begins a node that has its input.
func (s *Schedule) activate(a *activation, input ports.NodeValue, sources []ports.NodeOutput) {
	a.Input = &input
	if a.node.Kind == ports.LoopNode {
		a.Attempt, a.Restored = 1, false
		s.set(a, ports.NodeRunning)
		s.beginRound(a, 1, input)
		return
	}
	task := a.task(ports.StepWork, a.Round, input)
	if a.node.Kind == ports.JoinNode {
		task.Sources = sources
	}
	s.queue(task)
}

func (s *Schedule) beginRound(loop *activation, round int, input ports.NodeValue) {
	loop.inner = &scope{loop: loop, round: round, activations: map[*node]*activation{}, open: len(loop.node.body)}
	s.activate(loop.inner.find(loop.node.entry), input, nil)
}

func (s *Schedule) apply(task Task, result ports.StepResult) {
	a := task.of
	switch task.Step {
	case ports.StepWork:
		s.route(a, result.Value)
	case ports.StepRoute:
		s.complete(a, result.Passed)
	case ports.StepUntil:
		last := task.Round >= a.node.Loop.MaxIterations
		switch {
		case result.Stop || last && !a.node.failsAtLimit():
			s.route(a, task.Input)
		case last:
			a.Failure = &ports.NodeFailure{
				Message: fmt.Sprintf("its condition is still false after round %d, the last", task.Round),
			}
			s.failRun(a, ports.RunLoopExhausted)
		default:
			s.beginRound(a, task.Round+1, task.Input)
		}
	}
}

// route takes a node's value. The conditions are a step of their own, so that one
// that fails does not cost the work before it.
func (s *Schedule) route(a *activation, value ports.NodeValue) {
	a.Output = &value
	if a.node.branches() {
		s.queue(a.task(ports.StepRoute, a.Round, value))
	} else {
		s.complete(a, nil)
	}
}

func (s *Schedule) complete(a *activation, passed []string) {
	s.set(a, ports.NodeCompleted)
	output := a.output()
	passed = slices.Sorted(slices.Values(passed))
	for _, e := range a.node.out {
		if _, takes := slices.BinarySearch(passed, e.to.ID); takes || !e.conditional {
			s.decide(a.scope, e, output)
		} else {
			s.decide(a.scope, e, nil)
		}
	}
	s.settle(a.scope)
}

// decide passes a value along an edge, or with none closes it.
func (s *Schedule) decide(c *scope, e *edge, value *ports.NodeOutput) {
	a := c.find(e.to)
	a.delivered[e.slot], a.decided = value, a.decided+1
	if a.decided < len(a.delivered) {
		return
	}
	var sources []ports.NodeOutput
	for _, source := range a.delivered {
		if source != nil {
			sources = append(sources, *source)
		}
	}
	if len(sources) > 0 {
		s.activate(a, merge(sources), sources)
	} else {
		s.skip(a)
	}
}

func (s *Schedule) skip(a *activation) {
	s.set(a, ports.NodeSkipped)
	for _, inner := range a.node.body {
		s.changed(ports.Activation{ID: ActivationID(inner.ID, 1), Node: inner.ID, Round: 1, State: ports.NodeSkipped})
	}
	for _, e := range a.node.out {
		s.decide(a.scope, e, nil)
	}
	s.settle(a.scope)
}

// settle counts a node as over. The last of a scope ends the round, or the run.
func (s *Schedule) settle(c *scope) {
	c.open--
	if c.open > 0 {
		return
	}
	if c.loop == nil {
		s.ending = &ports.RunEnding{Outcome: ports.RunCompleted}
		return
	}
	exit := c.find(c.loop.node.exit)
	if exit.State == ports.NodeCompleted {
		s.queue(c.loop.task(ports.StepUntil, c.round, *exit.Output))
		return
	}
	c.loop.Failure = &ports.NodeFailure{
		Class:   ports.LoopNoValue,
		Message: fmt.Sprintf("its exit %q was skipped in round %d, so the loop has no value", exit.Node, c.round),
	}
	s.failRun(c.loop, ports.RunNodeFailed)
}
