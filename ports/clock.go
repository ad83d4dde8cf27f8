package ports

import "time"

// Clock tells the time, and waits for it. A test supplies one that it moves by hand.
type Clock interface {
	Now() time.Time
	// After delivers the time once d has passed.
	After(d time.Duration) <-chan time.Time
	// AfterFunc calls f on another goroutine once d has passed. Stop reports whether it prevented that.
	AfterFunc(d time.Duration, f func()) (stop func() bool)
}
