package shell

import (
	"icode/adapters/tui/action"
	"icode/ports"
)

// maxKeyFaults keeps a file of another kind from filling the screen.
const maxKeyFaults = 5

// userKeys is the user's file of keys. It is read once, and the first chat reports its faults.
type userKeys struct {
	read bool
	file ports.Node
}

// bind gives a chat its actions, with the user's keys.
func (k *userKeys) bind(p *pane, actions action.Table, read func() (ports.Node, error)) {
	first := !k.read
	var err error
	if first {
		k.read = true
		k.file, err = read()
	}
	actions, faults := actions.Rebind(k.file)
	if err != nil {
		faults = []error{err}
	}
	p.Bind(actions)
	if !first {
		return
	}
	for _, fault := range faults[:min(len(faults), maxKeyFaults)] {
		p.Warn(ports.Warnf("invalid_file", "%s", p.outer.T("The default keys are in use. %v", fault)))
	}
}
