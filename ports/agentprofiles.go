package ports

import "context"

// AgentProfiles keeps the user's agents, each in the format of its file. Every call reads the files afresh.
type AgentProfiles interface {
	List() []AgentListing
	// Tools is what a profile can be given.
	Tools() ToolCatalog
	// Read returns a profile in the keys of its file, with SecretMask for each secret.
	// A Markdown profile also has AgentKeyFormat and AgentKeyBody.
	Read(selector string) (Node, error)
	// Save checks a whole profile and saves it under its name. The file keeps its
	// comments, the keys that icode does not know, and each secret for which the
	// profile has SecretMask.
	Save(ctx context.Context, profile Node) (AgentProfile, error)
	// Apply saves what a draft changes, and keeps what else changed in the file
	// meanwhile. A new name renames the agent; a name that is taken is refused.
	Apply(ctx context.Context, draft AgentDraft) (AgentProfile, error)
	// Delete reports false if there was no such agent. It refuses a built-in.
	Delete(ctx context.Context, name string) (bool, error)
	// Reset gives a built-in its own profile back, except for the user's skills,
	// MCP servers and memory. It reports whether anything changed.
	Reset(ctx context.Context, name string) (AgentProfile, bool, error)
}
