// Package agent makes a profile runnable: it gives it a model, tools and a gate,
// and carries a message through a turn.
package agent

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"icode/app/approval"
	"icode/app/confine"
	"icode/app/hooks"
	"icode/app/mcp"
	"icode/app/prompt"
	"icode/app/subagent"
	"icode/app/toolrun"
	"icode/app/tools"
	"icode/app/tools/shell"
	"icode/app/tools/web"
	"icode/app/turn"
	"icode/domain/secrets"
	"icode/ports"
)

// Factory holds what agents need from the machine.
type Factory struct {
	Connector ports.Connector
	Inspector ports.ModelInspector
	Tracer    ports.Tracer // nil with telemetry off
	Files     ports.Files
	Locks     ports.FileLocks
	YAML      ports.YAML
	// Installed reports whether a program is on the PATH.
	Installed func(program string) bool
	Documents ports.Documents
	Searcher  ports.Searcher
	Processes ports.Processes
	Shell     ports.Shell
	Machine   prompt.Machine
	Approval  approval.Deps

	MCP ports.MCPConnector
	// Getenv reads the variables that the entries of MCP servers refer to.
	Getenv func(string) string

	HookMachine ports.HookMachine
	HookOutbox  ports.HookOutbox
	Sandbox     ports.Sandbox
	// SandboxMode, unless it is empty, replaces the setting.
	SandboxMode ports.SandboxMode

	Web ports.Web
	// Credential reads a variable of the environment or the user's .env.
	Credential func(name string) string

	External ports.ExternalAgents
	// Depth counts the agents above this process, if it is itself a sub-agent.
	Depth int
}

// Host is the session as its agent sees it. Its methods wait for the session's
// goroutine, so Build and Runtime, which run on it, must not call them.
type Host interface {
	turn.Journal
	// Conversation is every item, whole; Items may lack the text of compacted ones.
	Conversation(context.Context) ([]ports.Item, error)
	// Spend counts a request that is no part of the conversation.
	Spend(ports.Usage)
	ports.Spiller
	ports.Person
	Desk
	Workspace
}

// Workspace is what a session knows of its files. For a sub-agent it is nothing.
type Workspace interface {
	// News removes and returns the notices of changes that the model has yet to be told.
	News() []ports.Notice
	// Changed lists the paths that the agent has changed, by whatever means.
	Changed() []string
}

// Desk is the part of a session that people change while a turn runs.
type Desk interface {
	// Take removes and returns the messages that are queued.
	Take() []ports.UserMessage
	Mode() ports.ApprovalMode
	// LeavePlan ends plan mode, for the given mode or else the one before it.
	LeavePlan(ports.ApprovalMode)
	// RuntimeChanged has the session announce Runtime again.
	RuntimeChanged()
}

// Spec says which agent to build.
type Spec struct {
	Host      Host
	SessionID string
	Options   ports.OpenOptions
	Config    ports.Config
	Profile   ports.AgentProfile
	Model     ports.ModelProfile
	System    string
	Prompting ports.Prompting
	Project   prompt.Project
	// Seen is the file contents that the model has been shown, oldest first.
	Seen []ports.FileStamp
	// Compacted says that the conversation has been compacted before.
	Compacted bool
	// Sending, if set, is told of each request to the model, by the id of its profile.
	Sending func(model string, request ports.Request)
	// Previous is the agent that this one replaces, if any. What can outlive it,
	// such as background jobs, is taken over; the caller closes the rest.
	Previous *Agent
	// Parent is the agent that runs this one as a sub-agent, if any.
	Parent   *Agent
	Children subagent.Sessions
}

// Agent is a profile that is ready to run. It does not change: a session that
// is reconfigured builds another.
type Agent struct {
	spec       Spec
	workspace  tools.Workspace
	model      ports.Model
	gate       *toolrun.Gate
	approver   *approval.Approver
	inspector  ports.ModelInspector
	gauge      turn.Gauge
	titleModel func() (ports.Model, error)
	// compacted is set once the model has something to recall.
	compacted  atomic.Bool
	recall     ports.Tool
	catalog    ports.ToolCatalog
	builtins   []ports.Tool
	shell      *shell.Tools
	masker     func() secrets.Masker
	web        *web.Tools
	extensions []Extension
	pool       *mcp.Pool
	hooks      *hooks.Runner
	box        *confine.Box // nil with the sandbox off
	warnings   []ports.Warning
	lineage

	commandWatch commandWatch
	warned       sync.Map // of ports.Warning
}

// Build makes an agent. It starts nothing that it has to wait for.
func (f Factory) Build(spec Spec) (*Agent, error) {
	model, err := f.connect(spec, spec.Model)
	if err != nil {
		return nil, err
	}
	previous := spec.Previous
	spec.Previous = nil
	a := &Agent{spec: spec, model: model, inspector: f.Inspector, workspace: tools.Workspace{Dir: spec.Project.Dir, Home: f.Machine.UserHome}}
	f.join(a)
	if spec.Parent != nil {
		a.inherit(spec.Parent)
	} else {
		if err := f.confine(a); err != nil {
			return nil, err
		}
		if err := f.hook(a, previous); err != nil { // before the approver, which asks through the hooks
			return nil, err
		}
		a.approver = f.approver(a, previous)
	}
	a.subAgents = f.dispatcher(a, spec.Host)
	a.gate = &toolrun.Gate{
		Tools: a.tools, Hooks: a.hooks, Approver: a.approver, OnlyReads: a.approver.Policy.OnlyReads,
		CeilingTokens: a.resultCeiling(), Window: a.Window, Spiller: spec.Host, Tracer: f.Tracer,
	}
	a.titleModel = f.roleModel(a, ports.TitleModel)
	f.equip(a, previous)
	a.warnOfShortcuts()
	return a, nil
}

// Warnings returns what went wrong in building the agent.
func (a *Agent) Warnings() []ports.Warning { return a.warnings }

// Runtime describes what the agent has loaded.
func (a *Agent) Runtime() ports.Runtime {
	var runtime ports.Runtime
	for _, spec := range a.gate.Specs() {
		runtime.Tools = append(runtime.Tools, ports.ToolInfo{Name: spec.Name, Kind: spec.Kind})
	}
	for _, file := range a.spec.Project.Files {
		runtime.Memory = append(runtime.Memory, file.Path)
	}
	for _, extension := range a.extensions {
		extension.Describe(&runtime)
	}
	a.hooks.Describe(&runtime)
	runtime.Commands = a.commands(runtime.Skills)
	if a.box != nil {
		runtime.Sandbox = string(a.box.Mode)
	}
	return runtime
}

// Close ends the processes that the agent started, and waits for that.
func (a *Agent) Close() {
	for _, extension := range a.extensions {
		extension.Close()
	}
	if a.shell != nil {
		a.shell.Close()
	}
}

// maxRetries is higher by default where nobody is there to try again.
func (a *Agent) maxRetries() int {
	if retries, ok := a.spec.Config.Settings().Int(ports.MaxTransientRetries); ok {
		return retries
	}
	if a.spec.Options.Attended {
		return 10
	}
	return 18
}

// resultCeiling keeps one result from filling a small window by itself.
func (a *Agent) resultCeiling() int {
	ceiling, _ := a.spec.Config.Settings().Int(ports.ResultCeiling)
	return min(ceiling, a.spec.Model.MaxContextTokens/3)
}

func (a *Agent) askTimeout() time.Duration {
	if timeout := a.spec.Options.AskTimeout; timeout != nil {
		return *timeout
	}
	seconds, _ := a.spec.Config.Settings().Int(ports.AskTimeout)
	return time.Duration(seconds) * time.Second
}
