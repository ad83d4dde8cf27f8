// Package clock is the machine's own clock.
package clock

import "time"

// System implements ports.Clock.
type System struct{}

// Now implements ports.Clock.
func (System) Now() time.Time { return time.Now() }

// After implements ports.Clock.
func (System) After(d time.Duration) <-chan time.Time { return time.After(d) }

// AfterFunc implements ports.Clock.
func (System) AfterFunc(d time.Duration, f func()) (stop func() bool) {
	return time.AfterFunc(d, f).Stop
}
