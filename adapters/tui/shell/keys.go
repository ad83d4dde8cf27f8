package shell

import (
	"icode/adapters/tui/chat"
	"icode/ports"
)

// bind gives a chat its actions, with the user's keys.
func (s *Shell) bind(c *chat.Chat) {
	actions := s.actionsFor(c)
	var faults []error
	if file, err := s.deps.Keys(); err != nil {
		faults = []error{err}
	} else {
		actions, faults = actions.Rebind(file)
	}
	c.Bind(actions)
	for _, fault := range faults[:min(len(faults), maxKeyFaults)] {
		c.Warn(ports.Warnf("invalid_file", "%s", s.env.T("The default keys are in use. %v", fault)))
	}
}

// maxKeyFaults keeps a file of another kind from filling the screen.
const maxKeyFaults = 5
