package approval

import "icode/ports"

// OnlyReads reports whether a call is known to change nothing, by the test of plan mode.
func (p Policy) OnlyReads(call ports.CallInfo) bool {
	r := p.review()
	r.onlyChanges = true
	for _, effect := range call.Effects {
		r.effect(call, effect)
	}
	return r.changes == "" && r.denied == ""
}
