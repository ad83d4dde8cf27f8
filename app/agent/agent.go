// Package agent makes a profile runnable: it gives it a model, tools and a gate,
// and carries a message through a turn.
package agent

import (
	"slices"

	"icode/app/hooks"
	"icode/app/subagent"
	"icode/app/toolrun"
	"icode/app/tools/catalog"
	"icode/app/turn"
	"icode/app/workspace"
	"icode/ports"
)

// Agent is a profile that is ready to run. A session that is reconfigured builds
// another from the same kit, and closes this one.
type Agent struct {
	*basis
	guards
	model      ports.Model
	titleModel func() (ports.Model, error)
	subAgents  *subagent.Dispatcher
	toolbox    *toolbox
	gate       *toolrun.Gate

	commandWatch commandWatch
}

// Build makes an agent. It starts nothing that it has to wait for.
func Build(workspace *workspace.Workspace, kit *Kit, binding Binding) (*Agent, error) {
	b := &basis{Binding: binding, workspace: workspace, kit: kit, catalog: catalog.Tools(), gauge: &turn.Gauge{}}
	model, err := b.connect(b.Model)
	if err != nil {
		return nil, err
	}
	guards, err := newGuards(b)
	if err != nil {
		return nil, err
	}
	subAgents := newDispatcher(b, guards)
	toolbox := newToolbox(b, guards, subAgents)
	built := &Agent{
		basis: b, guards: guards, model: model, subAgents: subAgents, toolbox: toolbox,
		titleModel: b.roleModel(ports.TitleModel, &turn.Budget{}), // a title is no part of a task
		gate: &toolrun.Gate{
			Tools: b.withGoalTool(toolbox.list), Offer: toolbox.offer,
			Hooks: guards.hooks, Approver: guards.approver, Recorder: kit.Recorder,
			MayWrite: guards.approver.Policy.MayWrite, CeilingTokens: b.resultCeiling(),
			Window:  func() int { return b.gauge.Window(b.Model) },
			Spiller: kit.Host, Tracer: workspace.Tracer, Clock: kit.Clock,
		},
	}
	guards.hooks.SetTools(built.gate.Spec)
	return built, nil
}

// MakeSchemas does ahead what the first listing of the tools would.
func (a *Agent) MakeSchemas() {
	for _, tool := range slices.Concat(a.toolbox.builtins, a.subAgents.Tools()) {
		tool.Spec()
	}
}

// Warnings returns what went wrong in building the agent.
func (a *Agent) Warnings() []ports.Warning {
	return slices.Concat(a.warnings, a.toolbox.warnings, a.shortcutWarnings())
}

// Hooks is for the session to announce its own events with.
func (a *Agent) Hooks() *hooks.Runner { return a.hooks }

// Window is the model's context window, which its server may have corrected.
func (a *Agent) Window() int { return a.gauge.Window(a.Model) }

// Runtime describes what the agent has loaded.
func (a *Agent) Runtime() ports.Runtime {
	var runtime ports.Runtime
	for _, spec := range a.gate.Specs() {
		runtime.Tools = append(runtime.Tools, ports.ToolInfo{Name: spec.Name, Kind: spec.Kind})
	}
	for _, file := range a.Project.Files {
		runtime.InstructionFiles = append(runtime.InstructionFiles, file.Path)
	}
	for _, extension := range a.toolbox.extensions {
		extension.Describe(&runtime)
	}
	a.hooks.Describe(&runtime)
	runtime.LanguageServers = a.toolbox.intel.Infos()
	runtime.Commands = a.commands(runtime.Skills)
	if a.box != nil {
		runtime.Sandbox = string(a.box.Mode)
	}
	return runtime
}

// Close ends the processes that no other agent of the session uses, and waits for that.
func (a *Agent) Close() { a.toolbox.close() }
