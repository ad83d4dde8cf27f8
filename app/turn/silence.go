package turn

import (
	"sync"
	"time"

	"icode/ports"
)

// silence reports, once an interval, how long nothing has been heard.
type silence struct {
	clock    ports.Clock
	interval time.Duration
	report   func(time.Duration)

	mu     sync.Mutex
	since  time.Time
	cancel func() bool // nil once stopped
}

func watchSilence(clock ports.Clock, interval time.Duration, report func(time.Duration)) *silence {
	s := &silence{clock: clock, interval: interval, report: report, since: clock.Now()}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cancel = clock.AfterFunc(interval, s.check)
	return s
}

func (s *silence) check() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cancel == nil {
		return
	}
	silent := s.clock.Now().Sub(s.since)
	if silent >= s.interval {
		s.report(silent)
	}
	s.cancel = s.clock.AfterFunc(s.interval-silent%s.interval, s.check)
}

func (s *silence) broken() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.since = s.clock.Now()
}

// stop ends the watch. Nothing is reported after it returns.
func (s *silence) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cancel()
	s.cancel = nil
}
