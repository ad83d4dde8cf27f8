package trajectory

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"icode/ports"
)

// event is one of the Chrome trace format, whose times are in microseconds.
type event struct {
	Phase    string `json:"ph"`
	Name     string `json:"name"`
	Category string `json:"cat,omitempty"`
	Process  int    `json:"pid"`
	Lane     int    `json:"tid,omitempty"`
	At       int64  `json:"ts"`
	Took     *int64 `json:"dur,omitempty"`
	Flow     int    `json:"id,omitempty"`
	Binding  string `json:"bp,omitempty"`
	Args     object `json:"args,omitempty"`
}

// tracer collects the events of a session.
type tracer struct {
	report
	events []event
	lanes  int
	// slices has the event of each step so far, by the step's id.
	slices map[string]event
}

func (r report) trace() ([]byte, error) {
	t := tracer{report: r, slices: map[string]event{}}
	t.add(event{Phase: "M", Name: "process_name", Args: object{"name": "icode " + ports.ShortID(r.Session.ID)}})
	for _, turn := range r.Turns {
		t.addTurn(turn)
	}
	t.addActiveWork()
	content, err := json.Marshal(object{"displayTimeUnit": "ms", "traceEvents": t.events})
	return append(content, '\n'), err
}

func (t *tracer) add(e event) event {
	e.Process = 1
	t.events = append(t.events, e)
	return e
}

func (t *tracer) micros(at time.Time) int64 { return time.Duration(t.since(at)).Microseconds() }

// addTurn puts each step in the first of the turn's lanes that is free, since slices in a lane must not cross.
func (t *tracer) addTurn(turn ports.TimedTurn) {
	var freeFrom []time.Time
	byStart := func(a, b ports.TimedStep) int { return a.Start.Compare(b.Start) }
	for _, step := range slices.SortedStableFunc(slices.Values(turn.Steps), byStart) {
		lane := slices.IndexFunc(freeFrom, func(free time.Time) bool { return !free.After(step.Start) })
		if lane < 0 {
			lane, freeFrom = len(freeFrom), append(freeFrom, time.Time{})
			t.addLane(turn.Number, lane)
		}
		freeFrom[lane] = step.End()
		t.addStep(step, t.lanes+lane+1)
	}
	t.lanes += len(freeFrom)
	t.addFlows(turn)
}

func (t *tracer) addLane(turn, index int) {
	name, lane := fmt.Sprintf("turn %d", turn), t.lanes+index+1
	if index > 0 {
		name += fmt.Sprintf(" +%d", index)
	}
	t.add(event{Phase: "M", Name: "thread_name", Lane: lane, Args: object{"name": name}})
	t.add(event{Phase: "M", Name: "thread_sort_index", Lane: lane, Args: object{"sort_index": lane}})
}

func (t *tracer) addStep(step ports.TimedStep, lane int) {
	op := t.operation(step)
	args := object{"operation_id": op.ID, "precision": op.Precision, "status": op.Status}
	if step.Usage != (ports.Usage{}) {
		args["usage"] = step.Usage
	}
	t.slices[step.ID] = t.add(event{
		Phase: "X", Name: op.Identity, Category: string(step.Kind), Lane: lane,
		At: t.micros(step.Start), Took: new(step.Took.Microseconds()), Args: args,
	})
	if step.Kind == ports.StepModel && step.Depth == 0 && step.Status == ports.CallOK {
		counts := object{"input": step.Usage.Input, "output": step.Usage.Output}
		t.add(event{Phase: "C", Name: "tokens", At: t.micros(step.End()), Args: counts})
	}
}

// addFlows draws an arrow from each call that started a sub-agent to that agent's first step.
func (t *tracer) addFlows(turn ports.TimedTurn) {
	for _, step := range turn.Steps {
		from, found := t.slices[step.Parent]
		if !found {
			continue
		}
		delete(t.slices, step.Parent)
		to, id := t.slices[step.ID], len(t.events)
		t.add(event{Phase: "s", Name: "causal", Category: "flow", Flow: id, Lane: from.Lane, At: from.At})
		t.add(event{Phase: "f", Name: "causal", Category: "flow", Flow: id, Lane: to.Lane, At: to.At, Binding: "e"})
	}
}

// addActiveWork counts the replies and calls that run at each moment.
func (t *tracer) addActiveWork() {
	changes := map[int64]int{}
	for _, turn := range t.Turns {
		for _, step := range turn.Steps {
			if step.Kind != ports.StepWait && step.Kind != ports.StepAgent {
				changes[t.micros(step.Start)]++
				changes[t.micros(step.End())]--
			}
		}
	}
	active := 0
	for _, at := range slices.Sorted(maps.Keys(changes)) {
		active += changes[at]
		t.add(event{Phase: "C", Name: "active work", At: at, Args: object{"count": active}})
	}
}
