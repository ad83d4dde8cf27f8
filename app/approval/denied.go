package approval

import (
	policy "icode/domain/approval"
	"icode/domain/secrets"
	"icode/ports"
)

// Denied returns the test for the paths that the settings deny to every agent at work in dir.
func (d Deps) Denied(settings ports.Settings, dir string) func(path string) bool {
	if denied := d.Policy(ports.AgentProfile{}, settings, dir).Withheld(dir, ports.ModeBypass); denied != nil {
		return denied
	}
	return func(string) bool { return false }
}

// Unasked is the disk for what reaches a model at work in dir without a tool call.
func (d Deps) Unasked(settings ports.Settings, dir string) policy.Unasked {
	return d.policy(ports.ToolCatalog{}, ports.AgentProfile{}, settings, dir).Unasked(d.Saved.Files)
}

// Masker returns what says, each time afresh, what to hide in the output of programs that run in dir.
func (d Deps) Masker(settings ports.Settings, dir string) func() secrets.Masker {
	files := d.Unasked(settings, dir)
	ofProject := d.projectSecrets(files.Checkout, dir)
	return func() secrets.Masker {
		masker := d.Secrets().Masker(ofProject()...)
		masker.HidesChanges = files.HidesChanges
		return masker
	}
}
