package preferences

import (
	"context"

	"icode/ports"
)

// KeepMode makes a mode that the user chose the one that later sessions start
// in. Bypass is kept as auto, and plan mode belongs to its session alone.
func (e Editor) KeepMode(ctx context.Context, mode ports.ApprovalMode) error {
	switch mode {
	case ports.ModePlan:
		return nil
	case ports.ModeBypass:
		mode = ports.ModeAuto
	default:
	}
	_, err := e.Set(ctx, string(ports.DefaultApprovalMode), string(mode))
	return err
}
