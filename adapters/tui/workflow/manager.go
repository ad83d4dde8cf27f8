// Package workflow is the chat's side of workflows: choosing, trusting and starting
// one, and the screen of a run, with its nodes and its questions.
package workflow

import (
	"context"
	"slices"
	"strings"
	"sync"

	"icode/adapters/tui/ui"
	"icode/ports"
)

// Deps is the core and the program as the screens see them.
type Deps struct {
	Workflows ports.Workflows
	// Store has the conversations of the agents that have worked earlier.
	Store ports.SessionStore
	// Update runs a callback on the UI's goroutine, which says whether it has changed the screen.
	Update func(callback func() (paint bool))
}

// Origin is the chat that a run is started from. Its functions are called on the UI's goroutine.
type Origin struct {
	Dir, Model string
	Mode       func() ports.ApprovalMode
	Settings   func() ports.Settings
	Note       func(ui.Tone, string)
	// Notify tells a user who may be away of a question, or of an end.
	Notify func(event ports.Event, subject string)
}

// Manager holds the runs of the process, which outlive their screens.
type Manager struct {
	env  ui.Env
	deps Deps
	live []*run // oldest first
	work sync.WaitGroup
}

// New does no I/O.
func New(env ui.Env, deps Deps) *Manager { return &Manager{env: env, deps: deps} }

// Open takes the argument of /workflow: an id and an input, or nothing.
func (m *Manager) Open(origin Origin, argument string) {
	id, input, _ := strings.Cut(strings.TrimSpace(argument), " ")
	switch {
	case id != "":
		launch{m, origin, ports.WorkflowRequest{ID: id, Input: strings.TrimSpace(input)}}.begin()
	case len(m.live) > 0:
		m.live[len(m.live)-1].show()
	default:
		m.pick(origin)
	}
}

// Running lists the titles of the runs that have not ended.
func (m *Manager) Running() (titles []string) {
	for _, r := range m.live {
		titles = append(titles, r.title())
	}
	return titles
}

// FollowModes gives each run the approval mode that its chat has now.
func (m *Manager) FollowModes() {
	for _, r := range m.live {
		r.followMode()
	}
}

// Close cancels the runs and waits for them, once the program has stopped.
func (m *Manager) Close() {
	for _, r := range m.live {
		r.cancel()
	}
	m.work.Wait()
}

// start shows a run at once, since loading it may take a while. Refused gets the error if it does not begin.
func (m *Manager) start(origin Origin, request ports.WorkflowRequest, refused func(error)) {
	request.Dir, request.Model, request.Mode, request.Attended = origin.Dir, origin.Model, origin.Mode(), true
	r := newRun(m, origin, request.ID)
	ctx, cancel := context.WithCancel(context.Background())
	r.cancel, r.mode = cancel, request.Mode
	m.live = append(m.live, r)
	r.show()
	box := &mailbox{update: m.deps.Update, drained: r.screen.refresh}
	m.work.Go(func() {
		defer cancel()
		handle, err := m.deps.Workflows.Start(ctx, request, func(event ports.WorkflowEvent) {
			box.post(func() bool { return r.apply(event) })
		})
		if err != nil {
			box.postChange(func() {
				m.forget(r)
				r.hide()
				refused(err)
			})
			return
		}
		box.postChange(func() { r.attach(handle) })
		result := handle.Wait()
		box.postChange(func() {
			m.forget(r)
			r.finish(result)
		})
	})
}

func (m *Manager) forget(r *run) {
	m.live = slices.DeleteFunc(m.live, func(other *run) bool { return other == r })
}

// review shows a run: as it goes on, if it does so here, and else as it is stored.
func (m *Manager) review(origin Origin, record ports.WorkflowRecord) {
	if i := slices.IndexFunc(m.live, func(r *run) bool { return r.start.ID == record.ID }); i >= 0 {
		m.live[i].show()
		return
	}
	m.env.Go(func(context.Context) func() {
		var events []ports.WorkflowEvent
		err := m.deps.Workflows.Replay(record.ID, func(event ports.WorkflowEvent) { events = append(events, event) })
		return func() {
			if err != nil {
				m.env.Complain(err)
				return
			}
			r := newRun(m, origin, record.Workflow)
			for _, event := range events {
				r.apply(event)
			}
			r.ending.Outcome = record.Status // which knows whether another process has it
			r.show()
		}
	})
}

// mailbox passes callbacks to the UI's goroutine in order, and never keeps a run waiting for that.
type mailbox struct {
	update  func(func() bool)
	drained func()

	mu      sync.Mutex
	waiting []func() (paint bool)
}

func (b *mailbox) post(callback func() (paint bool)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.waiting = append(b.waiting, callback)
	if len(b.waiting) == 1 {
		go b.update(b.drain)
	}
}

func (b *mailbox) postChange(callback func()) {
	b.post(func() bool {
		callback()
		return true
	})
}

func (b *mailbox) drain() (paint bool) {
	b.mu.Lock()
	waiting := b.waiting
	b.waiting = nil
	b.mu.Unlock()
	for _, callback := range waiting {
		paint = callback() || paint
	}
	b.drained()
	return paint
}
