package trajectory

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"icode/ports"
)

// shortestWait is the least that counts as a wait. Less goes to storing an item and preparing a call.
const shortestWait = 100 * time.Millisecond

// turn is a TimedTurn in the making. The store knows when each item ended and
// how long each call ran, so a reply is taken to begin at the item before it.
type turn struct {
	ports.TimedTurn
	// own has a group for each of the agent's steps: the step, then those of its sub-agent.
	own   [][]ports.TimedStep
	calls []call // with those of its sub-agents
	lost  int    // tokens of replies that failed
	// resting says that the latest item ended the work, so that what follows was asked for later.
	resting bool
}

// reader goes through the items of one agent.
type reader struct {
	session string
	// fingerprints are those of the latest reply's calls, by id.
	fingerprints map[string]string
	// pending has the turns of each sub-agent that no call has claimed yet.
	pending map[string][]turn
	// started has the step that last started each sub-agent.
	started map[string]string
}

func readTurns(tree ports.SessionTree) (turns []turn) {
	r := reader{session: tree.Session.ID, pending: map[string][]turn{}, started: map[string]string{}}
	for _, child := range tree.SubAgents {
		r.pending[child.Session.ID] = readTurns(child)
	}
	for _, item := range tree.Items {
		if len(turns) == 0 || turns[len(turns)-1].Number != item.Turn {
			turns = append(turns, openTurn(item))
		}
		r.read(&turns[len(turns)-1], item)
	}
	for i := range turns {
		turns[i].close()
	}
	return turns
}

func openTurn(first ports.Item) turn {
	start := first.At
	if result := first.Ended(); result != nil {
		start = start.Add(-duration(result))
	}
	return turn{TimedTurn: ports.TimedTurn{Number: first.Turn, FirstSeq: first.Seq, Start: start, End: start}}
}

func duration(result *ports.ToolResult) time.Duration {
	return time.Duration(max(0, result.DurationMS)) * time.Millisecond
}

func stepID(session string, seq int) string { return fmt.Sprintf("%s:%d", ports.ShortID(session), seq) }

func (r *reader) read(t *turn, item ports.Item) {
	gap := t.advance(item)
	step := ports.TimedStep{ID: stepID(r.session, item.Seq), Status: ports.CallOK, Usage: item.Usage()}
	switch {
	case item.User != nil:
		t.Prompt = cmp.Or(t.Prompt, item.User.Text)
	case item.Reply != nil:
		step.Kind, step.Name = ports.StepModel, item.Reply.Origin.ModelID
		if item.Reply.Stop == ports.StopInterrupted {
			step.Status = ports.CallInterrupted
		}
		t.add(step, gap)
		r.fingerprints = fingerprints(item.Reply)
	case item.Compaction != nil:
		step.Kind, step.Name = ports.StepCompaction, string(item.Compaction.Kind)
		t.add(step, gap)
	case item.Ended() != nil:
		r.readCall(t, item, step, gap)
	case item.SubAgent() != nil:
		r.adopt(t, item, false)
	case item.Failure() != nil, step.Usage != ports.Usage{}:
		step.Kind, step.Status = ports.StepModel, ports.CallFailed
		t.lost += step.Usage.Input + step.Usage.Output
		t.add(step, gap)
	}
}

// advance moves a turn's end to an item, and returns the time that this adds to it.
func (t *turn) advance(item ports.Item) time.Duration {
	gap := max(0, item.At.Sub(t.End)) // a clock may be set back
	t.End, t.LastSeq, t.Usage = t.End.Add(gap), item.Seq, t.Usage.Plus(item.Usage())
	switch {
	case item.IsCheck():
	case item.Ran != nil:
		gap = min(gap, duration(item.Ran))
	case t.resting && item.Result == nil:
		gap = 0
	}
	t.Elapsed += gap
	t.resting = rests(item)
	return gap
}

// rests reports whether the agent may stop after an item.
func rests(item ports.Item) bool {
	switch {
	case item.Reply != nil:
		return len(item.Reply.Calls()) == 0 && item.Reply.Stop != ports.StopPaused
	case item.Result != nil:
		return item.Result.Status == ports.CallInterrupted
	case item.IsCheck():
		return item.Ran.Status != ports.CallFailed
	}
	return item.Ran != nil || item.Failure() != nil
}

// add records a step that has just ended.
func (t *turn) add(step ports.TimedStep, took time.Duration) ports.TimedStep {
	step.Took = min(took, t.Elapsed)
	step.Start, step.Offset = t.End.Add(-step.Took), t.Elapsed-step.Took
	t.own = append(t.own, []ports.TimedStep{step})
	return step
}

func (r *reader) readCall(t *turn, item ports.Item, step ports.TimedStep, gap time.Duration) {
	result := item.Ended()
	step.Kind, step.Name, step.Title, step.Status = ports.StepCall, result.Tool, result.Title, result.Status
	if item.Result != nil {
		step.Fingerprint = r.fingerprints[result.ID]
	}
	// An interrupted call's result may be written much later, by the next process.
	if wait := gap - duration(result); wait >= shortestWait && result.Status != ports.CallInterrupted {
		t.own = append(t.own, []ports.TimedStep{{
			ID: step.ID + ":wait", Kind: ports.StepWait, Status: ports.CallOK,
			Start: t.End.Add(-gap), Offset: t.Elapsed - gap, Took: wait,
		}})
	}
	agent := item.SubAgent()
	if agent != nil {
		step.Kind, r.started[agent.ID] = ports.StepAgent, step.ID
	}
	step = t.add(step, duration(result))
	t.calls = append(t.calls, call{TimedStep: step, turn: t.Number, session: r.session, result: result})
	if agent != nil {
		r.adopt(t, item, agent.State == ports.AgentRunning)
	}
}

// adopt puts under the latest step the turns that a sub-agent had begun by an
// item about it. One that starts in the background has its next turn still to come.
func (r *reader) adopt(t *turn, item ports.Item, background bool) {
	id := item.SubAgent().ID
	for ; len(r.pending[id]) > 0; r.pending[id], background = r.pending[id][1:], false {
		child := r.pending[id][0]
		if child.Start.After(item.At) && !background {
			return
		}
		if len(t.own) == 0 {
			t.own = append(t.own, nil)
		}
		group := &t.own[len(t.own)-1]
		for _, step := range child.Steps {
			step.Depth, step.Parent = step.Depth+1, cmp.Or(step.Parent, r.started[id])
			step.Offset = max(0, t.Elapsed-t.End.Sub(step.Start))
			*group = append(*group, step)
		}
		for _, c := range child.calls {
			c.turn = t.Number
			t.calls = append(t.calls, c)
		}
		t.lost += child.lost
	}
}

// close puts the steps in order, and divides the elapsed time among them.
func (t *turn) close() {
	t.own = slices.DeleteFunc(t.own, func(group []ports.TimedStep) bool { return len(group) == 0 })
	slices.SortStableFunc(t.own, func(a, b []ports.TimedStep) int { return cmp.Compare(a[0].Offset, b[0].Offset) })
	t.Steps = slices.Concat(t.own...)
	var model, work, all cover
	for i, step := range t.Steps {
		hasChildren := i+1 < len(t.Steps) && t.Steps[i+1].Depth > step.Depth
		if step.Kind != ports.StepWait && !hasChildren {
			t.Work += step.Took
		}
		if step.Depth > 0 {
			continue
		}
		all.add(step)
		if step.Kind != ports.StepWait {
			work.add(step)
		}
		if step.Kind == ports.StepModel || step.Kind == ports.StepCompaction {
			model.add(step)
		}
	}
	t.Model, t.Tools, t.Wait, t.Idle = model.total, work.total-model.total, all.total-work.total, t.Elapsed-all.total
}

// cover is the time in which at least one step ran. It takes them in the order of their offsets.
type cover struct{ until, total time.Duration }

func (c *cover) add(step ports.TimedStep) {
	if end := step.Offset + step.Took; end > c.until {
		c.total += end - max(c.until, step.Offset)
		c.until = end
	}
}

// fingerprints ignores the spacing of arguments, and the order of their keys.
func fingerprints(reply *ports.Reply) map[string]string {
	all := map[string]string{}
	for _, c := range reply.Calls() {
		arguments := []byte(c.Arguments)
		var value any
		if json.Unmarshal(arguments, &value) == nil {
			arguments, _ = json.Marshal(value) // it was JSON a moment ago
		}
		all[c.ID] = Digest(c.Name + "\n" + string(arguments))
	}
	return all
}

// Digest is the first 12 hex digits of a text's SHA-256.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:6])
}

// Bar places a step on a line of cells that stands for its whole turn. It takes at least one.
func Bar(turn ports.TimedTurn, step ports.TimedStep, cells int) (before, length int) {
	cell := func(at time.Duration) int {
		return int(float64(cells)*float64(min(at, turn.Elapsed))/float64(max(1, turn.Elapsed)) + 0.5)
	}
	before = max(0, min(cell(step.Offset), cells-1))
	return before, max(1, cell(step.Offset+step.Took)-before)
}

// Brief writes a duration in a few characters, such as 40ms, 2.5s or 3m20s.
func Brief(d time.Duration) string {
	switch {
	case d < time.Second:
		return d.Round(time.Millisecond).String()
	case d < time.Minute:
		return d.Round(100 * time.Millisecond).String()
	}
	return d.Round(time.Second).String()
}
