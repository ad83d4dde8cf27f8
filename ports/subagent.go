package ports

// The settings of sub-agents.
const (
	SubAgentProfile   TextKey = "subagent.default_profile"
	SubAgentModel     TextKey = "subagent.default_model"
	SubAgentTools     ListKey = "subagent.allowed_tools"
	SubAgentTimeout   IntKey  = "subagent.timeout_ms"          // 0: no limit
	SubAgentMaxDirect IntKey  = "subagent.max_direct_children" // 0: no limit
	SubAgentMaxTotal  IntKey  = "subagent.max_total_subagents" // 0: no limit
	SubAgentMaxDepth  IntKey  = "subagent.max_depth"
)

// Shortcuts is the sub-agents that a profile offers as tools of their own.
type Shortcuts struct {
	// MaxConcurrency limits all of the agent's sub-agents together; 0 leaves that to the settings.
	MaxConcurrency int        `json:"max_concurrency,omitempty"`
	Agents         []Shortcut `json:"agents,omitempty"`
}

// Shortcut is a tool that runs one profile as a sub-agent.
type Shortcut struct {
	Profile        string `json:"profile"`
	Tool           string `json:"tool"`
	Description    string `json:"description,omitempty"`
	MaxConcurrency int    `json:"max_concurrency"`
}

// SubAgent identifies one run of a sub-agent.
type SubAgent struct {
	// ID is that of its stored session, unless it is external. A resumed one keeps it.
	ID    string `json:"invocation_id"`
	Agent string `json:"agent"`
	// CallID is the call that started it: the main agent's, or a sub-agent's one level up.
	CallID string `json:"call_id"`
	Depth  int    `json:"depth"` // 1 for the main agent's own
}

// SubAgentEvent is something that happened in a sub-agent, at any depth. The
// ids of its calls are unique in the whole session.
//
// A run opens and closes with an AgentView. Between them come more of those,
// CallStarted, ItemStored, Retrying and Compacting; streamed text does not.
type SubAgentEvent struct {
	SubAgent
	Event Event `json:"event"`
}

// AgentState is how far a sub-agent has come.
type AgentState string

// The agent states.
const (
	AgentRunning     AgentState = "running"
	AgentDone        AgentState = "done"
	AgentFailed      AgentState = "failed"
	AgentAborted     AgentState = "aborted"     // by the user, alone
	AgentInterrupted AgentState = "interrupted" // together with its caller
)

// AgentView is a sub-agent's run. It is also an Event, inside a SubAgentEvent.
type AgentView struct {
	ID        string     `json:"invocation_id"`
	Agent     string     `json:"agent"`
	Model     string     `json:"model,omitempty"`
	State     AgentState `json:"state"`
	ToolCalls int        `json:"tool_calls"`
	// Usage includes that of its own sub-agents.
	Usage Usage `json:"usage"`

	// ReadOutside says that it has had content from outside, such as the web, or may have.
	ReadOutside bool `json:"read_outside,omitempty"`

	// The rest is set once it has ended.
	Answer     string      `json:"answer,omitempty"`
	Problem    string      `json:"problem,omitempty"`
	Steps      []AgentStep `json:"steps,omitempty"` // the last of its calls
	DurationMS int64       `json:"duration_ms,omitempty"`
}

// AgentStep is a call that a sub-agent made.
type AgentStep struct {
	Title   Title      `json:"title"`
	Status  CallStatus `json:"status"`
	Problem string     `json:"problem,omitempty"`
}

// AgentFailure asks whether a sub-agent that has failed should try again.
// Declining makes the failure its result.
type AgentFailure struct {
	Error *Error `json:"error"`
}

// AbortSubAgent stops one sub-agent and those below it; its caller goes on. It
// fails with CodeInvalidInput if the sub-agent is not running.
type AbortSubAgent struct {
	ID string `json:"invocation_id"`
}

func (AbortSubAgent) isCommand() {}

func (SubAgentEvent) isEvent() {}
func (AgentView) isEvent()     {}
