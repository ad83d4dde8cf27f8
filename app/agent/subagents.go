package agent

import (
	"context"
	"slices"

	"icode/app/approval"
	"icode/app/subagent"
	"icode/app/toolrun"
	"icode/domain/profile"
	"icode/ports"
)

// family is what all the agents of a session share, at every depth.
type family struct {
	subagent.Family
}

// lineage is an agent's place among those of its session.
type lineage struct {
	family    *family
	depth     int
	chain     []string
	subAgents *subagent.Dispatcher
	// backgroundUsage is what the sub-agents in the background have spent in the running turn.
	backgroundUsage ports.Usage
}

// join gives an agent its place among the others.
func (f Factory) join(a *Agent) {
	a.family, a.depth = new(family), f.Depth
	if parent := a.spec.Parent; parent != nil {
		a.family, a.depth, a.chain = parent.family, parent.depth+1, append(slices.Clip(parent.chain), a.spec.Profile.Name)
	}
}

// inherit puts a sub-agent under its caller's sandbox, hooks and approval.
func (a *Agent) inherit(parent *Agent) {
	own := a.spec.Profile
	a.box, a.hooks = parent.box, parent.hooks.As(own.Name)
	a.spec.Host = subHost{a.spec.Host, parent.spec.Host}
	a.askThroughHooks()
	approver := parent.lentApprover()
	approver.Agent, approver.Host = own.Name, judgedHost{a.spec.Host, parent.approver.Host.Items}
	policy := &approver.Policy
	policy.Filter, policy.ReadOnly = own.ShellFilter, policy.ReadOnly || own.ReadOnly
	policy.DenyCommands = slices.Concat(policy.DenyCommands, own.Approval.DenyCommands)
	policy.Added = append(slices.Clip(policy.Added), own.Approval)
	policy.Levels.Always = slices.Concat(policy.Levels.Always, own.Approval.Always)
	policy.Levels.Outside = policy.Levels.Outside || own.Approval.Outside
	a.approver = &approver
}

// lentApprover is the agent's own, for a sub-agent. A shell filter that forbids
// programs becomes a deny rule; one that lists the agent's few is its own affair.
func (a *Agent) lentApprover() approval.Approver {
	approver := *a.approver
	policy := &approver.Policy
	if policy.Filter.Blacklist {
		policy.DenyCommands = slices.Concat(policy.DenyCommands, policy.Filter.Programs)
	}
	policy.Filter = ports.ShellFilter{}
	return approver
}

// subHost is a sub-agent's session, in its caller's mode at every moment.
type subHost struct {
	Host
	parent Desk
}

func (h subHost) Mode() ports.ApprovalMode { return h.parent.Mode() }

// judgedHost shows the judge model what the user asked for, and not what an agent did.
type judgedHost struct {
	Host
	items func() []ports.Item
}

func (h judgedHost) Items() []ports.Item { return h.items() }

// dispatcher takes the session as it is without hooks, since a sub-agent announces its own approvals.
func (f Factory) dispatcher(a *Agent, host Host) *subagent.Dispatcher {
	spec := a.spec
	external := subagent.External{Agents: f.External, Processes: f.Processes, Approver: a.externalApprover}
	if a.box != nil {
		external.Processes = a.box.Processes
	}
	return subagent.New(subagent.Deps{
		Caller: subagent.Caller{
			SessionID: spec.SessionID, Profile: spec.Profile, Model: spec.Model, Chain: a.chain, Depth: a.depth,
			Config: spec.Config, Dirs: append([]string{a.workspace.Dir}, spec.Options.ExtraDirs...),
		},
		Family: &a.family.Family, Sessions: spec.Children, Host: host, Hooks: a.hooks, External: external,
		Files: f.Files, Workspace: a.workspace,
		General: a.gets(ports.ToolSpec{Name: subagent.ToolName, Kind: ports.KindSubAgent}),
	})
}

// externalApprover waives no level: the other program has itself found that the call needs approval.
func (a *Agent) externalApprover(name string) toolrun.Approver {
	approver := a.lentApprover()
	approver.Agent = name
	approver.Policy.Levels = ports.ApprovalLevels{Required: true, Overrides: map[string]bool{}}
	return &approver
}

// withDispatch adds the tools that run sub-agents. A shortcut never takes the name of another tool.
func (a *Agent) withDispatch(list []ports.Tool) []ports.Tool {
	for _, tool := range a.subAgents.Tools() {
		if !slices.ContainsFunc(list, func(other ports.Tool) bool { return other.Spec().Name == tool.Spec().Name }) {
			list = append(list, tool)
		}
	}
	return list
}

func (a *Agent) warnOfShortcuts() {
	for _, shortcut := range a.spec.Profile.Shortcuts.Agents {
		if a.gate.Spec(shortcut.Tool).Kind != ports.KindSubAgent && a.gate.Spec(shortcut.Tool).Name != "" {
			a.warnings = append(a.warnings, ports.Node{File: a.spec.Profile.Path}.Warnf("invalid_value",
				"the sub-agent %s is left out, since %s is another tool's name; give it another tool_name", shortcut.Profile, shortcut.Tool))
		}
	}
}

// role is the agent's position, as far as its tools depend on it.
func (a *Agent) role() profile.Role {
	if a.spec.Parent == nil {
		return profile.Role{}
	}
	return profile.Role{Sub: true, Opened: a.spec.Config.Settings().List(ports.SubAgentTools)}
}

// AbortSubAgent stops a sub-agent at any depth. It does not wait.
func (a *Agent) AbortSubAgent(id string) error { return a.family.Abort(id) }

// withSubAgents runs a turn, and counts in it what has run in the background.
func (a *Agent) withSubAgents(ctx context.Context, turn func() ports.TurnEnded) (end ports.TurnEnded) {
	a.backgroundUsage = ports.Usage{}
	a.subAgents.During(ctx, func() { end = turn() })
	_, _ = a.storeReports() // a turn that leaves any has failed or been stopped already
	end.Usage = end.Usage.Plus(a.backgroundUsage)
	return end
}

func (a *Agent) storeReports() (arrived bool, err error) {
	reports := a.subAgents.Reports()
	for i := range reports {
		a.backgroundUsage = a.backgroundUsage.Plus(ports.Item{Notice: &reports[i]}.Usage())
	}
	return len(reports) > 0, a.notify(reports...)
}

// review keeps a turn open while a report is due, and then offers its answer as a plan.
func (a *Agent) review(ctx context.Context, answer string) (bool, error) {
	for {
		due, err := a.subAgents.Await(ctx)
		if err != nil {
			return false, err
		}
		if !due {
			break
		}
		if arrived, err := a.arrivals(ctx); arrived || err != nil {
			return arrived, err
		}
	}
	if a.spec.Parent != nil {
		return false, nil
	}
	return a.offerPlan(ctx, answer)
}

func (a *Agent) parentID() string {
	if a.spec.Parent == nil {
		return ""
	}
	return a.spec.Parent.spec.SessionID
}
