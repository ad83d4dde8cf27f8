package agent

import (
	"icode/app/confine"
	"icode/app/tools/shell"
	"icode/ports"
)

// confine sets up an agent's sandbox, if one is asked for.
func (f Factory) confine(a *Agent) (err error) {
	a.box, err = confine.New(confine.Deps{
		Sandbox: f.Sandbox, Files: f.Files, Mode: f.SandboxMode, Settings: a.spec.Config.Settings(),
		Workspace: a.workspace, ExtraDirs: a.spec.Options.ExtraDirs, Home: f.Machine.Home, Attended: a.spec.Options.Attended,
	})
	if a.box != nil {
		a.warnings = append(a.warnings, a.box.Warnings...)
	}
	return err
}

// shellTools are the shell tools that the model gets. The user's own commands are never confined.
func (a *Agent) shellTools() []ports.Tool {
	list := a.shell.List()
	if a.box != nil {
		for i, inside := range a.shell.Through(a.box.Processes).List() {
			list[i] = a.box.Shell(inside, list[i])
		}
	}
	return list
}

// planProgram plans a program that a tool runs for the model.
func (a *Agent) planProgram() func(shell.Program) ports.Plan {
	if a.box == nil {
		return a.shell.PlanProgram
	}
	inside := a.shell.Through(a.box.Processes)
	return func(program shell.Program) ports.Plan { return a.box.Inside(inside.PlanProgram(program)) }
}
