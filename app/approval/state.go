package approval

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
)

// State is what all the agents of a session share, and what outlives each of them.
type State struct {
	asking     chan struct{} // held by the one call that is being asked about
	complained atomic.Bool

	mu    sync.Mutex
	rules map[string][]string // by project
	// confirmed is the rules that the user gave while the session worked for another agent's message.
	confirmed []string
}

// NewState returns the state of a session in which nothing is allowed yet.
func NewState() *State {
	return &State{asking: make(chan struct{}, 1), rules: map[string][]string{}}
}

func (s *State) beginAsking(ctx context.Context) error {
	select {
	case s.asking <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *State) endAsking() { <-s.asking }

func (s *State) firstComplaint() bool { return !s.complained.Swap(true) }

func (s *State) remember(project string, rules []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rules[project] = append(s.rules[project], rules...)
}

func (s *State) rulesOf(project string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.rules[project])
}

func (s *State) forget(project, rule string) (found bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	found = slices.Contains(s.rules[project], rule)
	s.rules[project] = slices.DeleteFunc(s.rules[project], func(other string) bool { return other == rule })
	return found
}

func (s *State) confirm(rules []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.confirmed = append(s.confirmed, rules...)
}

// confirmedOf keeps those of the rules in force that hold for another agent's message.
func (s *State) confirmedOf(rules []string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(rules, func(rule string) bool { return !slices.Contains(s.confirmed, rule) })
}
