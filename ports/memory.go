package ports

// MemoryScope says who is told of an entry, and where.
type MemoryScope string

// The scopes.
const (
	ScopeGlobal           MemoryScope = "global"
	ScopeWorkspace        MemoryScope = "workspace" // one project, with all its worktrees
	ScopePersona          MemoryScope = "persona"
	ScopePersonaWorkspace MemoryScope = "persona_workspace"
)
