package approval

import (
	"context"
	"slices"

	"icode/ports"
)

// Permissions lists the folders and the rules that hold now.
func (a *Approver) Permissions(ctx context.Context) (ports.Permissions, error) {
	project := a.Saved.projectOf(a.Policy.Dir, a.Policy.UserHome)
	saved, err := a.Saved.rulesIn(ctx, project)
	return ports.Permissions{
		Dirs:         append([]string{a.Policy.Dir}, a.Policy.ExtraDirs...),
		SessionRules: a.State.rulesOf(project.ID), ProjectRules: saved,
		DenyCommands: a.Policy.DenyCommands, DenyPaths: a.Policy.DenyPaths,
	}, err
}

// Revoke ends a rule, wherever it is remembered.
func (a *Approver) Revoke(ctx context.Context, rule string) error {
	project := a.Saved.projectOf(a.Policy.Dir, a.Policy.UserHome)
	forgotten := a.State.forget(project.ID, rule)
	saved, err := a.Saved.rulesIn(ctx, project)
	if slices.Contains(saved, rule) {
		_, err = a.Saved.Revoke(ctx, project.ID, rule, project.Checkout)
	} else if err == nil && !forgotten {
		err = ports.Errorf(ports.CodeInvalidInput, "No rule %.200q is remembered here. /permissions lists them.", rule)
	}
	return err
}
