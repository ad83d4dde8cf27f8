package agent

import (
	"slices"
	"time"

	"icode/app/approval"
	"icode/app/confine"
	"icode/app/hooks"
	"icode/app/toolrun"
	hookrules "icode/domain/hooks"
	"icode/ports"
)

// guards is what stands between an agent's calls and the machine.
type guards struct {
	box      *confine.Box // nil with the sandbox off
	hooks    *hooks.Runner
	approver *approval.Approver
	warnings []ports.Warning
}

func newGuards(b *basis) (guards, error) {
	if b.isSubAgent() {
		return subAgentGuards(b)
	}
	box, err := newBox(b, b.Config.Settings())
	if err != nil {
		return guards{}, err
	}
	runner, warnings, err := loadHooks(b)
	if err != nil {
		return guards{}, err
	}
	if box != nil {
		warnings = slices.Concat(box.Warnings, warnings)
	}
	return guards{box: box, hooks: runner, approver: newApprover(b, runner), warnings: warnings}, nil
}

func newBox(b *basis, settings ports.Settings) (*confine.Box, error) {
	w, options := b.workspace, b.kit.Options
	return confine.New(confine.Deps{
		Sandbox: w.Sandbox, Files: w.Files, Mode: w.SandboxMode, Settings: settings,
		Workspace: b.folders(), ExtraDirs: b.Project.ExtraDirs, Home: w.Machine.Home, Attended: options.Attended,
	})
}

// subAgentGuards draws the caller's limits around the worktree of a sub-agent that has one.
func subAgentGuards(b *basis) (g guards, err error) {
	g = b.kit.caller.inheritedBy(b)
	if b.Profile.Isolated {
		g.hooks = g.hooks.In(b.Project.Dir, b.kit.caller.workspace.Project.Checkout, b.workspace.Project.Checkout)
		g.approver.Policy.Dir = b.Project.Dir
		g.box, err = newBox(b, b.kit.caller.Config.Settings())
	}
	return g, err
}

func loadHooks(b *basis) (*hooks.Runner, []ports.Warning, error) {
	w := b.workspace
	scope := hookrules.Scope{SessionID: b.kit.ID, Profile: b.Profile.Name, Dir: b.Project.Dir, Home: w.Machine.Home}
	return hooks.New(w.Hooks(), hooks.Spec{
		Scope: scope, Sources: hooks.Sources(w.Files, b.Config, scope), Plugins: b.Config.Plugins(),
		Emit: b.kit.Host.Emit, Shared: b.kit.hooks,
	})
}

func newApprover(b *basis, runner *hooks.Runner) *approval.Approver {
	settings := b.Config.Settings()
	seconds, _ := settings.Int(ports.ApprovalTimeout)
	policy := b.workspace.Approval.Policy(b.Profile, settings, b.Project.Dir)
	policy.ExtraDirs = b.Project.ExtraDirs
	return &approval.Approver{
		SessionID:    b.kit.ID,
		Agent:        b.Profile.Name,
		Policy:       policy,
		Host:         approvalHost(b.kit, runner),
		Conversation: b.kit.Host.Items,
		State:        b.kit.approvals,
		Saved:        b.workspace.Approval.Saved,
		Clock:        b.kit.Clock,
		Timeout:      time.Duration(seconds) * time.Second,
		Judge:        b.roleModel(ports.JudgeModel, b.kit.Budget),
	}
}

// approvalHost announces to the hooks what a person is asked to approve.
func approvalHost(kit *Kit, runner *hooks.Runner) approval.Host {
	host := kit.Host
	if kit.Options.Attended {
		host.Person = runner.Around(host.Person)
	}
	return host
}

// inheritedBy puts a sub-agent under its caller's sandbox, hooks and approval, with its own limits added.
// The judge still reads the main conversation: what the user asked for, and not what an agent did.
func (g guards) inheritedBy(sub *basis) guards {
	own := sub.Profile
	runner := g.hooks.As(own.Name)
	approver := g.approverFor(own.Name)
	approver.Host = approvalHost(sub.kit, runner)
	policy := &approver.Policy
	policy.Filter, policy.ReadOnly = own.ShellFilter, policy.ReadOnly || own.ReadOnly
	policy.DenyCommands = slices.Concat(policy.DenyCommands, own.Approval.DenyCommands)
	policy.Added = append(slices.Clip(policy.Added), own.Approval)
	policy.Levels.Always = slices.Concat(policy.Levels.Always, own.Approval.Always)
	policy.Levels.Outside = policy.Levels.Outside || own.Approval.Outside
	return guards{box: g.box, hooks: runner, approver: approver}
}

// approverFor copies the approver for a sub-agent. A shell filter that forbids programs
// becomes a deny rule; one that lists the caller's few programs binds only the caller.
func (g guards) approverFor(name string) *approval.Approver {
	approver := *g.approver
	approver.Agent = name
	policy := &approver.Policy
	if policy.Filter.Blacklist {
		policy.DenyCommands = slices.Concat(policy.DenyCommands, policy.Filter.Programs)
	}
	policy.Filter = ports.ShellFilter{}
	return &approver
}

// externalApprover ignores the levels that would let a call through, since the
// other program has itself found that the call needs approval.
func (g guards) externalApprover(name string) toolrun.Approver {
	approver := g.approverFor(name)
	approver.Policy.Levels = ports.ApprovalLevels{Required: true, Overrides: map[string]bool{}}
	return approver
}
