package ports

// Command is something a front end asks of a session. The set is closed: the
// types here, and Answer.
type Command interface{ isCommand() }

// Receipt confirms a command.
type Receipt struct {
	Turn int // the turn that it started or touched; 0 for none
	// Withdrawn is what a Withdraw took back, oldest first.
	Withdrawn []UserMessage
	// Rollback is what a Rollback did.
	Rollback *RollbackReport
	// Preview answers a PreviewPrompt.
	Preview *PromptPreview
}

// These start a turn. During one they fail with CodeTurnRunning.
type (
	// Prompt sends the agent a message.
	Prompt struct {
		Text   string
		Images []Image
		// MaxSteps limits the turn's model replies; 0 is no limit.
		MaxSteps int
		// MaxCost limits what the turn and its sub-agents spend, in US dollars; 0 is no limit.
		MaxCost float64
		// OutputSchema, if set, is a JSON Schema that the answer must match.
		OutputSchema []byte
	}
	// Retry takes up the last turn again, after it failed or was interrupted.
	Retry struct{}
	// RunShell runs the user's own command, unasked, and adds its output to the
	// conversation. The model is not called.
	RunShell struct{ Command string }
)

// These act on the running turn.
type (
	// Steer queues a message for the turn's next step. With no turn running it
	// fails with CodeNoTurn.
	Steer struct {
		Text   string
		Images []Image
	}
	// Withdraw takes back the messages that are still queued.
	Withdraw struct{}
	// Skip ends a sleep, or the wait before a retry, at once.
	Skip struct{}
	// Cancel interrupts the turn.
	Cancel struct{}
)

// These may come at any time.
type (
	// SetMode changes the approval mode for the calls that follow.
	SetMode struct{ Mode ApprovalMode }
	// Rename sets the title. An empty one goes back to the automatic title.
	Rename struct{ Title string }
)

// Reconfigure changes what a session runs with and keeps its conversation. It
// reads settings and model profiles again, even with no field set. During a turn
// it fails with CodeTurnRunning; when it fails, nothing has changed.
type Reconfigure struct {
	// Agent and Model are selectors, and Dir is absolute. Empty keeps the session's own.
	Agent, Model, Dir string
	// Effort is how hard the model thinks. Empty keeps the session's own, and DefaultEffort drops it.
	Effort string
	// AgentFile is the absolute path of a profile that beats all others, and is the
	// agent unless Agent names another.
	AgentFile string
	// Rebuild takes the agent's profile and instructions from disk again.
	Rebuild bool
}

func (Prompt) isCommand()      {}
func (Retry) isCommand()       {}
func (RunShell) isCommand()    {}
func (Steer) isCommand()       {}
func (Withdraw) isCommand()    {}
func (Skip) isCommand()        {}
func (Cancel) isCommand()      {}
func (SetMode) isCommand()     {}
func (Rename) isCommand()      {}
func (Reconfigure) isCommand() {}
func (Answer) isCommand()      {}
