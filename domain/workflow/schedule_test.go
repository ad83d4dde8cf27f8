package workflow_test

import (
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"icode/domain/workflow"
	"icode/ports"
)

type steps = map[ports.StepKey]ports.StepResult

// perform stands for Python and the agents. Its result depends on all that a step is given.
func perform(m ports.Manifest, key ports.StepKey, in ports.NodeValue, sources []ports.NodeOutput) ports.StepResult {
	hash := func(salt string) uint32 { return crc32.ChecksumIEEE(fmt.Append(nil, salt, key, in, sources)) >> 8 }
	switch key.Step {
	case ports.StepUntil:
		return ports.StepResult{Stop: hash("")%3 == 0}
	case ports.StepRoute:
		var passed []string
		for _, e := range m.Edges {
			if e.From == key.Node && e.Conditional && hash(e.To)%3 > 0 {
				passed = append(passed, e.To)
			}
		}
		return ports.StepResult{Passed: passed}
	default:
		return ports.StepResult{Value: ports.NodeValue{Text: fmt.Sprint(hash("")), Data: fmt.Append(nil, hash("data"))}}
	}
}

// reference runs one node after another, in the order in which the generator made them.
type reference struct {
	ports.Manifest
	done     steps
	failures []ports.RunEnding // a run may meet any of them first
}

func (r *reference) step(key ports.StepKey, in ports.NodeValue, sources []ports.NodeOutput) ports.StepResult {
	r.done[key] = perform(r.Manifest, key, in, sources)
	return r.done[key]
}

func (r *reference) scope(parent, first string, round int, input ports.NodeValue) map[string]ports.NodeOutput {
	values, passed, stuck := map[string]ports.NodeOutput{}, map[string][]string{}, map[string]bool{}
	for _, n := range r.Nodes {
		var sources []ports.NodeOutput
		var sections []string
		branches := false
		for _, e := range r.Edges {
			branches = branches || e.From == n.ID && e.Conditional
			stuck[n.ID] = stuck[n.ID] || e.To == n.ID && stuck[e.From]
			source, has := values[e.From]
			if e.To == n.ID && has && (!e.Conditional || slices.Contains(passed[e.From], n.ID)) {
				sources, sections = append(sources, source), append(sections, "## "+e.From+"\n"+source.Text)
			}
		}
		if n.Parent != parent || stuck[n.ID] || n.ID != first && len(sources) == 0 {
			continue
		}
		value := ports.NodeValue{Text: strings.Join(sections, "\n\n")}
		if n.ID == first {
			value = input
		} else if len(sources) == 1 {
			value = sources[0].NodeValue
		}
		if value, stuck[n.ID] = r.work(n, round, value, sources); stuck[n.ID] {
			continue
		}
		if branches {
			passed[n.ID] = r.step(ports.StepKey{Node: n.ID, Round: round, Step: ports.StepRoute}, value, nil).Passed
		}
		values[n.ID] = ports.NodeOutput{Node: n.ID, Activation: fmt.Sprint(n.ID, "@iter#", round), NodeValue: value}
	}
	return values
}

func (r *reference) work(
	n ports.GraphNode, round int, value ports.NodeValue, sources []ports.NodeOutput,
) (output ports.NodeValue, failed bool) {
	if n.Kind != ports.JoinNode {
		sources = nil
	}
	if n.Kind != ports.LoopNode {
		return r.step(ports.StepKey{Node: n.ID, Round: round, Step: ports.StepWork}, value, sources).Value, false
	}
	for round := 1; round <= n.Loop.MaxIterations; round++ {
		exit, reached := r.scope(n.ID, n.Loop.Entry, round, value)[n.Loop.Exit]
		if !reached {
			r.failures = append(r.failures, ports.RunEnding{Outcome: ports.RunNodeFailed, Node: n.ID})
			return value, true
		}
		value = exit.NodeValue
		if r.step(ports.StepKey{Node: n.ID, Round: round, Step: ports.StepUntil}, value, nil).Stop {
			return value, false
		}
	}
	if n.Loop.OnExhausted == "fail" {
		r.failures = append(r.failures, ports.RunEnding{Outcome: ports.RunLoopExhausted, Node: n.ID})
	}
	return value, n.Loop.OnExhausted == "fail"
}

// grow adds the nodes of one scope, each with edges from some before it.
func grow(random *rand.Rand, m *ports.Manifest, parent string, size int) (ids []string) {
	for i := range size {
		n := function(fmt.Sprint(parent, "n", i))
		n.Parent, n.Retry.MaxAttempts = parent, 1+random.IntN(3)
		switch kind := random.IntN(8); {
		case kind < 4:
			n.Kind, n.Function, n.Agent = ports.AgentNode, nil, &ports.NodeAgent{}
		case kind == 4 && i > 0:
			n.Kind = ports.JoinNode
		case kind == 5 && parent == "":
			body := grow(random, m, n.ID, 1+random.IntN(4))
			n.Kind, n.Loop = ports.LoopNode, &ports.NodeLoop{
				Entry: body[0], Exit: body[random.IntN(len(body))], MaxIterations: 1 + random.IntN(4),
				OnExhausted: []string{"continue", "continue", "fail"}[random.IntN(3)],
			}
		}
		reach := min(i, 1+random.IntN(1+i)) // often few, which makes the graph wide
		for _, from := range random.Perm(reach)[:min(reach, 1+random.IntN(3))] {
			m.Edges = append(m.Edges, ports.GraphEdge{From: ids[from], To: n.ID, Conditional: random.IntN(4) == 0})
		}
		m.Nodes, ids = append(m.Nodes, n), append(ids, n.ID)
	}
	return ids
}

// driver runs a schedule in a random order, with failures and kills.
type driver struct {
	*testing.T
	random   *rand.Rand
	manifest ports.Manifest
	journal  steps
	// fullLanes counts, over all graphs, the moments at which no more agents could start.
	fullLanes *int
}

// run returns nil if it was killed.
func (d driver) run(graph *workflow.Graph) *workflow.Schedule {
	states := map[string]ports.NodeState{}
	s := workflow.NewSchedule(graph, "input", maps.Clone(d.journal), func(a ports.Activation) {
		if was := states[a.ID]; was == ports.NodeCompleted || was == ports.NodeSkipped {
			d.Fatalf("%s went from %s to %s", a.ID, was, a.State)
		}
		states[a.ID] = a.State
	})
	var active, failed []workflow.Task
	for s.Ending() == nil {
		active = append(active, s.Next()...)
		d.checkAgents(active)
		i, chance := d.random.IntN(max(1, len(active))), d.random.IntN(20)
		switch {
		case len(failed) > 0 && (len(active) == 0 || chance > 15):
			s.Retry(failed[0].Activation, states[failed[0].Activation])
			failed = failed[1:]
			continue
		case len(active) == 0:
			d.Fatal("the run has nothing to do, and has not ended")
		case chance == 0:
			return nil
		case chance < 3:
			s.Fail(active[i], &ports.NodeFailure{Class: ports.PythonException})
			failed = append(failed, active[i])
		default:
			task := active[i]
			if _, repeated := d.journal[task.StepKey]; repeated {
				d.Fatalf("%v was done twice", task.StepKey)
			}
			d.journal[task.StepKey] = perform(d.manifest, task.StepKey, task.Input, task.Sources)
			s.Done(task, d.journal[task.StepKey])
		}
		active = slices.Delete(active, i, i+1)
	}
	for id, state := range states {
		if !strings.Contains("completed skipped failed cancelled", string(state)) {
			d.Fatalf("%s is %s after the end", id, state)
		}
	}
	return s
}

func (d driver) checkAgents(active []workflow.Task) {
	agents := len(slices.DeleteFunc(slices.Clone(active), func(task workflow.Task) bool { return !task.IsAgent() }))
	if agents > 4 {
		d.Fatalf("%d agents run at once", agents)
	}
	*d.fullLanes += agents / 4
}

func (d driver) compare(s *workflow.Schedule) {
	want := reference{Manifest: d.manifest, done: steps{}}
	values := want.scope("", d.manifest.Start, 1, ports.NodeValue{Text: "input"})
	for key, result := range d.journal {
		if expected, due := want.done[key]; !due || !reflect.DeepEqual(result, expected) {
			d.Fatalf("%v gave %v, want %v", key, result, expected)
		}
	}
	ending := ports.RunEnding{Outcome: s.Ending().Outcome, Node: s.Ending().Node}
	if len(want.failures) > 0 {
		if !slices.Contains(want.failures, ending) {
			d.Fatalf("it ended with %v, want one of %v", ending, want.failures)
		}
		return
	}
	var outputs []ports.NodeOutput
	for _, id := range d.manifest.Outputs {
		if value, has := values[id]; has {
			outputs = append(outputs, value)
		}
	}
	if ending.Outcome != ports.RunCompleted || len(d.journal) != len(want.done) ||
		!reflect.DeepEqual(s.Outputs(), outputs) {
		d.Fatalf("%v after %d steps with %v, want %d steps and %v",
			ending, len(d.journal), s.Outputs(), len(want.done), outputs)
	}
}

func TestRandomGraphsWithKillsAndResumesAgreeWithTheReference(t *testing.T) {
	var kills, fullLanes int
	outcomes := map[ports.RunOutcome]int{}
	for seed := range uint64(1500) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			m := ports.Manifest{Version: 1}
			ids := grow(random, &m, "", 1+random.IntN(20))
			m.Start = ids[0]
			random.Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
			m.Outputs = ids[:1+random.IntN(len(ids))]
			d := driver{T: t, random: random, manifest: m, journal: steps{}, fullLanes: &fullLanes}
			graph := mustGraph(t, m)
			s := d.run(graph)
			for ; s == nil; s = d.run(graph) {
				kills++
			}
			d.compare(s)
			outcomes[s.Ending().Outcome]++
		})
	}
	t.Logf("%d kills, %d moments with four agents, outcomes %v", kills, fullLanes, outcomes)
	if kills < 500 || fullLanes < 100 || len(outcomes) < 3 {
		t.Error("the graphs are too tame to prove much")
	}
}

func TestOnlyPassingFailuresAreRetriedAndOnlySoOften(t *testing.T) {
	for class, want := range map[ports.FailureClass]int{
		ports.PythonException: 3, ports.PythonTimeout: 3, ports.AgentTransient: 3, ports.AgentTimeout: 3,
		ports.AgentLasting: 1, ports.EvaluationError: 1, ports.AskUnavailable: 1, ports.ValueTooLarge: 1,
	} {
		m := chain("a", "b")
		m.Nodes[0].Retry.MaxAttempts = 3
		var last ports.Activation
		s := workflow.NewSchedule(mustGraph(t, m), "", nil, func(a ports.Activation) { last = a })
		exhaust := func() (task workflow.Task) {
			for task = s.Next()[0]; s.Fail(task, &ports.NodeFailure{Class: class, Message: "no"}); task = s.Next()[0] {
				s.Retry(task.Activation, ports.NodeRetrying)
			}
			return task
		}
		s.Retry(exhaust().Activation, ports.NodeAwaitingRetry)
		task := exhaust()
		if last.State != ports.NodeAwaitingRetry || last.Attempt != 2*want {
			t.Errorf("%s: %s at attempt %d, want %d attempts twice", class, last.State, last.Attempt, want)
		}
		s.Abandon(task, ports.RunNodeFailed)
		if *s.Ending() != (ports.RunEnding{Outcome: ports.RunNodeFailed, Node: "a", Error: "no"}) {
			t.Errorf("%s: ended with %v", class, s.Ending())
		}
	}
}
