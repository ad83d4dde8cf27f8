package ports

import "encoding/json"

// Manifest is a workflow's graph as its Python program declared it.
type Manifest struct {
	Version     int            `json:"schema_version"`
	Title       string         `json:"title"`
	Description string         `json:"description,omitempty"`
	Start       string         `json:"start"`
	Outputs     []string       `json:"outputs"`
	Nodes       []GraphNode    `json:"nodes"`
	Edges       []GraphEdge    `json:"edges"`
	Warnings    []GraphWarning `json:"warnings,omitempty"`
}

// GraphNodeKind says what does a node's work.
type GraphNodeKind string

// The kinds of node.
const (
	PythonNode GraphNodeKind = "python"
	AgentNode  GraphNodeKind = "agent"
	JoinNode   GraphNodeKind = "join"
	LoopNode   GraphNodeKind = "loop"
)

// GraphNode is a node of a workflow.
type GraphNode struct {
	ID   string        `json:"id"`
	Kind GraphNodeKind `json:"kind"`
	// Parent is the loop whose body it is in, if any.
	Parent  string    `json:"parent_loop,omitempty"`
	Timeout float64   `json:"timeout,omitempty"` // of an attempt, in seconds; 0 for none
	Retry   NodeRetry `json:"retry"`
	// Function is set for a Python node, and for a join that combines its sources itself.
	Function *NodeFunction `json:"callable,omitempty"`
	Agent    *NodeAgent    `json:"agent,omitempty"`
	Loop     *NodeLoop     `json:"loop,omitempty"`
}

// NodeRetry says how often a node is tried, and how many seconds lie between attempts.
type NodeRetry struct {
	MaxAttempts int     `json:"max_attempts"`
	Backoff     float64 `json:"backoff"`
}

// NodeFunction describes a Python function.
type NodeFunction struct {
	Name  string `json:"name"`
	Async bool   `json:"async,omitempty"`
}

// NodeAgent is who works in an agent node.
type NodeAgent struct {
	Profile      string `json:"profile"`
	Model        string `json:"model,omitempty"`
	Instructions string `json:"instructions_suffix,omitempty"`
}

// NodeLoop is how a loop goes round.
type NodeLoop struct {
	Entry         string `json:"entry"`
	Exit          string `json:"exit"`
	MaxIterations int    `json:"max_iterations"`
	OnExhausted   string `json:"on_exhausted"` // continue or fail
}

// GraphEdge carries a node's value to another. If it is conditional, Python decides whether the value passes.
type GraphEdge struct {
	From        string `json:"src"`
	To          string `json:"dst"`
	Conditional bool   `json:"conditional,omitempty"`
}

// GraphWarning is something in a graph that is allowed, and may not be meant.
type GraphWarning struct {
	Code    string `json:"code"`
	Node    string `json:"node_id"`
	Message string `json:"message"`
}

// NodeValue is what passes along an edge.
type NodeValue struct {
	Text string          `json:"text"`
	Data json.RawMessage `json:"data"`
}

// NodeOutput is a value with the activation that gave it.
type NodeOutput struct {
	Node       string `json:"node_id"`
	Activation string `json:"activation_id"`
	NodeValue
}

// NodeState is how far an activation has come.
type NodeState string

// The states of an activation.
const (
	NodePending       NodeState = "pending"
	NodeRunning       NodeState = "running"
	NodeRetrying      NodeState = "retrying"
	NodeAwaitingRetry NodeState = "awaiting_retry"
	NodeCompleted     NodeState = "completed"
	NodeFailed        NodeState = "failed"
	NodeSkipped       NodeState = "skipped"
	NodeCancelled     NodeState = "cancelled"
)

// Activation is one pass through a node. A node in a loop has one for each round.
type Activation struct {
	ID      string // node@iter#round
	Node    string
	Round   int
	State   NodeState
	Attempt int
	// Restored says that it was completed before the run was resumed.
	Restored      bool
	Input, Output *NodeValue
	Failure       *NodeFailure // of the latest attempt
}

// FailureClass says what kind of thing went wrong in a node.
type FailureClass string

// The classes of failure.
const (
	PythonException FailureClass = "python_exception"
	PythonTimeout   FailureClass = "python_timeout"
	AgentTransient  FailureClass = "agent_transient"
	AgentTimeout    FailureClass = "agent_timeout"
	AgentLasting    FailureClass = "agent_non_transient"
	EvaluationError FailureClass = "evaluation_error"
	AskUnavailable  FailureClass = "ask_unavailable"
	ValueTooLarge   FailureClass = "value_too_large"
	LoopNoValue     FailureClass = "loop_no_value"
	WorkerLost      FailureClass = "worker_lost"
)

// NodeFailure is why an attempt failed.
type NodeFailure struct {
	Class   FailureClass `json:"class"`
	Message string       `json:"message"`
	// File and Line are the place in the user's code, if that is known.
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitempty"`
	Trace string `json:"traceback,omitempty"`
}

func (f *NodeFailure) Error() string { return f.Message }

// NodeStep is a part of an activation that is done, and stored, as a whole.
type NodeStep string

// The steps, in their order.
const (
	StepWork  NodeStep = "work"  // the function, the agent or the join
	StepUntil NodeStep = "until" // a loop's test, after each round
	StepRoute NodeStep = "route" // the conditions of the edges that leave the node
)

// StepKey names a step within a run.
type StepKey struct {
	Node  string   `json:"node"`
	Round int      `json:"round"`
	Step  NodeStep `json:"step"`
}

// StepResult is what a step gave.
type StepResult struct {
	Value NodeValue `json:"value,omitzero"`
	// Stop is the answer of a loop's test.
	Stop bool `json:"stop,omitempty"`
	// Passed lists the targets of the conditional edges that take the value.
	Passed []string `json:"passed,omitempty"`
}
