package ports

import "context"

// CodeFilesLeft says that a rollback was made, and that some files did not go back.
const CodeFilesLeft Code = "files_not_restored"

// Rollback is the Command to go back to the end of an earlier turn. During a
// turn it fails with CodeTurnRunning. If an earlier rollback was interrupted, it
// finishes that one instead.
type Rollback struct {
	// Keep is the last turn that stays; 0 keeps none. Drop, if set, counts from the end in its place.
	Keep         int  `json:"keep,omitempty"`
	Drop         int  `json:"drop,omitempty"`
	Conversation bool `json:"conversation,omitempty"`
	Files        bool `json:"files,omitempty"`
	// Paths, if set, limits the files. They are absolute, or start at the working directory.
	Paths []string `json:"paths,omitempty"`
	// Except names files or folders to leave alone, and Also those whose unsure changes go back too.
	Except []string `json:"except,omitempty"`
	Also   []string `json:"also,omitempty"`
	// Undo takes back the latest rollback, which is possible until the next
	// turn. No other field counts with it.
	Undo bool `json:"undo,omitempty"`
}

func (Rollback) isCommand() {}

// RollbackReport says what a rollback did, or would do.
type RollbackReport struct {
	// Turn is the turn gone back to, and Turns how many left the conversation or, if Undone, came back.
	Turn   int  `json:"turn"`
	Turns  int  `json:"turns"`
	Undone bool `json:"undone,omitempty"`
	// Finished is set if this is the rest of an interrupted rollback.
	Finished bool `json:"finished,omitempty"`
	// Prompt is the first message that was dropped.
	Prompt string         `json:"prompt,omitempty"`
	Files  []RestoredFile `json:"files"`
	// Gaps say what may have been changed unseen, and so is not restored.
	Gaps []string `json:"gaps,omitempty"`
	// Uncovered names the build folders that may have changed since. Of what they hold, only the Files go back.
	Uncovered []string `json:"uncovered,omitempty"`
	// SetAside is the folder with a copy of each file that was replaced or removed.
	SetAside string `json:"set_aside,omitempty"`
}

// Left counts the files that were not restored.
func (r RollbackReport) Left() (count int) {
	for _, file := range r.Files {
		if file.Outcome == FileLeft {
			count++
		}
	}
	return count
}

// Complete reports whether nothing is known to be missing from a rollback.
func (r RollbackReport) Complete() bool { return r.Left() == 0 && len(r.Gaps) == 0 }

// Restoration is what became of a file in a rollback.
type Restoration string

// The restorations.
const (
	FileRestored Restoration = "restored"
	FileRemoved  Restoration = "removed"
	FileMerged   Restoration = "merged" // restored around someone else's changes
	FileLeft     Restoration = "left"   // not restored, or not all the way
)

// RestoredFile is one file of a rollback.
type RestoredFile struct {
	Path string `json:"path"`
	// Name is Path from the working directory, if it lies below that.
	Name    string      `json:"name"`
	Outcome Restoration `json:"outcome"`
	Reason  string      `json:"reason,omitempty"` // why it was left
	// Inferred is set if a change counts as the agent's only because a command was running.
	Inferred bool `json:"inferred,omitempty"`
	// Unsure is set if the file is left unless Rollback.Also names it.
	Unsure bool `json:"unsure,omitempty"`
}

// RolledBack is the Event that a rollback was made or undone. A front end
// shows Now in place of all that it had.
type RolledBack struct {
	RollbackReport
	Now Snapshot `json:"-"`
}

func (RolledBack) isEvent() {}

// Operation is the kind of a change to a file.
type Operation string

// The operations. A rename is a delete and a create.
const (
	OpCreate Operation = "create"
	OpModify Operation = "modify"
	OpDelete Operation = "delete"
)

// ChangedFile is the net change that the agent made to a file.
type ChangedFile struct {
	DiffView
	Name      string    `json:"name"` // as in RestoredFile
	Operation Operation `json:"operation"`
	Binary    bool      `json:"binary,omitempty"`
	// Inferred is as in RestoredFile.
	Inferred bool `json:"inferred,omitempty"`
	// BeforeHash and AfterHash are SHA-256 in hex, and empty unless there is a copy of a regular file.
	BeforeHash, AfterHash string `json:"-"`
	// Note says what the lines do not: a change of mode, a link, why there are no lines.
	Note string `json:"note,omitempty"`
}

// TurnChanges is a turn, and the files that the agent changed in it.
type TurnChanges struct {
	Turn   int
	Prompt string
	// From is set if the prompt was not the user's.
	From  string   `json:"from,omitempty"`
	Files []string // as Name in RestoredFile
}

// ChangeLog is where a session can go back to.
type ChangeLog struct {
	Turns []TurnChanges
	// Floor is the earliest turn to whose end the files can go back.
	Floor                int
	CanUndo, Interrupted bool
}

// ChangeReader tells what sessions did to files. It changes nothing and needs no claim.
type ChangeReader interface {
	Log(ctx context.Context, sessionID string) (ChangeLog, error)
	// Diff covers one turn, or with 0 all of them. Each file has its Whole texts, if they are known.
	Diff(ctx context.Context, sessionID string, turn int) ([]ChangedFile, error)
	Preview(ctx context.Context, sessionID string, rollback Rollback) (RollbackReport, error)
}
