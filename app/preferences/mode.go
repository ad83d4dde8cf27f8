package preferences

import (
	"context"

	"icode/domain/settings"
	"icode/ports"
)

// KeepMode makes a mode that the user chose the one that later sessions start
// in. Bypass is kept as auto, and plan mode belongs to its session alone.
func (e Editor) KeepMode(ctx context.Context, mode ports.ApprovalMode) error {
	if mode == ports.ModePlan {
		return nil
	}
	_, err := e.Set(ctx, string(ports.DefaultApprovalMode), string(settings.LastingMode(mode)))
	return err
}
