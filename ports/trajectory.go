package ports

import "time"

// VerifyCommands is the setting that says, with commas between them, which commands verify a change.
const VerifyCommands TextKey = "trajectory.verify_commands"

// SessionTree is a stored session with its sub-agents, the oldest first.
type SessionTree struct {
	Session   SessionRecord `json:"session"`
	Items     []Item        `json:"items"`
	SubAgents []SessionTree `json:"sub_agents,omitempty"`
}

// Timeline is where the time and the tokens of a session's turns went.
type Timeline struct {
	Turns    []TimedTurn
	Findings []TurnFinding
	// Shown is the index in Turns of the one that was asked for.
	Shown int
}

// TimedTurn is a turn, as its steps in the order in which they began. A
// sub-agent's steps follow the call that started it.
type TimedTurn struct {
	Number int
	Prompt string
	// FirstSeq and LastSeq are those of its items.
	FirstSeq, LastSeq int
	Start, End        time.Time
	// Elapsed leaves out the time for which the turn stood still, such as before a retry.
	Elapsed time.Duration
	// Model, Tools, Wait and Idle do not overlap, and add up to Elapsed.
	Model, Tools, Wait, Idle time.Duration
	// Work adds up the replies and calls, also those that ran side by side.
	Work time.Duration
	// Usage includes that of its sub-agents.
	Usage Usage
	Steps []TimedStep
}

// StepKind says what took a step's time.
type StepKind string

// The step kinds.
const (
	StepModel      StepKind = "model.exchange"
	StepCompaction StepKind = "compaction"
	StepCall       StepKind = "tool.operation"
	StepAgent      StepKind = "sub_agent"
	StepWait       StepKind = "wait" // before a call: its approval, hooks and snapshot
)

// TimedStep is one stretch of a turn.
type TimedStep struct {
	// ID is unique in the session and its sub-agents. Parent is that of the call that started the step's sub-agent.
	ID, Parent string
	Kind       StepKind
	Depth      int
	// Name is the tool's or the model's. Title may hold a path or a command.
	Name  string
	Title Title
	// Fingerprint is the same for calls with the same tool and arguments.
	Fingerprint string
	Status      CallStatus
	Start       time.Time
	// Offset is how much of the turn had elapsed at Start.
	Offset, Took time.Duration
	Usage        Usage
}

// End is when a step was over.
func (s TimedStep) End() time.Time { return s.Start.Add(s.Took) }

// FindingRule names a kind of waste or risk.
type FindingRule string

// The rules, with what a finding's Amount is.
const (
	UnverifiedChange FindingRule = "unverified-change"            // files
	RepeatedCall     FindingRule = "repeated-tool-fingerprint"    // calls
	SlowFailure      FindingRule = "failed-attempt-critical-path" // percent of the turn
	LongWait         FindingRule = "approval-blocking-share"      // percent of the turn
	LostTokens       FindingRule = "retry-token-amplification"    // tokens
	NetZeroChurn     FindingRule = "net-zero-churn"               // files
	ContextLoad      FindingRule = "context-carrying-load"        // tokens
)

// TurnFinding is something in a turn that is worth a look.
type TurnFinding struct {
	Rule   FindingRule
	Turn   int
	Amount int
	// Step is the ID of the step that shows it, and Subject says what that did, or names a file.
	Step, Subject string
	Estimated     bool
}
