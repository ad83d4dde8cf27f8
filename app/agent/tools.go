package agent

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"icode/app/gitinfo"
	"icode/app/intel"
	"icode/app/masking"
	"icode/app/mcp"
	"icode/app/plugins"
	"icode/app/skills"
	"icode/app/subagent"
	"icode/app/tools/catalog"
	"icode/app/tools/recall"
	"icode/app/tools/shell"
	"icode/domain/profile"
	"icode/domain/secrets"
	"icode/ports"
)

// Extension brings an agent tools and knowledge that can change while it lives.
// It is safe for concurrent use, and only BeginTurn and Close may wait.
type Extension interface {
	// BeginTurn brings it up to date, and returns what the model should be told
	// ahead of a message.
	BeginTurn(ctx context.Context, message string) []ports.Notice
	// Tools lists its tools now, in a stable order.
	Tools() []ports.Tool
	Describe(*ports.Runtime)
	Close()
}

// toolbox is the tools of one agent.
type toolbox struct {
	*basis
	guards     guards
	subAgents  *subagent.Dispatcher
	masker     func() secrets.Masker
	shell      *shell.Tools
	intel      *intel.Client
	builtins   []ports.Tool
	recall     ports.Tool
	extensions []Extension
	servers    *mcp.Extension // also among the extensions
	warnings   []ports.Warning
	eachTurn   []func()
	// compacted is set once the model has something to recall.
	compacted atomic.Bool
}

func newToolbox(b *basis, guards guards, subAgents *subagent.Dispatcher) *toolbox {
	w, host, settings := b.workspace, b.kit.Host, b.Config.Settings()
	t := &toolbox{
		basis: b, guards: guards, subAgents: subAgents, recall: recall.New(host.Conversation),
		masker: w.Approval.Masker(settings, b.Project.Dir),
	}
	t.compacted.Store(b.Compacted)
	t.shell = shell.New(shell.Deps{
		Processes: w.Processes, Shell: w.Shell, Workspace: b.folders(), Spiller: host, Masker: t.masker,
		Clock: b.kit.Clock, Env: plugins.Environment(b.Config.Plugins(), w.Getenv),
	}, b.kit.Jobs)
	t.intel = newIntel(b, guards)
	t.warnings = b.kit.unsaid(t.intel.Warnings())
	t.builtins = t.intel.Reviewing(catalog.Make(t.deps()))
	if b.gets(ports.ToolSpec{Name: "load_skill", Kind: ports.KindSkill}) {
		t.extensions = append(t.extensions, t.skills())
	}
	servers, warnings := newServers(t)
	t.servers = servers
	t.extensions, t.warnings = append(t.extensions, servers), append(t.warnings, warnings...)
	return t
}

// deps is what the catalogue makes the built-in tools from.
func (t *toolbox) deps() catalog.Deps {
	w, host := t.workspace, t.kit.Host
	deps := catalog.Deps{
		Clock:     t.kit.Clock,
		Workspace: t.folders(), Settings: t.Config.Settings(), Profile: t.Profile, Model: t.Model,
		Gets: t.gets, Ceiling: t.resultCeiling,
		Warn:     func(warnings ...ports.Warning) { t.warnings = append(t.warnings, t.kit.unsaid(warnings)...) },
		EachTurn: func(reset func()) { t.eachTurn = append(t.eachTurn, reset) },

		Files: cmp.Or(t.kit.Options.Files, w.Files), Disk: w.Files, Locks: w.Locks, Seen: t.Seen,
		Withheld: t.guards.approver.Withheld, Searcher: w.Searcher, Documents: w.Documents,
		TrackedHidden: gitinfo.Reporter{Processes: w.Processes, Wait: gitinfo.ListWait}.TrackedHidden,
		Spiller:       host, Store: t.kit.Store, Web: w.Web, Credential: w.Credential,
		AskTimeout: t.askTimeout(), Pause: host.Pause, Shell: t.shellTools(), Intel: t.intel,
		Memory: t.memoryTools(), Scheduler: host,
	}
	deps.Threads, deps.Messages = w.Messaging.Threads, t.messageDeps()
	if t.kit.Options.Attended {
		deps.Person = host
	}
	return deps
}

// list is what the model is offered now. The gate looks each call up in it.
func (t *toolbox) list() []ports.Tool {
	list := slices.Clone(t.builtins)
	for _, extension := range t.extensions {
		list = append(list, extension.Tools()...)
	}
	list = t.withDispatch(list)
	if t.compacted.Load() { // a compaction changes the cached prefix anyway
		list = append(list, t.recall)
	}
	list = slices.DeleteFunc(list, func(tool ports.Tool) bool { return !t.gets(tool.Spec()) })
	t.describe(list)
	list = masking.Guard(list, t.masker)
	if t.guards.box != nil {
		return t.guards.box.Guard(list)
	}
	return list
}

// offer is lean for a built-in agent in a small window. A user's own profile has said what it wants.
// A window that the server states later does not count, since the tools would change in mid-task.
func (t *toolbox) offer(all []ports.ToolSpec) []ports.ToolSpec {
	switch {
	case t.Profile.Source != ports.SourceBuiltin || t.Model.MaxContextTokens > profile.SmallWindow:
		return all
	case t.subAgents.HasRoster():
		return profile.Lean(t.catalog, all, ports.KindSubAgent)
	}
	return profile.Lean(t.catalog, all)
}

func (t *toolbox) close() {
	for _, extension := range t.extensions {
		extension.Close()
	}
}

// withDispatch adds the tools that run sub-agents. A shortcut never takes the name of another tool.
func (t *toolbox) withDispatch(list []ports.Tool) []ports.Tool {
	for _, tool := range t.subAgents.Tools() {
		if !slices.ContainsFunc(list, func(other ports.Tool) bool { return other.Spec().Name == tool.Spec().Name }) {
			list = append(list, tool)
		}
	}
	return list
}

// shellTools are the shell tools that the model gets. The user's own commands are never confined.
func (t *toolbox) shellTools() []ports.Tool {
	list := t.shell.List()
	if box := t.guards.box; box != nil {
		for i, inside := range t.shell.Through(box.Processes).List() {
			list[i] = box.Shell(inside, list[i])
		}
	}
	return list
}

// planProgram plans a program that a tool runs for the model.
func (t *toolbox) planProgram() func(shell.Program) ports.Plan {
	box := t.guards.box
	if box == nil {
		return t.shell.PlanProgram
	}
	inside := t.shell.Through(box.Processes)
	return func(program shell.Program) ports.Plan { return box.Inside(inside.PlanProgram(program)) }
}

// skills needs the agent's shell tools, through which scripts run.
func (t *toolbox) skills() Extension {
	w := t.workspace
	return skills.New(skills.Deps{
		Library: &skills.Library{
			Files: w.Files, YAML: w.YAML, Trusts: t.Config.Trusts, Profile: t.Profile, Clock: t.kit.Clock,
			Check: w.Approval.Unasked(t.Config.Settings(), t.Project.Dir).Check,
			Roots: skills.Roots(t.Profile.Skills, w.Machine.Home, t.folders(), t.Config),
		},
		Host:          t.kit.Host,
		Session:       t.variables(),
		ContextTokens: t.Model.MaxContextTokens,
		Installed:     w.Installed,
		Shell:         w.Shell,
		Plan:          t.planProgram(),
	})
}
