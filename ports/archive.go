package ports

import (
	"context"
	"errors"
	"time"
)

// The settings of automatic titles.
const (
	AutoTitle  BoolKey = "session.title.auto"
	TitleModel TextKey = "model.role.session_title"
)

// SessionArchive works on stored sessions as wholes. A session's sub-agents go
// with it, and are never named by themselves.
type SessionArchive interface {
	// Search finds the sessions in whose title, or in one of whose messages, every
	// word of the text occurs. The most recently active come first.
	Search(ctx context.Context, search SessionSearch) ([]SessionHit, error)
	// Fork copies a session, which may be open, under a new id.
	Fork(ctx context.Context, id string) (SessionRecord, error)
	// Prune deletes old sessions, except those that are open, and reports on each.
	Prune(ctx context.Context, pruning Pruning, report func(SessionOutcome)) error
	// Migrate copies sessions to another storage root, and reports on each. It
	// removes and replaces nothing, so it can be repeated.
	Migrate(ctx context.Context, migration Migration, report func(SessionOutcome)) error
}

// SessionSearch says what to look for.
type SessionSearch struct {
	Text  string
	Dir   string // empty for every directory
	Limit int    // 0 for all
	// Excerpts asks for the matching text, which costs time for each hit.
	Excerpts bool
}

// SessionHit is a session that a search found, with its latest matching message.
// Turn and Excerpt are unset if only the title matched.
type SessionHit struct {
	SessionRecord
	Turn    int    `json:"turn,omitempty"`
	Excerpt string `json:"excerpt,omitempty"`
}

// Pruning selects the sessions, or the runs of workflows, to delete. One must meet every condition.
type Pruning struct {
	// Before, if set, spares the sessions that have been active since.
	Before time.Time
	// Keep spares that many of the most recently active.
	Keep   int
	Dir    string
	DryRun bool
}

// Migration names two storage roots by absolute paths. An empty one is the root in use.
type Migration struct {
	From, To string
	// Active is the id of the session that the caller has open, if any.
	Active string
}

// ErrNoSessions is why a migration from a root without a database fails.
var ErrNoSessions = errors.New("no sessions")

// Fate is what a prune or a migration did with a session.
type Fate string

// The fates.
const (
	FateDeleted  Fate = "deleted"
	FateSelected Fate = "selected" // by a dry run
	FateCopied   Fate = "copied"
	FatePresent  Fate = "already_present"
	FateActive   Fate = "active" // open here
	FateBusy     Fate = "busy"   // open in another process
	FateFailed   Fate = "failed"
)

// SessionOutcome reports on one session, or run, of a prune or a migration.
type SessionOutcome struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Fate  Fate   `json:"status"`
	Note  string `json:"note,omitempty"`
}

// After is the outcome of work that was to lead to a fate, and ended with err.
func (o SessionOutcome) After(fate Fate, err error) SessionOutcome {
	switch {
	case err == nil:
		o.Fate = fate
	case AsError(err).Code == CodeSessionBusy:
		o.Fate = FateBusy
	default:
		o.Fate, o.Note = FateFailed, AsError(err).Message
	}
	return o
}

// ExportFormat is a form in which a session can be handed on.
type ExportFormat string

// The formats for programs. Any other is Markdown.
const (
	ExportJSON ExportFormat = "json"
	ExportATIF ExportFormat = "atif" // Harbor's trajectory; only Save keeps its images, in a folder beside it
)

// SessionExporter writes sessions out, with their sub-agents. An empty format is
// JSON for a path that ends in .json, and otherwise Markdown.
type SessionExporter interface {
	Export(ctx context.Context, id string, format ExportFormat) ([]byte, error)
	// Save writes a new file and returns its path. A relative path starts at dir;
	// an empty one, or a folder, gets a name from the id.
	Save(ctx context.Context, id string, format ExportFormat, dir, path string) (string, error)
}
