package session

import "icode/ports"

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
	return read(h.session, func() ports.ApprovalMode { return h.modes.current })
}

func (h host) LeavePlan(mode ports.ApprovalMode) {
	h.post(func() {
		if !mode.Valid() || mode == ports.ModePlan {
			mode = h.modes.beforePlan
		}
		_ = h.setMode(mode) // it is valid by now
	})
}
