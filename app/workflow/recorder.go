package workflow

import (
	"cmp"
	"sync"

	"icode/ports"
)

// recorder writes a run's journal, tells its observer, and counts its cost. It implements ports.CostMeter.
type recorder struct {
	observe func(ports.WorkflowEvent)
	// stop ends the run, which must not go on once its work could not be resumed.
	stop func(error)

	mu          sync.Mutex
	journal     ports.RunJournal
	broken      error // nothing may follow a line that was cut short
	cost, limit float64
}

// show passes on an event that is not stored.
func (r *recorder) show(event ports.WorkflowEvent) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.observe(event)
}

// record stores an event, and then passes it on.
func (r *recorder) record(event ports.WorkflowEvent) {
	r.store(ports.JournalEntry{WorkflowEvent: event})
	r.show(event)
}

func (r *recorder) store(entry ports.JournalEntry) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.broken != nil {
		return
	}
	if r.broken = r.journal.Append(entry); r.broken != nil {
		r.stop(r.broken)
	}
}

// close fails if any entry was lost.
func (r *recorder) close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return cmp.Or(r.broken, r.journal.Close())
}

func (r *recorder) Spend(cost float64) {
	if cost <= 0 {
		return
	}
	r.mu.Lock()
	r.cost += cost
	r.mu.Unlock()
	r.record(ports.WorkflowEvent{Spent: cost})
}

func (r *recorder) Spent() (total, limit float64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.cost, r.limit
}
