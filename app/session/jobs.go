package session

import "icode/ports"

// JobsChanged lists the jobs on the session's goroutine, so that no event is older than the one before it.
func (h host) JobsChanged() {
	h.post(func() {
		if !h.closing { // the end of a session is no news of its jobs
			h.feed.publish(ports.JobsChanged{Jobs: h.kit.Jobs.List()})
		}
	})
}
