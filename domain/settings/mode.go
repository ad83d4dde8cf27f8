package settings

import "icode/ports"

// LastingMode is what a session's approval mode is saved as: bypass never outlives its session.
func LastingMode(mode ports.ApprovalMode) ports.ApprovalMode {
	if mode == ports.ModeBypass {
		return ports.ModeAuto
	}
	return mode
}
