package ports

import (
	"context"
	"time"
)

// Workflows finds, checks and runs the user's workflows.
type Workflows interface {
	// List runs no code. The warnings name what could not be read.
	List(ctx context.Context, dir string) ([]WorkflowListing, []Warning)
	// Read gives a workflow's source, for a person to review. It runs no code.
	Read(ctx context.Context, dir, id string) (WorkflowSource, error)
	// Start returns once a run has passed its checks and begun. The run ends with the context.
	// Observe gets one event at a time, and must not wait.
	Start(ctx context.Context, request WorkflowRequest, observe func(WorkflowEvent)) (WorkflowRun, error)
	// Runs lists the runs in a directory, newest first.
	Runs(dir string) ([]WorkflowRecord, error)
	// Replay passes on the events of a stored run, as far as it came. It runs no code.
	Replay(runID string, observe func(WorkflowEvent)) error
}

// WorkflowRun is a run in progress. It is safe for concurrent use.
type WorkflowRun interface {
	// Wait returns once the run's processes and sessions have ended.
	Wait() WorkflowResult
	// Retry takes up an activation that is in NodeAwaitingRetry.
	Retry(activation string)
	Answer(ctx context.Context, answer Answer) error
	// SetMode changes the approval mode of the run's agents.
	SetMode(ApprovalMode)
}

// The error codes of workflows. A run that does not complete has its outcome as its code.
const (
	CodeWorkflowNotFound Code = "workflow_not_found"
	CodeRunNotFound      Code = "run_not_found"
	CodeNotConfirmed     Code = "not_confirmed"
	CodeSpecChanged      Code = "spec_changed"
	CodeLoadFailed       Code = "load_failed"
)

// WorkflowListing is a workflow as a list shows it.
type WorkflowListing struct {
	ID     string `json:"id"`
	Source string `json:"source"` // project, global or builtin
	Layout string `json:"layout"` // file or package
	// Title is known only once the workflow has been trusted as it is.
	Title string `json:"title"`
	Path  string `json:"path"` // of the entry
}

// WorkflowSource is a workflow as it was read at one moment.
type WorkflowSource struct {
	WorkflowListing
	Text string
	// Files has the SHA-256 of the entry and of each file that belongs to it, by slash path from the entry's folder.
	Files map[string]string
	// Digest changes with any of Files.
	Digest  string
	Trusted bool
}

// WorkflowRequest says what to run, and how.
type WorkflowRequest struct {
	Dir, ID, Input string
	// Session selects the workflow session that gets the new run. Empty starts one.
	Session string
	// Resume continues a run: the one that Run selects, or else the latest of Session or of the workflow in Dir.
	Resume bool
	Run    string
	// Trust confirms the workflow as it is. With Reviewed, it must still have that Digest.
	Trust    bool
	Reviewed string
	// Model is for the agents that have none of their own.
	Model string
	Mode  ApprovalMode
	// Attended says that a person is there to answer questions and to retry nodes.
	Attended bool
	// MaxCost limits what the run's agents spend, in US dollars. At 0 a resumed run keeps its limit.
	MaxCost float64
}

// RunOutcome is how a run ended.
type RunOutcome string

// The outcomes of a run.
const (
	RunCompleted     RunOutcome = "completed"
	RunNodeFailed    RunOutcome = "node_failed"
	RunLoopExhausted RunOutcome = "loop_exhausted"
	RunCancelled     RunOutcome = "cancelled"
	RunWorkerLost    RunOutcome = "worker_lost"
	RunStorageFailed RunOutcome = "storage_failed"
	RunOrphaned      RunOutcome = "orphaned" // its process ended without a word
	RunActive        RunOutcome = "running"
)

// The reasons for which a run is cancelled, other than a person's wish.
const (
	ReasonDeadline = "deadline_exceeded"
	ReasonMaxCost  = "max_cost"
)

// RunEnding is how and where a run ended.
type RunEnding struct {
	Outcome RunOutcome `json:"outcome"`
	Reason  string     `json:"reason"`
	Node    string     `json:"node_id"`
	Error   string     `json:"error"`
}

// WorkflowRecord is what is known of a run without reading its nodes.
type WorkflowRecord struct {
	ID       string    `json:"run_id"`
	Session  string    `json:"session_id"`
	Workflow string    `json:"workflow_id"`
	Title    string    `json:"title"`
	Dir      string    `json:"cwd"`
	Started  time.Time `json:"started_at"`
	// Status and Updated are set in a list.
	Status  RunOutcome `json:"outcome,omitempty"`
	Updated time.Time  `json:"updated_at,omitzero"`
}

// WorkflowStart opens a run, and again each time that it is resumed.
type WorkflowStart struct {
	WorkflowRecord
	Manifest Manifest `json:"manifest"`
	Input    string   `json:"input"`
	Model    string   `json:"model,omitempty"`
	MaxCost  float64  `json:"max_cost,omitempty"`
}

// WorkflowResult is what a run came to.
type WorkflowResult struct {
	Run WorkflowRecord
	RunEnding
	Outputs  []NodeOutput
	Cost     float64 // with that of its earlier parts
	Duration time.Duration
	// Printed is what the workflow wrote outside its nodes.
	Printed WorkerOutput
}

// WorkflowEvent is something that happened in a run. One pointer or text is set, beside Activation.
type WorkflowEvent struct {
	Started *WorkflowStart `json:"started,omitempty"`
	Changed *Activation    `json:"-"`
	Ended   *RunEnding     `json:"ended,omitempty"`
	// Spent is an amount in US dollars that adds to the run's cost.
	Spent float64 `json:"spent,omitempty"`

	// Activation is the id of the one that the rest is about, if any.
	Activation string       `json:"activation,omitempty"`
	Emitted    string       `json:"emitted,omitempty"`
	Printed    string       `json:"printed,omitempty"`
	Failed     *NodeFailure `json:"failed,omitempty"`
	// Session is the id of the one in which an agent works.
	Session string `json:"session,omitempty"`
	// Opened is that session as an attempt finds it.
	Opened *Snapshot `json:"-"`
	// Event is one of that session, a question's opening or closing, or a warning.
	Event Event `json:"-"`
}

// NodeOptions makes a session that of a workflow's agent node.
type NodeOptions struct {
	// Model, if set, beats the agent's own.
	Model string
	// Instructions are added to the system prompt.
	Instructions string
	Meter        CostMeter
}
