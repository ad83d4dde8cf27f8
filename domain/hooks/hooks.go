// Package hooks holds the rules for the user's own programs that run at events
// of a session: how their files are read, which of them apply, what they are
// told and what they may answer.
package hooks

import (
	"time"

	"icode/ports"
)

// Event is a moment at which hooks run.
type Event string

// The events.
const (
	SessionStart      Event = "session_start"
	SessionRestored   Event = "session_restored"
	SessionEnd        Event = "session_end"
	PromptSubmit      Event = "user_prompt_submit"
	Interrupt         Event = "user_interrupt"
	BeforeTurn        Event = "before_turn"
	AfterTurn         Event = "after_turn"
	BeforeToolCall    Event = "before_tool_call"
	AfterToolCall     Event = "after_tool_call"
	ToolError         Event = "tool_error"
	ApprovalRequested Event = "approval_requested"
	ApprovalResolved  Event = "approval_resolved"
	SubAgentStart     Event = "sub_agent_start"
	SubAgentEnd       Event = "sub_agent_end"
	PreCompact        Event = "pre_compact"
	WorkflowStart     Event = "workflow_run_start"
	WorkflowEnd       Event = "workflow_run_end"
	// Answered is a plugin's Stop, which no hooks file can name. A block sends the model back to work.
	Answered Event = "answered"
)

func events() []Event {
	return []Event{
		SessionStart, SessionRestored, SessionEnd, PromptSubmit, Interrupt, BeforeTurn, AfterTurn,
		BeforeToolCall, AfterToolCall, ToolError, ApprovalRequested, ApprovalResolved,
		SubAgentStart, SubAgentEnd, PreCompact, WorkflowStart, WorkflowEnd,
	}
}

// Gates reports whether a hook can stop what the event announces.
func (e Event) Gates() bool { return e == PromptSubmit || e == BeforeToolCall }

// Mode says who waits for a hook.
type Mode string

// The modes.
const (
	Blocking      Mode = "blocking"        // whatever the event announces
	Async         Mode = "async"           // the end of the turn
	FireAndForget Mode = "fire_and_forget" // nobody
)

// OnError is what a hook's failure leads to.
type OnError string

// The consequences of a failure.
const (
	Warn   OnError = "warn"
	Ignore OnError = "ignore"
	Block  OnError = "block"
)

// Hook is one entry of a hooks file.
type Hook struct {
	ID          string
	File        string
	Description string
	Event       Event
	Match       Match
	Run         Run
	// Foreign is set for the hook of a plugin.
	Foreign *Foreign

	Mode    Mode
	Timeout time.Duration
	OnError OnError
	Detach  bool // it outlives icode, and has no limits
	Durable bool // if it is cut short by an exit, a later session runs it again
}

// Guards reports whether a hook can stop a prompt or a call.
func (h Hook) Guards() bool { return h.Mode == Blocking && h.Event.Gates() }

// defaultOnError makes a guard that fails stop what it could not check.
func (h Hook) defaultOnError() OnError {
	if h.Guards() {
		return Block
	}
	return Warn
}

// Compiler makes the test for a regular expression.
type Compiler func(pattern string) (matches func(string) bool, err error)

// Checks is what reading a hook needs from elsewhere.
type Checks struct {
	Compile Compiler
	Tools   ports.ToolCatalog
	// Kind and Name fail for what no tool has.
	Kind func(tools ports.ToolCatalog, kind string) error
	Name func(tools ports.ToolCatalog, kind ports.ToolKind, name string) error
}

// File is what a hooks file holds.
type File struct {
	Hooks    []Hook // the enabled ones
	settings ports.Node
}

// Settings applies to all hooks of a session.
type Settings struct {
	ShutdownGrace time.Duration
	MaxParallel   int
	RetryAge      time.Duration
	MaxStarts     int
}

// Set is the hooks of several files, in the order in which they run.
type Set struct {
	Hooks []Hook
	Settings
}

// Merge joins files. An earlier one's hooks run first, and each of its settings wins.
func Merge(files []File) Set {
	set := Set{Settings: defaultSettings()}
	for i, file := range files {
		set.Hooks = append(set.Hooks, file.Hooks...)
		set.Settings = new(parser).settings(files[len(files)-1-i].settings, set.Settings)
	}
	return set
}

func defaultSettings() Settings {
	return Settings{ShutdownGrace: 5 * time.Second, MaxParallel: 4, RetryAge: time.Minute, MaxStarts: 3}
}
