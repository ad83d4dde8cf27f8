package ports

// AgentSource says where an agent profile comes from.
type AgentSource string

// The agent sources, weakest first.
const (
	SourcePlugin   AgentSource = "plugin"
	SourceBuiltin  AgentSource = "builtin"
	SourceCopy     AgentSource = "copy" // the user's copy of a built-in
	SourceUser     AgentSource = "user"
	SourceExtra    AgentSource = "extra"
	SourceProject  AgentSource = "project"
	SourceExplicit AgentSource = "file" // --agent-file
)

// AgentProfile is an agent: its instructions, tools and model.
type AgentProfile struct {
	ID          string      `json:"id"`
	Name        string      `json:"name"`
	DisplayName string      `json:"display_name,omitempty"`
	Description string      `json:"description,omitempty"`
	Source      AgentSource `json:"source"`
	Path        string      `json:"path,omitempty"`
	// Warnings is what is odd in its file. It is not stored.
	Warnings []Warning `json:"-"`

	// WhenToUse is advice for an agent that picks a sub-agent.
	WhenToUse string `json:"when_to_use,omitempty"`
	// Main offers a Markdown profile as a main agent; see Candidate.
	Main bool `json:"main,omitempty"`
	// Private keeps a profile out of lists, and from being started as a sub-agent.
	Private      bool `json:"private,omitempty"`
	SubAgentOnly bool `json:"sub_agent_only,omitempty"`
	// External marks a profile that stands for another program's agent.
	External bool `json:"external,omitempty"`
	// ACP says how to reach it.
	ACP *ExternalAgent `json:"acp,omitempty"`
	// ReadOnly refuses, in every mode, any call that could change something.
	ReadOnly bool `json:"read_only,omitempty"`
	// Isolated gives it a worktree of its own when it runs as a sub-agent.
	Isolated bool `json:"isolated,omitempty"`

	Instructions string `json:"instructions,omitempty"`
	// Markdown says that Instructions is a Markdown body, which may hold ${variables}.
	// Whatever PromptMode adds is in it already.
	Markdown   bool       `json:"markdown,omitempty"`
	PromptMode PromptMode `json:"prompt_mode,omitempty"`

	Pin        ModelPin      `json:"pin,omitzero"`
	Tools      ToolSelection `json:"tools,omitzero"`
	Delegation Delegation    `json:"delegation,omitzero"`
	Menu       Menu          `json:"menu,omitzero"`
	Spawn      SpawnRules    `json:"spawn_constraints,omitzero"`

	// Overrides is weakest first: a profile that inherits adds its own.
	Overrides []Branched[PromptOverrides] `json:"prompt_overrides,omitempty"`
	// NoNotice keeps the agent from being told that it works for another.
	NoNotice  bool      `json:"no_notice,omitempty"`
	Shortcuts Shortcuts `json:"shortcuts,omitzero"`

	// Model is the id of the model profile that the agent is bound to, if any.
	Model       string            `json:"model,omitempty"`
	ToolKinds   []ToolKind        `json:"tool_kinds,omitempty"`
	Compaction  CompactionOptions `json:"compaction,omitzero"`
	Memory      MemoryPaths       `json:"memory,omitzero"`
	Approval    ApprovalLevels    `json:"approval,omitzero"`
	ShellFilter ShellFilter       `json:"shell_filter,omitzero"`
	Skills      SkillOptions      `json:"skills,omitzero"`
	WebSearch   WebSearchOptions  `json:"web_search,omitzero"`
	WebFetch    WebFetchOptions   `json:"web_fetch,omitzero"`
	// MCP is not stored with a session, since it may hold secrets.
	MCP []MCPServer `json:"-"`
}

// Label is the name to show people.
func (a AgentProfile) Label() string {
	if a.DisplayName != "" {
		return a.DisplayName
	}
	return a.Name
}

// Candidate reports whether to offer the profile as a main agent. One that is not
// offered can still be named, unless it is only a sub-agent or external.
func (a AgentProfile) Candidate() bool {
	return !a.SubAgentOnly && !a.External && !a.Private && (a.Main || !a.Markdown)
}

// MemoryPaths lists the files and folders that join an agent's system prompt.
type MemoryPaths struct {
	Files   []string `json:"files,omitempty"`
	Folders []string `json:"folders,omitempty"`
}

// AgentListing is an agent profile as a list shows it.
type AgentListing struct {
	AgentProfile
	Default bool
	// ModelName names the model that the agent is bound to; "" if that is missing.
	ModelName string
}
