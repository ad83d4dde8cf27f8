// Package fakeclock is a clock that moves only when a test moves it.
package fakeclock

import (
	"slices"
	"sync"
	"time"
)

// Clock implements ports.Clock. It is safe for concurrent use.
type Clock struct {
	mu     sync.Mutex
	now    time.Time
	timers []*timer
}

type timer struct {
	due  time.Time
	fire func()
}

// New makes a clock that stands at a time.
func New(now time.Time) *Clock { return &Clock{now: now} }

// Now implements ports.Clock.
func (c *Clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

// After implements ports.Clock.
func (c *Clock) After(d time.Duration) <-chan time.Time {
	passed := make(chan time.Time, 1)
	c.AfterFunc(d, func() { passed <- c.Now() })
	return passed
}

// AfterFunc implements ports.Clock.
func (c *Clock) AfterFunc(d time.Duration, f func()) (stop func() bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	t := &timer{c.now.Add(d), f}
	c.timers = append(c.timers, t)
	c.fireDue()
	return func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		waiting := slices.Contains(c.timers, t)
		c.timers = slices.DeleteFunc(c.timers, func(other *timer) bool { return other == t })
		return waiting
	}
}

// Advance moves the clock, and fires the timers that have come due.
func (c *Clock) Advance(d time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.now = c.now.Add(d)
	c.fireDue()
}

func (c *Clock) fireDue() {
	c.timers = slices.DeleteFunc(c.timers, func(t *timer) bool {
		due := !t.due.After(c.now)
		if due {
			go t.fire()
		}
		return due
	})
}
