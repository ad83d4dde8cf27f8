package workspace

import "icode/app/hooks"

// Hooks is the part of the machine that hooks run on.
func (d *Deps) Hooks() hooks.Deps {
	return hooks.Deps{
		Processes: d.Processes, Files: d.Files, YAML: d.YAML, Installed: d.Installed, Clock: d.Clock,
		Shell: d.Shell, Machine: d.HookMachine, Outbox: d.HookOutbox, UserHome: d.Machine.UserHome,
	}
}
