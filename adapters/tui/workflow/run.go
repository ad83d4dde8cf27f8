package workflow

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"icode/adapters/tui/question"
	"icode/adapters/tui/transcript"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/domain/clip"
	"icode/domain/workflow"
	"icode/ports"
)

// run is what the chat knows of a run, folded from its events.
type run struct {
	manager *Manager
	env     ui.Env
	origin  Origin

	start       ports.WorkflowStart
	nodes       []*node // as the work flows
	byID        map[string]*node
	activations map[string]*activation
	log         clip.Last
	cost        float64
	ending      *ports.RunEnding
	// revision counts the changes to what a text on the screen may show.
	revision int

	// These are set for a run of this process.
	cancel    func()
	handle    ports.WorkflowRun
	questions *question.Queue
	mode      ports.ApprovalMode
	modeSync  modeSync

	screen *screen // nil until it is first shown
}

type node struct {
	ports.GraphNode
	sources []string
	rounds  []*activation
}

type activation struct {
	ports.Activation
	began, ended time.Time
	log          clip.Last
	session      string
	transcript   *transcript.View // nil until there is one to show
}

// logBytes is how much of the latest progress is kept.
const logBytes = 64 << 10

func newRun(m *Manager, origin Origin, id string) *run {
	r := &run{
		manager: m, env: m.env, origin: origin, log: clip.Last{Limit: logBytes},
		byID: map[string]*node{}, activations: map[string]*activation{},
	}
	r.start.Workflow = id
	r.questions = question.NewQueue(m.env, question.Deps{
		Answer: r.answer, Interrupt: r.offerToCancel, Settings: origin.Settings, Workflow: true,
	})
	return r
}

func (r *run) title() string { return cmp.Or(r.start.Title, r.start.Workflow) }

func (r *run) isShown() bool { return r.screen != nil && r.screen.dialog.IsOpen() }

func (r *run) show() {
	if r.screen == nil {
		r.screen = newScreen(r)
	}
	if !r.isShown() {
		r.screen.dialog.Open(r.env)
	}
	r.questions.BringBack()
	r.screen.refresh()
}

func (r *run) hide() { r.screen.dialog.Close() }

func (r *run) apply(event ports.WorkflowEvent) (paint bool) {
	r.cost += event.Spent
	switch {
	case event.Started != nil:
		r.begin(*event.Started)
	case event.Changed != nil:
		return r.change(*event.Changed)
	case event.Ended != nil:
		r.ending = event.Ended
		r.revision++
	case event.Event != nil:
		return r.relay(event.Activation, event.Event)
	case event.Activation != "":
		r.note(r.activation(event.Activation), event)
	}
	return r.isShown()
}

func (r *run) begin(start ports.WorkflowStart) {
	r.start = start
	graph, err := workflow.NewGraph(start.Manifest)
	if err != nil { // a run begins only with a sound one
		return
	}
	for _, spec := range graph.InOrder() {
		r.byID[spec.ID] = &node{GraphNode: spec}
		r.nodes = append(r.nodes, r.byID[spec.ID])
	}
	for _, edge := range start.Manifest.Edges {
		r.byID[edge.To].sources = append(r.byID[edge.To].sources, edge.From)
	}
	r.revision++
}

// activation may be asked for before its first state, as when a resumed run recalls its sessions.
func (r *run) activation(id string) *activation {
	if r.activations[id] == nil {
		r.activations[id] = &activation{log: clip.Last{Limit: logBytes}}
	}
	return r.activations[id]
}

func (r *run) change(now ports.Activation) (paint bool) {
	a, n := r.activation(now.ID), r.byID[now.Node]
	if a.ID == "" {
		n.rounds = append(n.rounds, a)
	}
	if now.State == ports.NodeRunning && r.cancel != nil {
		a.began, a.ended = r.env.Now(), time.Time{}
	} else if a.State == ports.NodeRunning {
		a.ended = r.env.Now()
	}
	a.Activation = now
	r.revision++
	if now.State != ports.NodeAwaitingRetry {
		return r.isShown()
	}
	r.screen.suggest(n)
	r.origin.Notify(ports.TurnEnded{Outcome: ports.TurnFailed}, r.title())
	if !r.isShown() {
		r.origin.Note(ui.Caution,
			r.env.T("The node %s of %s has failed. Retry it with /workflow.", now.Node, r.title()))
	}
	return true
}

func (r *run) note(a *activation, event ports.WorkflowEvent) {
	switch {
	case event.Session != "":
		a.session = event.Session
	case event.Opened != nil:
		r.transcriptOf(a).Load(*event.Opened)
	case event.Emitted != "":
		_, _ = a.log.Write([]byte(event.Emitted + "\n"))
		_, _ = r.log.Write([]byte(a.Node + ": " + event.Emitted + "\n"))
	case event.Printed != "":
		_, _ = a.log.Write([]byte(event.Printed))
	case event.Failed != nil:
		_, _ = r.log.Write([]byte(a.Node + ": " + event.Failed.Message + "\n"))
	}
	r.revision++
}

func (r *run) transcriptOf(a *activation) *transcript.View {
	if a.transcript == nil {
		a.transcript = transcript.New(r.env, transcript.Actions{})
	}
	return a.transcript
}

// relay takes a question, a warning, or an event of an agent's session.
func (r *run) relay(id string, event ports.Event) (paint bool) {
	switch event.(type) {
	case ports.QuestionOpened, ports.QuestionClosed:
		r.questions.Apply(event)
		if r.activation(id).session == "" { // the dashboard announces those of a session
			r.origin.Notify(event, r.title())
		}
		return true
	default:
	}
	if warning, warns := event.(ports.Warning); warns && id == "" {
		r.origin.Note(ui.Caution, warning.Message)
		return true
	}
	if id != "" {
		r.transcriptOf(r.activation(id)).Apply(event)
	}
	return r.isShown()
}

func (r *run) attach(handle ports.WorkflowRun) {
	r.handle = handle
	r.followMode()
}

func (r *run) finish(result ports.WorkflowResult) {
	r.questions.Clear()
	_, _ = r.log.Write([]byte(result.Printed.Load + result.Printed.Native))
	r.revision++
	tone, end := ui.Bad, ports.TurnEnded{Outcome: ports.TurnFailed}
	switch result.Outcome {
	case ports.RunCompleted:
		tone, end.Outcome = ui.Good, ports.TurnOK
	case ports.RunCancelled:
		tone, end.Outcome = ui.Info, ports.TurnInterrupted
	default:
	}
	_, outcome := describeOutcome(r.env, result.Outcome)
	r.origin.Note(tone, r.env.T("The workflow %s has ended: %s. /workflow lists its run.", r.title(), outcome))
	r.origin.Notify(end, r.title())
}

// outputs lists the activations that are results of the run.
func (r *run) outputs() (outputs []*activation) {
	for _, id := range r.start.Manifest.Outputs {
		if rounds := r.byID[id].rounds; len(rounds) > 0 && rounds[0].State == ports.NodeCompleted {
			outputs = append(outputs, rounds[0])
		}
	}
	return outputs
}

// needsUser reports whether a question is open, or a node waits to be retried.
func (r *run) needsUser() bool {
	return r.questions.Asking() || slices.ContainsFunc(r.nodes, func(n *node) bool {
		return len(n.rounds) > 0 && n.rounds[len(n.rounds)-1].State == ports.NodeAwaitingRetry
	})
}

func (r *run) isLive() bool { return r.cancel != nil && r.ending == nil }

// canResume waits until the run has let go of its journal.
func (r *run) canResume() bool {
	return r.ending != nil && r.ending.Outcome != ports.RunCompleted && r.ending.Outcome != ports.RunActive &&
		!slices.Contains(r.manager.live, r)
}

func (r *run) resume() {
	r.hide()
	origin := r.origin
	origin.Dir = r.start.Dir
	launch{r.manager, origin, ports.WorkflowRequest{ID: r.start.Workflow, Resume: true, Run: r.start.ID}}.begin()
}

// do calls the run off the UI's goroutine.
func (r *run) do(call func(context.Context, ports.WorkflowRun) error) {
	if handle := r.handle; handle != nil {
		r.env.Go(func(ctx context.Context) func() {
			err := call(ctx, handle)
			return func() { r.env.Complain(err) }
		})
	}
}

func (r *run) answer(answer ports.Answer) {
	r.do(func(ctx context.Context, handle ports.WorkflowRun) error { return handle.Answer(ctx, answer) })
}

func (r *run) retry(id string) {
	r.do(func(_ context.Context, handle ports.WorkflowRun) error {
		handle.Retry(id)
		return nil
	})
}

// modeSync sees that the latest of several quick changes is the one that stays.
type modeSync struct {
	sync.Mutex
	wanted atomic.Value
}

func (r *run) followMode() {
	mode := r.origin.Mode()
	if r.handle == nil || mode == r.mode || mode == "" {
		return
	}
	r.mode = mode
	r.modeSync.wanted.Store(mode)
	r.do(func(_ context.Context, handle ports.WorkflowRun) error {
		r.modeSync.Lock()
		defer r.modeSync.Unlock()
		handle.SetMode(r.modeSync.wanted.Load().(ports.ApprovalMode))
		return nil
	})
}

func (r *run) offerToCancel() {
	widget.Confirm(r.env, widget.Confirmation{
		Title:  r.env.T("Cancel this run?"),
		Text:   r.env.T("Nothing is undone, and the run can be resumed."),
		Action: r.env.T("Cancel the run"), Decline: r.env.T("Let it go on"), Risky: true, Confirmed: r.cancel,
	})
}
