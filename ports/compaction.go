package ports

// CompactionKind says how a compaction made room.
type CompactionKind string

// The compaction kinds, from the mildest.
const (
	CompactMasked  CompactionKind = "masked"  // old tool output is left out
	CompactSummary CompactionKind = "summary" // finished turns are summarised
	CompactNote    CompactionKind = "note"    // so is the start of the running turn
)

// Compaction changes what later requests hold of the items before it. Those
// items stay in the store as they are.
type Compaction struct {
	Kind CompactionKind `json:"kind"`
	// Through is the Seq of the last item that is masked or replaced.
	Through int `json:"through"`
	// Clip, if set, limits the bytes of each result between Through and this item.
	Clip int `json:"clip,omitempty"`
	// Summary is what the model wrote, and Text all that it is sent in place of
	// the replaced items.
	Summary string `json:"summary,omitempty"`
	Text    string `json:"text,omitempty"`
	// Changed lists the paths that the agent had changed, less those of earlier compactions.
	Changed []string `json:"changed,omitempty"`
	// The sizes of the request are estimates.
	TokensBefore int   `json:"tokens_before"`
	TokensAfter  int   `json:"tokens_after"`
	Usage        Usage `json:"usage,omitzero"`
}

// NoteBudgetSpent is the code of the warning that a turn may write no more progress notes.
const NoteBudgetSpent = "note_budget_spent"

// Compacting is the Event that a summary is being written. It ends with the
// compaction's item, or with the turn.
type Compacting struct {
	Tokens int `json:"tokens"`
}

func (Compacting) isEvent() {}

// Compact is the Command to summarise the conversation now. It runs as more of
// the last turn, so during a turn it fails with CodeTurnRunning.
type Compact struct {
	// Focus says what the summary should keep above all.
	Focus string `json:"focus,omitempty"`
}

func (Compact) isCommand() {}

// CompactionOptions is how an agent's profile tunes its summaries.
type CompactionOptions struct {
	// NoteTemplate is added to the request for a progress note.
	NoteTemplate string `json:"note_template,omitempty"`
	// NoteTokens limits a summary's length; 0 leaves that to the window.
	NoteTokens int `json:"note_tokens,omitempty"`
	// NoteBudget limits the input tokens that a turn spends on progress notes; nil is no limit.
	NoteBudget *int `json:"note_budget,omitempty"`
}
