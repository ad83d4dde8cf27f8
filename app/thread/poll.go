package thread

import (
	"context"
	"maps"
	"time"

	"icode/app/crash"
	"icode/ports"
)

const (
	// pollEvery is how soon a message from another process is noticed.
	pollEvery = 250 * time.Millisecond
	// statusLease is how long a killed process's sessions still seem open.
	statusLease = 15 * time.Second
)

// Listen starts to deliver what other processes send to this one's sessions, and to
// tell them what those are doing.
func (c *Courier) Listen() {
	c.listening.Do(func() {
		c.mu.Lock() // so that Close does not begin to wait in between
		defer c.mu.Unlock()
		if c.life.Err() != nil {
			return
		}
		changes := c.Hub.WatchLive(c.life)
		c.poller.Go(func() {
			for change := range changes {
				crash.Warn(delivering, c.Warn, func() { c.noteMode(change) })
			}
		})
		c.poller.Go(func() { crash.Warn("Looking for messages", c.Warn, c.poll) })
	})
}

func (c *Courier) noteMode(change ports.LiveChange) {
	if change.Closed || !c.OneShot {
		return
	}
	mode := change.State().Info.Mode
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, known := c.modes[change.ID]; !known && mode != "" {
		c.modes[change.ID] = mode
	}
}

func (c *Courier) poll() {
	announcer := announcer{presence: c.Presence, clock: c.Clock}
	defer announcer.announce(nil)
	for {
		select {
		case <-c.Clock.After(pollEvery):
		case <-c.life.Done():
			return
		}
		statuses := map[string]ports.ThreadStatus{}
		for _, live := range c.Hub.Live() {
			statuses[live.ID] = statusOf(live.State())
		}
		announcer.announce(statuses)
		c.deliverDue(statuses)
	}
}

func (c *Courier) deliverDue(live map[string]ports.ThreadStatus) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, attended := range maps.Clone(c.pending) {
		c.deliver(id, attended)
	}
	for id, status := range live {
		if status != ports.ThreadCold && (status != ports.ThreadIdle || !c.OneShot) {
			c.deliver(id, false) // it is joined as it is
		}
	}
}

// Status says what a session is doing, in this process or another.
func (c *Courier) Status(ctx context.Context, id string) (ports.ThreadStatus, error) {
	if session := c.live(id); session != nil {
		return statusOf(session.State()), nil
	}
	return c.Presence.StatusAt(ctx, id, c.Clock.Now())
}

func statusOf(state ports.SessionState) ports.ThreadStatus {
	switch {
	case state.Info.ID == "":
		return ports.ThreadCold
	case len(state.Questions) > 0:
		return ports.ThreadAsking
	case state.Running:
		return ports.ThreadRunning
	}
	return ports.ThreadIdle
}

// announcer writes the statuses of a process's sessions when they change, or their lease runs low.
type announcer struct {
	presence ports.Presence
	clock    ports.Clock
	last     map[string]ports.ThreadStatus
	at       time.Time
}

func (a *announcer) announce(statuses map[string]ports.ThreadStatus) {
	now := a.clock.Now()
	if maps.Equal(statuses, a.last) && (len(statuses) == 0 || now.Sub(a.at) < statusLease/3) {
		return
	}
	all := map[string]ports.ThreadStatus{}
	for id := range a.last {
		all[id] = ports.ThreadCold
	}
	maps.Copy(all, statuses)
	if a.presence.Announce(context.Background(), all, now.Add(statusLease)) == nil { // or else at the next poll
		a.last, a.at = statuses, now
	}
}
