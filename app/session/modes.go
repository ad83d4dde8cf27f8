package session

import (
	"cmp"
	"strconv"

	"icode/ports"
)

// modes is the approval mode, and the one that an accepted plan returns to.
type modes struct {
	current, beforePlan ports.ApprovalMode
}

func (m *modes) set(mode ports.ApprovalMode) {
	m.current = mode
	if mode.Valid() && mode != ports.ModePlan {
		m.beforePlan = mode
	}
}

func (s *session) setMode(mode ports.ApprovalMode) error {
	if !mode.Valid() {
		return ports.Errorf(ports.CodeInvalidInput,
			"There is no approval mode %q. Choose manual, auto, plan or bypass.", mode)
	}
	s.modes.set(mode)
	s.feed.publish(s.info())
	return nil
}

func (h host) Mode() ports.ApprovalMode {
	return read(h.session, func() ports.ApprovalMode {
		return h.modes.current.Narrower(h.conversation.cause.Mode)
	})
}

func (h host) Cause() ports.Cause {
	return read(h.session, func() ports.Cause {
		cause := h.conversation.cause
		cause.Chain = cmp.Or(cause.Chain, h.record.ID+"/"+strconv.Itoa(h.conversation.begun))
		return cause
	})
}

func (h host) LeavePlan(mode ports.ApprovalMode) {
	h.post(func() {
		if !mode.Valid() || mode == ports.ModePlan {
			mode = h.modes.beforePlan
		}
		h.conversation.cause.Rights = ports.Rights{} // the user has made the plan their own
		_ = h.setMode(mode)                          // it is valid by now
	})
}
