package agent

import (
	"context"

	"icode/ports"
)

// Permissions is what the agent may do unasked, and what never. The mode is for its session to add.
func (a *Agent) Permissions(ctx context.Context) (ports.Permissions, error) {
	permissions, err := a.approver.Permissions(ctx)
	if a.box != nil {
		permissions.Sandbox = string(a.box.Mode)
	}
	return permissions, err
}

// RevokeRule ends a remembered rule, for the session and for the project.
func (a *Agent) RevokeRule(ctx context.Context, rule string) error {
	return a.approver.Revoke(ctx, rule)
}
