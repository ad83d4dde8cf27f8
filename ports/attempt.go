package ports

import "context"

// CodeNonePassed says that no attempt at a task passed.
const CodeNonePassed Code = "no_attempt_passed"

// TryRequest asks for several attempts at one task, each in a worktree of its own.
type TryRequest struct {
	Task string
	// Models are selectors. With none, the attempts take the model that a new session would.
	Models []string
	// Each is how many attempts each model makes; 0 is 1, or 2 if there is only one model.
	Each  int
	Check Check
	// Jobs is how many run at a time, and MaxCost what they may spend together in US dollars. 0 is no limit.
	Jobs    int
	MaxCost float64
}

// AttemptState is how far an attempt has come, or how it has ended.
type AttemptState string

// The states of an attempt.
const (
	AttemptPreparing AttemptState = "preparing"
	AttemptQueued    AttemptState = "queued"
	AttemptWorking   AttemptState = "working"
	// AttemptPassed has passed its check, and AttemptFinished had none.
	AttemptPassed      AttemptState = "passed"
	AttemptFinished    AttemptState = "finished"
	AttemptCheckFailed AttemptState = "check_failed"
	AttemptFailed      AttemptState = "failed"
	AttemptStopped     AttemptState = "stopped"
)

// Attempt is one session's go at a task.
type Attempt struct {
	Number int    `json:"number"` // from 1, in the order of the models
	Model  string `json:"model"`
	// SessionID and Worktree are empty for one that was stopped before it began.
	SessionID string       `json:"session_id"`
	Worktree  string       `json:"worktree"`
	State     AttemptState `json:"result"`
	// Step is what it is doing.
	Step        string `json:"-"`
	CheckPassed bool   `json:"check_passed"`
	// TestsTouched names the test files that it changed or deleted.
	TestsTouched []string `json:"tests_touched,omitempty"`
	Files        int      `json:"files"`
	Added        int      `json:"added"`
	Removed      int      `json:"removed"`
	Seconds      float64  `json:"duration"`
	Usage        Usage    `json:"usage"`
	Answer       string   `json:"answer,omitempty"`
	Error        *Error   `json:"error,omitempty"`
}

// TryState is some attempts at one moment.
type TryState struct {
	// Attempts is in the order of their numbers, and best first once Done is set.
	Attempts []Attempt
	// Questions are those that are open, in all the attempts.
	Questions []Question
	Warnings  []Warning
	Done      bool
	// Err says why the attempts could not begin. Nothing is left of them then.
	Err *Error
	// Version grows with each change.
	Version int
}

// Try is some attempts, running or ended. It is safe for concurrent use.
type Try interface {
	Request() TryRequest
	// After waits for a state later than a version, or for the context to end.
	After(ctx context.Context, version int) TryState
	Answer(Answer)
	// Stop interrupts the attempts, and does not wait.
	Stop()
}
