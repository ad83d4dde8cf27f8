package ports

// Runtime is what a session's agent has loaded. It is also an Event.
type Runtime struct {
	Tools            []ToolInfo   `json:"tools"`
	InstructionFiles []string     `json:"memory,omitempty"` // by path
	Skills           []SkillInfo  `json:"skills,omitempty"`
	Hooks            []HookInfo   `json:"hooks,omitempty"`
	Servers          []ServerInfo `json:"mcp_servers,omitempty"`
	// Resources are those of the servers that a message can mention.
	Resources []ResourceInfo `json:"-"`
	// LanguageServers are those that are installed.
	LanguageServers []LanguageServerInfo `json:"language_servers,omitempty"`
	// Commands are the prompt commands, named as they are typed.
	Commands []PromptCommand `json:"commands,omitempty"`
	// Skipped lists the skills and the like that were found and not loaded.
	Skipped []SkippedFile `json:"skipped,omitempty"`
	// Sandbox names the confinement of commands; it is empty with none.
	Sandbox string `json:"sandbox,omitempty"`
}

// ToolInfo is a tool that the model is offered.
type ToolInfo struct {
	Name string   `json:"name"`
	Kind ToolKind `json:"kind"`
}

// SkillInfo is a loaded skill. A prompt that starts with "/" and its name invokes it.
type SkillInfo struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Source      string `json:"source"`
	Path        string `json:"path,omitempty"`
}

// HookInfo is a loaded hook.
type HookInfo struct {
	ID          string `json:"id"`
	Event       string `json:"event"`
	Path        string `json:"path"`
	Description string `json:"description,omitempty"`
	Mode        string `json:"mode,omitempty"`
	// OfProject is set unless the hook is the user's or a plugin's.
	OfProject bool `json:"of_project,omitempty"`
}

// ServerState is how far an MCP server has come.
type ServerState string

// The server states.
const (
	ServerStarting ServerState = "starting"
	ServerReady    ServerState = "ready"
	ServerFailed   ServerState = "failed"
)

// ServerInfo is an MCP server.
type ServerInfo struct {
	Name    string      `json:"name"`
	Source  string      `json:"source"`
	State   ServerState `json:"state"`
	Tools   []string    `json:"tools,omitempty"`
	Problem string      `json:"problem,omitempty"`
}

// ResourceInfo is a resource of an MCP server.
type ResourceInfo struct {
	// Mention is what follows the @.
	Mention string
	Name    string
}

// SkippedFile is a file that was not loaded, and why.
type SkippedFile struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}
