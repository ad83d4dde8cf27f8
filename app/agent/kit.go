package agent

import (
	"context"
	"slices"
	"sync"

	"icode/app/approval"
	"icode/app/goal"
	"icode/app/hooks"
	"icode/app/intel"
	"icode/app/mcp"
	"icode/app/subagent"
	"icode/app/toolrun"
	"icode/app/tools/shell"
	"icode/app/turn"
	"icode/app/workspace"
	"icode/ports"
)

// Session is the session that a kit is for.
type Session struct {
	ID      string
	Options ports.OpenOptions
	Store   ports.SessionStore
	Host    Host
	Goals   *goal.Keeper
}

// Host is the session as its agent sees it. Its methods wait for the session's
// goroutine, so Build and Runtime, which run on it, must not call them.
type Host struct {
	turn.Journal
	ports.Spiller
	ports.Person
	ports.Scheduler
	subagent.Sessions
	Conversations
	Requests
	Inbox
	Modes
	FileChanges
	Listener
}

// Conversations gives every item, whole; a journal's Items may lack the text of compacted ones.
type Conversations interface {
	Conversation(context.Context) ([]ports.Item, error)
}

// Requests is told of what is asked of models.
type Requests interface {
	// Sending announces a request of the conversation, with the id of the model's profile.
	Sending(model string, request ports.Request)
	// Spend counts a request that is no part of the conversation.
	Spend(ports.Usage)
}

// Inbox holds the messages that come while a turn runs.
type Inbox interface {
	// Take removes and returns them.
	Take() []ports.UserMessage
}

// Modes is the approval mode, which people change while a turn runs.
type Modes interface {
	// Mode is the narrower of the session's own and that of the messages that it works for.
	Mode() ports.ApprovalMode
	Cause() ports.Cause
	// LeavePlan ends plan mode, for the given mode or else the one before it.
	LeavePlan(ports.ApprovalMode)
}

// FileChanges is what a session knows of its files. For a sub-agent it is nothing.
type FileChanges interface {
	// News removes and returns the notices of changes that the model has yet to be told, with that of the goal.
	News() []ports.Notice
	// Changed lists the paths that the agent has changed, by whatever means.
	Changed() []string
	// ChangedSince lists its net changes since a turn began, from the working directory.
	ChangedSince(turn int) []ports.Difference
}

// Listener announces again what has changed.
type Listener interface {
	RuntimeChanged()
	JobsChanged()
}

// Kit is what outlives an agent in a session: each agent is built from the same one.
type Kit struct {
	Session
	Clock ports.Clock
	// Budget and Recorder also cover the session's sub-agents.
	Budget   *turn.Budget
	Recorder toolrun.Recorder
	// Jobs is for the session to close.
	Jobs *shell.Jobs

	approvals  *approval.State
	hooks      *hooks.Shared
	servers    *mcp.Pool
	family     *subagent.Family
	lateErrors intel.Late
	warned     sync.Map // of ports.Warning

	caller *Agent // nil for a main agent
	depth  int
	// callers names the sub-agents between the main agent and this one.
	callers []string
}

// NewKit makes the kit of a main agent's session. It starts nothing.
func NewKit(deps *workspace.Deps, session Session, recorder toolrun.Recorder) *Kit {
	return &Kit{
		Session: session, Clock: deps.Clock, Budget: &turn.Budget{Goal: session.Goals.Allowance}, Recorder: recorder,
		Jobs:      shell.NewJobs(session.Host.JobsChanged),
		approvals: approval.NewState(), hooks: &hooks.Shared{}, servers: mcp.NewPool(deps.MCP, deps.Clock),
		family: &subagent.Family{}, depth: deps.Depth,
	}
}

// SubKit makes the kit of a session in which one of the agent's sub-agents works.
// It has shell jobs of its own, and is in its caller's mode at every moment.
func (a *Agent) SubKit(session Session) *Kit {
	k := a.kit
	session.Host.Modes, session.Host.Scheduler = k.Host.Modes, k.Host.Scheduler
	return &Kit{
		Session: session, Clock: k.Clock, Budget: k.Budget, Recorder: k.Recorder,
		Jobs:      shell.NewJobs(session.Host.JobsChanged),
		approvals: k.approvals, hooks: k.hooks, servers: k.servers, family: k.family,
		caller: a, depth: k.depth + 1, callers: a.chain(),
	}
}

// unsaid leaves out the warnings that were given for an earlier agent of the session.
func (k *Kit) unsaid(warnings []ports.Warning) []ports.Warning {
	return slices.DeleteFunc(slices.Clone(warnings), func(warning ports.Warning) bool {
		_, said := k.warned.LoadOrStore(warning, true)
		return said
	})
}
