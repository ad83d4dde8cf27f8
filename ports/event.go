package ports

import (
	"encoding/json"
	"time"
)

// Event is something that happened in a session. The set is closed, and Events lists it.
//
//sumtype:decl
type Event interface{ isEvent() }

// TurnStarted opens a turn. Exactly one TurnEnded follows.
type TurnStarted struct {
	Turn int       `json:"turn"`
	At   time.Time `json:"at"`
}

// Outcome is how a turn ended.
type Outcome string

// The outcomes.
const (
	TurnOK          Outcome = "ok"
	TurnInterrupted Outcome = "interrupted"
	TurnFailed      Outcome = "failed"
)

// TurnEnded closes a turn. Every call of the turn has its result by then.
type TurnEnded struct {
	Turn    int     `json:"turn"`
	Outcome Outcome `json:"outcome"`
	Answer  string  `json:"answer"`
	// Output is the answer as JSON, where the prompt had a schema.
	Output     json.RawMessage `json:"output,omitempty"`
	Error      *Error          `json:"error,omitempty"` // set when it failed
	ToolCalls  int             `json:"tool_calls"`
	Usage      Usage           `json:"usage"`
	DurationMS int64           `json:"duration_ms"`
	// Check is set if the prompt had a check, or a standing one ran.
	Check *CheckResult `json:"check,omitempty"`
	// Goal is the goal as the turn has left it, if the turn worked on one.
	Goal *Goal `json:"goal,omitempty"`
	// Continues is set if another turn starts at once, for that goal or the next.
	Continues bool `json:"continues,omitempty"`
	// Late is what was queued too late for this turn, and starts the next at once.
	Late []UserMessage `json:"late,omitempty"`
	// Unsent is what was still queued when the turn failed or was interrupted.
	Unsent []UserMessage `json:"unsent,omitempty"`
	// Serial is that of the Receipt of the command that started the turn.
	Serial int `json:"-"`
}

// LeavesIdle reports whether no turn follows by itself.
func (e TurnEnded) LeavesIdle() bool { return len(e.Late) == 0 && !e.Continues }

// ItemStored announces a completed item, after it is on disk. A reply replaces
// the deltas before it, and a result ends its call.
type ItemStored struct {
	Item Item `json:"item"`
}

// CallStarted announces a call. Every result has one before it.
type CallStarted struct {
	CallInfo
	Arguments string `json:"arguments"`
	Preview   View   `json:"preview,omitzero"`
}

// CallOutput is output of a call that is still running. A slow reader may get
// only its last part.
type CallOutput struct {
	CallID string `json:"call_id"`
	Text   string `json:"text"`
}

// Waiting says that the model has been silent for a while.
type Waiting struct {
	SilentMS int64 `json:"silent_ms"`
}

// Retrying says that a request failed and will be sent again. The deltas since
// the last stored reply are void.
type Retrying struct {
	Attempt int    `json:"attempt"` // the retry about to be made, from 1
	Max     int    `json:"max"`
	WaitMS  int64  `json:"wait_ms"`
	Reason  string `json:"reason"`
	Detail  string `json:"detail,omitempty"`
}

// Queued lists the messages that are waiting for the turn's next step.
type Queued struct {
	Messages []UserMessage `json:"messages"`
}

// QuestionOpened asks a person something. It comes again, with the same ID,
// when the question changes. Exactly one QuestionClosed follows.
type QuestionOpened struct {
	Question
}

// QuestionClosed says that a question was answered, timed out or withdrawn.
type QuestionClosed struct {
	ID string `json:"question_id"`
}

func (SessionInfo) isEvent()    {}
func (Runtime) isEvent()        {}
func (Queued) isEvent()         {}
func (QuestionOpened) isEvent() {}
func (QuestionClosed) isEvent() {}
func (TurnStarted) isEvent()    {}
func (TurnEnded) isEvent()      {}
func (ItemStored) isEvent()     {}
func (CallStarted) isEvent()    {}
func (CallOutput) isEvent()     {}
func (Waiting) isEvent()        {}
func (Retrying) isEvent()       {}
func (Delta) isEvent()          {}
func (UsageTotals) isEvent()    {}
func (Warning) isEvent()        {}
