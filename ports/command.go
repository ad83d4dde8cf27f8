package ports

import (
	"context"
	"encoding/json"
)

// Command is something a front end asks of a session. The set is closed, and Commands lists it.
//
//sumtype:decl
type Command interface{ isCommand() }

// Receipt confirms a command.
type Receipt struct {
	Turn int // the turn that it started or touched; 0 for none
	// Serial counts the turns run since the session opened. Unlike Turn, it is new
	// for a retry and a compaction too.
	Serial int
	// Withdrawn is what a Withdraw took back, oldest first.
	Withdrawn []UserMessage
	// Rollback is what a Rollback did.
	Rollback *RollbackReport
	// Preview answers a PreviewPrompt.
	Preview *PromptPreview
	// Scheduled is the job that a Schedule added.
	Scheduled *CronJob
	// Relayed answers a Relay. The question is open while it runs.
	Relayed func(context.Context) (Answer, error)
	// JobOutput answers a ReadJob.
	JobOutput string
	// Aside answers an AskAside, Context a MeasureContext and Permissions a ReadPermissions.
	Aside       Aside
	Context     *ContextUse
	Permissions *Permissions
}

// These start a turn. During one they fail with CodeTurnRunning.
type (
	// Prompt sends the agent a message.
	Prompt struct {
		Text   string  `json:"text,omitempty"`
		Images []Image `json:"images,omitempty"`
		// MaxSteps limits the turn's model replies; 0 is no limit.
		MaxSteps int `json:"max_steps,omitempty"`
		// MaxCost limits what the turn and its sub-agents spend, in US dollars; 0 is no limit.
		MaxCost float64 `json:"max_cost,omitempty"`
		// OutputSchema, if set, is a JSON Schema that the answer must match.
		OutputSchema json.RawMessage `json:"output_schema,omitempty"`
		// Check, if set, takes the place of the standing check, and runs whether or not files have changed.
		Check Check `json:"check,omitzero"`
		// MaxRounds is how often a failed check goes back to the model; nil leaves it to the settings.
		MaxRounds *int `json:"max_rounds,omitempty"`
		// Goal, if set, has further turns follow until it is met. The limits then hold for all of them together.
		Goal *GoalStart `json:"goal,omitempty"`
	}
	// Retry takes up the last turn again, with the same limits, after it failed or was interrupted.
	Retry struct{}
)

// These act on the running turn.
type (
	// Steer queues a message for the turn's next step. With no turn running it
	// fails with CodeNoTurn.
	Steer struct {
		Text   string  `json:"text,omitempty"`
		Images []Image `json:"images,omitempty"`
	}
	// Withdraw takes back the user's messages that are still queued.
	Withdraw struct{}
	// Skip ends a sleep, or the wait before a retry, at once.
	Skip struct{}
	// Cancel interrupts the turn.
	Cancel struct{}
)

// These may come at any time.
type (
	// Send steers the running turn, or else starts one.
	Send struct {
		Text   string  `json:"text,omitempty"`
		Images []Image `json:"images,omitempty"`
		// From names the sender, unless that is the user. Such a message is never
		// the user's word: it invokes no prompt command, and the judge does not see it.
		From string `json:"from,omitempty"`
		// Envelope, beside From, limits the work that the message causes.
		Envelope *Envelope `json:"envelope,omitempty"`
	}
	// RunShell runs the user's own command, unasked, and adds its output to the conversation:
	// beside the running turn, which then ends no sooner, or else in a turn that calls no model.
	RunShell struct {
		Command string `json:"command,omitempty"`
	}
	// RefreshRuntime reads the prompt commands from disk again, for State.
	RefreshRuntime struct{}
	// SetMode changes the approval mode for the calls that follow.
	SetMode struct {
		Mode ApprovalMode `json:"mode,omitempty"`
	}
	// Rename sets the title. An empty one goes back to the automatic title.
	Rename struct {
		Title string `json:"title,omitempty"`
	}
)

// Reconfigure changes what a session runs with and keeps its conversation. It
// reads settings and model profiles again, even with no field set. During a turn
// it fails with CodeTurnRunning; when it fails, nothing has changed. An agent
// with a model of its own refuses another.
type Reconfigure struct {
	// Agent and Model are selectors, and Dir is absolute. Empty keeps the session's own.
	Agent string `json:"agent,omitempty"`
	Model string `json:"model,omitempty"`
	Dir   string `json:"cwd,omitempty"`
	// Effort is how hard the model thinks. Empty keeps the session's own, and DefaultEffort drops it.
	Effort string `json:"effort,omitempty"`
	// AgentFile is the absolute path of a profile that beats all others, and is the
	// agent unless Agent names another.
	AgentFile string `json:"agent_file,omitempty"`
	// Persona is a card's id, or NoPersona. Only a session with no conversation yet can take another.
	Persona string `json:"persona,omitempty"`
	// Room, beside a new Persona, makes the session that persona's in a room.
	Room string `json:"room,omitempty"`
	// AddDir is an absolute folder that joins the workspace until the session closes.
	AddDir string `json:"add_dir,omitempty"`
	// Rebuild takes the agent's profile and instructions from disk again.
	Rebuild bool `json:"rebuild,omitempty"`
}

func (Send) isCommand()           {}
func (RefreshRuntime) isCommand() {}
func (Prompt) isCommand()         {}
func (Retry) isCommand()          {}
func (RunShell) isCommand()       {}
func (Steer) isCommand()          {}
func (Withdraw) isCommand()       {}
func (Skip) isCommand()           {}
func (Cancel) isCommand()         {}
func (SetMode) isCommand()        {}
func (Rename) isCommand()         {}
func (Reconfigure) isCommand()    {}
func (Answer) isCommand()         {}
