package ports

import (
	"context"
	"iter"
	"time"
)

// Session is one conversation, and the whole contract between the core and a
// front end. It is safe for concurrent use.
type Session interface {
	// Do returns once a command is accepted; what follows arrives as events.
	Do(ctx context.Context, command Command) (Receipt, error)
	// Watch returns the state now and every event after it, until the context
	// ends or the session closes. A slow reader gets merged deltas and loses
	// nothing else.
	Watch(ctx context.Context) (Snapshot, iter.Seq[Event])
	// State is cheap: it reads nothing from the store. That of a closed session is empty.
	State() SessionState
	// Close gives up the caller's hold on a session from a Hub. Any other session
	// interrupts its turn, stops its processes and frees its claim.
	Close() error
}

// OpenOptions says which session to open, and how.
type OpenOptions struct {
	Surface Surface
	// Resume selects a stored session. Empty starts a new one, which is stored
	// with its first prompt.
	Resume string
	// Reconfigure must name a Dir for a new session; its empty selectors take the defaults.
	Reconfigure
	Mode ApprovalMode
	// Worktree opens the session in a new worktree of Dir's checkout, which takes as long as
	// the project's set-up command. A resumed session that has one already stays in it.
	Worktree bool
	// Attended says that a person is there to answer questions.
	Attended bool
	// AskTimeout, if set, replaces the setting that limits the wait for answers
	// to the agent's own questions; 0 is no limit.
	AskTimeout *time.Duration
	// StoreAtOnce stores a new session before its first prompt, for a front end
	// that hands out its id.
	StoreAtOnce bool
	// Files, if set, replaces the disk for the file tools, as an editor's buffers do.
	Files Files
	// ExtraDirs are absolute folders that belong to the workspace beside Dir.
	ExtraDirs []string
	// MCPServers are the front end's own, beside those that the user has configured.
	MCPServers []MCPServer
	// Meter, if set, counts and limits what this session spends together with others.
	Meter CostMeter
	// Node is set if the session does the work of a workflow's node.
	Node *NodeOptions

	isCommand struct{} //nolint:unused // hides the method of Reconfigure, which would make these options a Command
}

// SessionState is a session at one moment, without its conversation.
type SessionState struct {
	Info    SessionInfo
	Todos   []Todo
	Usage   UsageTotals
	Runtime Runtime
	Jobs    []Job
	// Scheduled is shared with the session: read, never change.
	Scheduled []CronJob
	Goals     Goals
	// Check is the standing one, which holds a turn that brings none.
	Check Check
	// Chosen is what a new session needs to run as this one does. Its model and
	// effort are set only if the user has picked them.
	Chosen Reconfigure

	Turn      int // the latest that has items; 0 for none
	Running   bool
	Questions []Question // those that are open
	// LastReply is the usage of the model's latest reply.
	LastReply Usage
	// CutOff is set if the conversation ends with a reply that reached the output limit.
	CutOff bool
}

// Snapshot is a session at one moment.
type Snapshot struct {
	Info     SessionInfo
	Items    []Item // shared with the session: read, never change
	Todos    []Todo
	Usage    UsageTotals
	Runtime  Runtime
	Jobs     []Job
	Goals    Goals
	Warnings []Warning // those that came while nobody was watching
	// Running replays the unfinished part of a turn in progress: its TurnStarted,
	// the reply so far, the calls without results, the open questions and the
	// queue. It is nil when idle.
	Running []Event
}

// SessionInfo is what a session is running with. It is also an Event, sent when it changes.
type SessionInfo struct {
	ID         string `json:"session_id"`
	Title      string `json:"title,omitempty"`
	Dir        string `json:"cwd"`
	Agent      string `json:"agent"`
	AgentLabel string `json:"agent_label"`
	Model      string `json:"model"` // the profile's id
	ModelLabel string `json:"model_label"`
	// ModelBound is set when the agent has its own model, which cannot be switched.
	ModelBound bool         `json:"model_bound,omitempty"`
	Mode       ApprovalMode `json:"mode"`
	Vision     bool         `json:"vision"`
	Resumed    bool         `json:"resumed"`
	// Effort is how hard the model thinks, or empty if that is left to its server. Efforts is the choice.
	Effort  string   `json:"effort,omitempty"`
	Efforts []string `json:"efforts,omitempty"`

	Persona PersonaInfo `json:"persona,omitzero"`
}

// UsageTotals is what a session has spent and how full its window is. It is also an Event.
type UsageTotals struct {
	Session       Usage `json:"session"`
	ContextTokens int   `json:"context_tokens"`
	ContextWindow int   `json:"context_window"`
}
