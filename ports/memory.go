package ports

import "time"

// The settings of memory.
const (
	MemoryEnabled  BoolKey = "memory.enabled"
	MemoryApproval TextKey = "memory.approval"
	MemoryBudget   IntKey  = "memory.budget"
)

// MaxMemoryBudget is the largest block of memory in a prompt, in bytes.
const MaxMemoryBudget = 4000

// The values of MemoryApproval.
const (
	MemoryAuto    = "auto"
	MemoryReview  = "review" // every write of an agent's is a proposal
	MemoryNoTools = "off"
)

// The kinds of the memory tools.
const (
	KindMemoryRead  ToolKind = "memory.read"
	KindMemoryWrite ToolKind = "memory.write"
)

// MemoryFolder is the folder of the icode home that holds every scope.
const MemoryFolder = "memory"

// MemoryScope says who is told of an entry, and where.
type MemoryScope string

// The scopes.
const (
	ScopeGlobal           MemoryScope = "global"
	ScopeWorkspace        MemoryScope = "workspace" // one project, with all its worktrees
	ScopePersona          MemoryScope = "persona"
	ScopePersonaWorkspace MemoryScope = "persona_workspace"
)

// MemoryStatus says whether an entry is in force.
type MemoryStatus string

// The statuses.
const (
	MemoryActive     MemoryStatus = "active"
	MemoryPending    MemoryStatus = "pending" // a proposal, which only the user can keep
	MemorySuperseded MemoryStatus = "superseded"
	MemoryArchived   MemoryStatus = "archived"
)

// MemoryAction is a kind of change to memory.
type MemoryAction string

// The actions. An agent has the first four.
const (
	MemoryCreate    MemoryAction = "create"
	MemoryUpdate    MemoryAction = "update"
	MemorySupersede MemoryAction = "supersede"
	MemoryArchive   MemoryAction = "archive"
	MemoryForget    MemoryAction = "forget"
	MemoryKeep      MemoryAction = "keep"
	MemoryDiscard   MemoryAction = "discard"
	MemoryImport    MemoryAction = "import"
	MemoryUndo      MemoryAction = "undo"
)

// MemoryEntry is one thing that is remembered, or proposed.
type MemoryEntry struct {
	ID     string       `json:"id"`
	Type   string       `json:"type"`
	Title  string       `json:"title"`
	Body   string       `json:"body"`
	Status MemoryStatus `json:"status"`
	Pinned bool         `json:"pinned,omitempty"`

	Created  time.Time      `json:"created,omitzero"`
	Updated  time.Time      `json:"updated,omitzero"`
	Reason   string         `json:"reason,omitempty"`
	Source   MemorySource   `json:"source,omitzero"`
	Basis    MemoryBasis    `json:"basis,omitzero"`
	Validity MemoryValidity `json:"validity,omitzero"`

	// Supersedes is the entry that this one replaced, or that a proposal would change.
	Supersedes         string       `json:"supersedes,omitempty"`
	SupersedesRevision string       `json:"supersedes_revision,omitempty"`
	SupersededBy       string       `json:"superseded_by,omitempty"`
	PendingAction      MemoryAction `json:"pending_action,omitempty"`
	// CoveredBy is the entry that made an archived one needless.
	CoveredBy MemoryLink `json:"covered_by,omitzero"`

	// The rest follows from its file, and is not written in it.
	Scope    MemoryScope `json:"scope"`
	Persona  string      `json:"persona,omitempty"`
	Path     string      `json:"path,omitempty"`
	Revision string      `json:"revision"`
}

// MemorySource is who last wrote an entry.
type MemorySource struct {
	Writer  string `json:"writer"`
	Session string `json:"session,omitempty"`
	Turn    int    `json:"turn,omitempty"`
}

// The writers.
const (
	WrittenByUser   = "user"
	WrittenByAgent  = "agent"
	WrittenByImport = "import"
)

// MemoryBasis is how an entry is known.
type MemoryBasis struct {
	Kind string   `json:"kind"`
	Note string   `json:"note,omitempty"`
	Refs []string `json:"refs,omitempty"`
}

// MemoryValidity marks an entry that must be checked before it is relied on.
type MemoryValidity struct {
	Check string    `json:"check"`
	Until time.Time `json:"until,omitzero"`
}

// MemoryLink names an entry as it was at one time.
type MemoryLink struct {
	ID       string `json:"id"`
	Revision string `json:"revision,omitempty"`
}

// MemoryOutcome is what a change came to.
type MemoryOutcome string

// The outcomes.
const (
	MemoryApplied   MemoryOutcome = "applied"
	MemoryProposed  MemoryOutcome = "pending"
	MemoryUnchanged MemoryOutcome = "unchanged"
)

// MemoryResult reports a change.
type MemoryResult struct {
	Action  MemoryAction  `json:"action"`
	Outcome MemoryOutcome `json:"outcome"`
	// Operation is what undo takes. It is empty if nothing was written.
	Operation string      `json:"operation_id,omitempty"`
	Entry     MemoryEntry `json:"entry"`
}

// MemoryListing is entries, and the files that hold none that can be used.
type MemoryListing struct {
	Entries []MemoryEntry `json:"entries"`
	Skipped []SkippedFile `json:"skipped"`
}

// MemoryImported is what came of an import.
type MemoryImported struct {
	Added int `json:"added"`
	// Present counts the entries whose ids were here already.
	Present int           `json:"present"`
	Skipped []SkippedFile `json:"skipped"`
}

// Remembered is what a session's model has been told of the memory.
type Remembered struct {
	// Digest identifies the block that it was last given.
	Digest string `json:"digest,omitempty"`
	// Stocked says that there were entries when the system prompt was built. It decides the tools on offer.
	Stocked bool `json:"stocked,omitempty"`
	// Corrected is set once a notice has taken the place of the prompt's block.
	Corrected bool `json:"corrected,omitempty"`
}
