package ports

import (
	"context"
	"encoding/json"
	"strings"
	"time"
)

// Surface is the front end through which a session was last used.
type Surface string

// The surfaces.
const (
	SurfaceTUI Surface = "tui"
	SurfaceCLI Surface = "cli"
	SurfaceACP Surface = "acp"
	// SurfaceWorkflow is that of a session in which a workflow's agent worked.
	SurfaceWorkflow Surface = "workflow"
)

// SessionRecord is what is known of a session without reading its conversation.
type SessionRecord struct {
	ID      string  `json:"id"` // a UUID
	Title   string  `json:"title"`
	Dir     string  `json:"cwd"`
	Agent   string  `json:"agent"`
	Model   string  `json:"model"` // the id of its model profile
	Surface Surface `json:"surface"`
	// Parent is the id of the session that runs this one as a sub-agent, and Name
	// what it calls it. Neither changes.
	Parent string `json:"parent_id,omitempty"`
	Name   string `json:"name,omitempty"`

	// The store derives the rest from the items appended.
	Created time.Time `json:"created_at"`
	Updated time.Time `json:"updated_at"`
	Turns   int       `json:"turns"`
	Bytes   int64     `json:"bytes"`
	Usage   Usage     `json:"usage"`
	// ExtraDirs is that of the Binding, in a list that asked for it.
	ExtraDirs []string `json:"-"`
}

// ShortID is the first 12 hex digits of a session id.
func ShortID(id string) string {
	digits := strings.ReplaceAll(id, "-", "")
	return digits[:min(12, len(digits))]
}

// Binding is the snapshot that a session runs on, so that its requests keep the
// same prefix from one process to the next. The store keeps it as one JSON value.
type Binding struct {
	Agent     AgentProfile `json:"agent"`
	System    string       `json:"system"`
	Prompting Prompting    `json:"prompting,omitzero"`
	// Persona is the card as it was when System was first built. A fork keeps it.
	Persona Persona `json:"persona,omitzero"`
	// Terms is set for a sub-agent.
	Terms      Terms      `json:"terms,omitzero"`
	Remembered Remembered `json:"remembered,omitzero"`
	// GitState is what System says of the repository as the session found it. A rebuild keeps it.
	GitState string `json:"git_state,omitempty"`
	// Built is when System was put together.
	Built time.Time `json:"built_at,omitzero"`
	// Sent is what the last request held, or nil before the first.
	Sent *SentRequest `json:"sent,omitempty"`
	// AgentFile is the profile that the session was started with by its path, if any.
	AgentFile string `json:"agent_file,omitempty"`
	// ExtraDirs are the other folders that the session was last opened with, for an editor to bring back.
	ExtraDirs []string `json:"extra_dirs,omitempty"`
	// InstructionsDigest identifies the instruction files that the model was last given.
	InstructionsDigest string `json:"memory"`
	// TitleChosen is set when the user named the session themselves.
	TitleChosen bool `json:"title_chosen,omitempty"`
	// TitledAt is the turn after which a model last wrote the title.
	TitledAt int `json:"titled_at,omitempty"`
	// RolledBackTitle is the title that went when every turn was rolled back, for an undo to restore.
	RolledBackTitle string `json:"rolled_back_title,omitempty"`
	// ModelChosen is set when the user picked the session's model themselves.
	ModelChosen bool `json:"model_chosen,omitempty"`
	// Effort is the one that the user picked for the session, if any.
	Effort string `json:"effort,omitempty"`
}

// Kept is what a session keeps beside its conversation, as JSON by topic. A fork has none of it.
type Kept map[string]json.RawMessage

// SessionQuery selects sessions, newest first. Zero fields select everything.
type SessionQuery struct {
	Dir      string
	Surfaces []Surface
	// Parent selects the sub-agents of a session. Without it, none is listed.
	Parent string
	Offset int
	Limit  int
	// ByUser dates a session that other agents have written to by the user's own last message,
	// and leaves it out if there is none.
	ByUser bool
	// ExtraDirs asks for each session's other folders, which costs time for each.
	ExtraDirs bool
}

// SessionStore keeps sessions. Its errors are coded.
type SessionStore interface {
	// Create stores a new session and claims it.
	Create(ctx context.Context, record SessionRecord, binding Binding) (SessionLog, error)
	// Claim takes a session for writing, or fails with CodeSessionBusy. A claim
	// lasts until the log is closed or its process dies.
	Claim(ctx context.Context, id string) (SessionLog, Binding, error)
	// Find accepts an id or a unique start of one, ignoring dashes and case.
	Find(ctx context.Context, selector string) (SessionRecord, error)
	List(ctx context.Context, query SessionQuery) ([]SessionRecord, error)
	// Items reads a conversation in order. An item that cannot be decoded is
	// returned with only Seq, Turn and At set.
	Items(ctx context.Context, id string) ([]Item, error)
	// Delete removes a session that nobody has claimed, with its sub-agents and their folders.
	Delete(ctx context.Context, id string) error
}

// SessionLog is the claim on one session. What a method wrote survives the
// death of the process once it returns.
type SessionLog interface {
	Spiller
	Append(ctx context.Context, item Item) error
	// Spend adds to the session's totals what no item accounts for.
	Spend(ctx context.Context, usage Usage) error
	// Save replaces the binding, and the record's fields that are not derived.
	Save(ctx context.Context, record SessionRecord, binding Binding) error
	// Keep replaces what is kept under a topic; nil removes it.
	Keep(ctx context.Context, topic string, value json.RawMessage) error
	Kept(ctx context.Context) (Kept, error)
	// Rewind changes which items are in force. The store reads only those.
	Rewind(ctx context.Context, rewind Rewind) error
	// LastSeq is the highest Seq ever appended.
	LastSeq(ctx context.Context) (int, error)
	Close() error
}
