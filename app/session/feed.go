package session

import (
	"context"
	"slices"
	"sync"

	"icode/ports"
)

// feed hands a session's events to its watchers without ever waiting for one.
type feed struct {
	watchers []*watcher
	// unfinished is what a new watcher needs, beyond the items, to show the running turn.
	unfinished backlog
	// earlyWarnings are those that came before anyone was watching.
	earlyWarnings []ports.Warning
}

func (f *feed) takeEarlyWarnings() []ports.Warning {
	warnings := f.earlyWarnings
	f.earlyWarnings = nil
	return warnings
}

// questions lists those that are open, as they were last revised.
func (f *feed) questions() (open []ports.Question) {
	for _, entry := range f.unfinished {
		if opened, ok := entry.event.(ports.QuestionOpened); ok {
			open = append(open, opened.Question)
		}
	}
	return open
}

func (f *feed) add(w *watcher) { f.watchers = append(f.watchers, w) }

func (f *feed) publish(event ports.Event) {
	f.watchers = slices.DeleteFunc(f.watchers, func(w *watcher) bool { return !w.push(event) })
	f.track(event)
}

func (f *feed) track(event ports.Event) {
	switch event := event.(type) {
	case ports.TurnStarted, ports.Compacting, ports.Delta, ports.CallStarted, ports.CallOutput:
		f.unfinished.push(event)
	case ports.SubAgentEvent:
		f.trackSubAgent(event)
	case ports.Warning:
		if len(f.watchers) == 0 {
			f.earlyWarnings = append(f.earlyWarnings, event)
		}
	case ports.Queued:
		f.unfinished.drop(is[ports.Queued])
		f.unfinished.push(event)
	case ports.QuestionOpened:
		f.unfinished.drop(isQuestion(event.ID))
		f.unfinished.push(event)
	case ports.QuestionClosed:
		f.unfinished.drop(isQuestion(event.ID))
	case ports.Retrying:
		f.unfinished.drop(is[ports.Delta])
	case ports.ItemStored:
		if result := event.Item.Ended(); result != nil {
			f.unfinished.drop(func(e ports.Event) bool { return callOf(e) == result.ID })
		} else {
			f.unfinished.drop(is[ports.Delta])
			f.unfinished.drop(is[ports.Compacting])
		}
	case ports.TurnEnded:
		f.unfinished = nil
	case ports.SessionInfo, ports.UsageTotals, ports.Runtime, ports.JobsChanged, ports.RolledBack: // in a snapshot
	case ports.Goals: // so is this
	case ports.Waiting, ports.AgentsChanged, ports.AgentView: // of no use later
	}
}

func (f *feed) end() {
	for _, w := range f.watchers {
		w.end()
	}
	f.watchers = nil
}

func is[E ports.Event](event ports.Event) bool {
	_, ok := event.(E)
	return ok
}

func isQuestion(id string) func(ports.Event) bool {
	return func(event ports.Event) bool {
		opened, ok := event.(ports.QuestionOpened)
		return ok && opened.ID == id
	}
}

// callOf is the id of the call that an event is about, or "".
func callOf(event ports.Event) string {
	switch event := event.(type) {
	case ports.CallStarted:
		return event.ID
	case ports.CallOutput:
		return event.CallID
	default:
		return ""
	}
}

// watcher is one reader's queue of events.
type watcher struct {
	ctx  context.Context
	wake chan struct{}

	mu      sync.Mutex
	waiting backlog
	ended   bool
}

func newWatcher(ctx context.Context) *watcher {
	return &watcher{ctx: ctx, wake: make(chan struct{}, 1)}
}

// push reports false once the reader has gone.
func (w *watcher) push(event ports.Event) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.ended || w.ctx.Err() != nil {
		return false
	}
	w.waiting.push(event)
	w.signal()
	return true
}

// end takes no more events. Those waiting are still delivered.
func (w *watcher) end() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.ended = true
	w.signal()
}

func (w *watcher) signal() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (w *watcher) events(yield func(ports.Event) bool) {
	defer w.end()
	for ended := false; !ended; {
		select {
		case <-w.wake:
		case <-w.ctx.Done():
			return
		}
		var batch backlog
		w.mu.Lock()
		batch, ended, w.waiting = w.waiting, w.ended, nil
		w.mu.Unlock()
		for _, event := range batch.list() {
			if !yield(event) {
				return
			}
		}
	}
}

// trackSubAgent keeps, of a sub-agent that is running, its latest state and its open calls.
func (f *feed) trackSubAgent(event ports.SubAgentEvent) {
	earlier := func(match func(ports.Event) bool) func(ports.Event) bool {
		return func(e ports.Event) bool {
			other, ok := e.(ports.SubAgentEvent)
			return ok && other.ID == event.ID && match(other.Event)
		}
	}
	switch inner := event.Event.(type) {
	case ports.CallStarted:
		f.unfinished.push(event)
	case ports.ItemStored:
		if result := inner.Item.Result; result != nil {
			f.unfinished.drop(earlier(func(e ports.Event) bool { return callOf(e) == result.ID }))
		}
	case ports.AgentView:
		f.unfinished.drop(earlier(is[ports.AgentView]))
		f.unfinished.push(event)
	default:
	}
}
