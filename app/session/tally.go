package session

import (
	"sync"

	"icode/ports"
)

// Tally adds up what a service's sessions have used since it began. It is safe for concurrent use.
type Tally struct {
	mu    sync.Mutex
	total ports.Usage
}

// Total is the sum so far.
func (t *Tally) Total() ports.Usage {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.total
}

// count adds a session's usage, unless it is a sub-agent's, which its caller will report.
func (s *session) count(usage ports.Usage) {
	if t := s.service.Used; t != nil && s.caller == nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.total = t.total.Plus(usage)
	}
}
