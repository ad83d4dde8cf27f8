// Package subagent lets an agent hand a task to another. The other works in a
// session of its own, or is another program, and only its conclusion comes back.
package subagent

import (
	"context"
	"sync/atomic"

	"icode/app/hooks"
	"icode/app/tools"
	"icode/app/worktree"
	"icode/ports"
)

// Caller is the agent that hands out tasks.
type Caller struct {
	SessionID string
	Profile   ports.AgentProfile
	Model     ports.ModelProfile
	// Chain names the sub-agents from the main agent down to this one. It is
	// empty for the main agent.
	Chain []string
	// Depth counts the agents above it, those in other programs too.
	Depth int
	// Config is the one that it was built from.
	Config ports.Config
	// Dirs are the workspace's folders, the working directory first.
	Dirs []string
}

// Child is a sub-agent that is ready to start.
type Child struct {
	ID, Name, Title string
	Resumed         bool
	Binding         ports.Binding
	Model           ports.ModelProfile // zero for an external agent
	// Dir is its working directory, if it has a worktree. Otherwise it works in its caller's.
	Dir string
}

// Sessions is what running sub-agents takes from the caller's session.
type Sessions interface {
	// OpenChild opens a sub-agent's session, on the binding that its caller has chosen.
	OpenChild(context.Context, Child) (ports.Session, error)
	// Steered gets a value when the user has queued a message.
	Steered() <-chan struct{}
}

// Host is where a sub-agent's events and questions go.
type Host interface {
	ports.Person
	Emit(ports.Event)
}

// Deps is what a Dispatcher is made from.
type Deps struct {
	Caller    Caller
	Family    *Family
	Sessions  Sessions
	Host      Host
	Hooks     *hooks.Runner
	External  External
	Files     ports.Files
	Workspace tools.Workspace
	Store     ports.SessionStore
	Worktrees *worktree.Service
	Clock     ports.Clock
	// ReadConfig reads the configuration afresh, so that a dispatch sees the latest
	// files. A file, if one is given, is its default agent.
	ReadConfig func(file string) ports.Config
	// General says whether the caller gets agent_run, beside its shortcuts.
	General bool
}

// Dispatcher runs the sub-agents of one agent. It is safe for concurrent use.
type Dispatcher struct {
	Deps
	tools      []ports.Tool
	lookup     ports.Tool
	background *background
	// briefed is set after the first message, and cut while the model's list of agents is not whole.
	briefed, cut atomic.Bool
	// listed is set once the model has been given that list.
	listed atomic.Bool
}

// New starts nothing.
func New(deps Deps) *Dispatcher {
	d := &Dispatcher{Deps: deps, background: newBackground()}
	if deps.General {
		d.tools, d.lookup = append(d.tools, d.runTool()), d.lookupTool()
	}
	for _, shortcut := range deps.Caller.Profile.Shortcuts.Agents {
		d.tools = append(d.tools, d.shortcutTool(shortcut))
	}
	return d
}

// Tools lists the tools on offer now.
func (d *Dispatcher) Tools() []ports.Tool {
	if d.cut.Load() {
		return append(d.tools[:len(d.tools):len(d.tools)], d.lookup)
	}
	return d.tools
}
