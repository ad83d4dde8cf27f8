package agent

import (
	"cmp"

	"icode/app/subagent"
	"icode/ports"
)

// newDispatcher asks the session's person without the hooks, since a sub-agent announces its own approvals.
func newDispatcher(b *basis, guards guards) *subagent.Dispatcher {
	w, kit := b.workspace, b.kit
	external := subagent.External{Agents: w.External, Processes: w.Processes, Approver: guards.externalApprover}
	if guards.box != nil {
		external.Processes = guards.box.Processes
	}
	return subagent.New(subagent.Deps{
		Caller: subagent.Caller{
			SessionID: kit.ID, Profile: b.Profile, Model: b.Model, Chain: b.chain(), Depth: kit.depth,
			Config: b.Config, Dirs: append([]string{b.Project.Dir}, b.Project.ExtraDirs...),
		},
		Family: kit.family, Sessions: kit.Host, Host: kit.Host, Store: kit.Store, Clock: kit.Clock,
		Worktrees: w.Worktrees, Hooks: guards.hooks, External: external, Files: w.Files, Workspace: b.folders(),
		ReadConfig: func(file string) ports.Config { return w.Config(b.Project.Dir, cmp.Or(file, b.AgentFile)) },
		General:    b.gets(ports.ToolSpec{Name: subagent.ToolName, Kind: ports.KindSubAgent}),
	})
}

func (a *Agent) shortcutWarnings() (warnings []ports.Warning) {
	for _, shortcut := range a.Profile.Shortcuts.Agents {
		if tool := a.gate.Spec(shortcut.Tool); tool.Kind != ports.KindSubAgent && tool.Name != "" {
			warnings = append(warnings, ports.Node{File: a.Profile.Path}.Warnf("invalid_value",
				"the sub-agent %s is left out, since %s is another tool's name; give it another tool_name",
				shortcut.Profile, shortcut.Tool))
		}
	}
	return warnings
}

// AbortSubAgent stops a sub-agent at any depth. It does not wait.
func (a *Agent) AbortSubAgent(id string) error { return a.kit.family.Abort(id) }
