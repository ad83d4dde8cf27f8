package session

import (
	"context"
	"time"

	"icode/ports"
)

// pause lets the user cut a sleep, or the wait before a retry, short.
type pause struct {
	// skipped is closed by a Skip. It is renewed when a pause is announced, not
	// when it begins, so that a quick Skip is not lost in between.
	skipped chan struct{}
}

func (p *pause) skip() {
	if !p.wasSkipped() {
		close(p.skipped)
	}
}

func (p *pause) wasSkipped() bool {
	select {
	case <-p.skipped:
		return true
	default:
		return false
	}
}

func (p *pause) observe(event ports.Event) {
	call, _ := event.(ports.CallStarted)
	if _, retrying := event.(ports.Retrying); (retrying || call.Preview.Countdown != nil) && p.wasSkipped() {
		p.skipped = make(chan struct{})
	}
}

func (h host) Pause(ctx context.Context, d time.Duration) (skipped bool, err error) {
	skip := read(h.session, func() chan struct{} { return h.pause.skipped })
	select {
	case <-h.kit.Clock.After(d):
		return false, nil
	case <-skip:
		return true, nil
	case <-ctx.Done():
		return false, ctx.Err()
	}
}
