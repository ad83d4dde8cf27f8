package approval

import "icode/ports"

// MayWrite reports whether a call may change anything, by the test of plan mode, and
// gives the absolute paths that it hands to programs which may write to them.
func (p Policy) MayWrite(call ports.CallInfo) (operands []string, changes bool) {
	r := p.review()
	r.onlyChanges = true
	for _, effect := range call.Effects {
		r.effect(call, effect)
	}
	return r.written, r.changes != "" || r.denied != ""
}
