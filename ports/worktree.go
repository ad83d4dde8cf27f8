package ports

import (
	"context"
	"path/filepath"
	"strings"
	"time"
)

// The error codes of worktrees.
const (
	CodeNoRepository     Code = "no_repository"
	CodeWorktreeNotFound Code = "worktree_not_found"
	CodeWorktreeSetup    Code = "worktree_setup_failed"
	CodeWorktreeKept     Code = "worktree_kept"
	CodeConflict         Code = "conflict"
)

// Worktree is a checkout that icode has made from another, for a session to work in undisturbed.
type Worktree struct {
	ID string `json:"id"`
	// Dir is its top, and Origin that of the checkout which it was copied from. Neither holds links.
	Dir    string `json:"path"`
	Origin string `json:"origin"`
	Branch string `json:"branch"`
	// Commit is what Origin had checked out.
	Commit  string    `json:"commit"`
	Created time.Time `json:"created_at"`
	// Purpose says what it was made for, unless a person asked for it.
	Purpose string `json:"purpose,omitempty"`
	// Ready is set from the end of its making to the start of its removal.
	Ready bool `json:"ready"`
}

// In icode's home, a worktree is WorktreesFolder/ID/NAME, and what icode knows of it is in
// WorktreeRecords/ID, out of the session's reach. There, WorktreeHeader holds the Worktree as JSON.
const (
	WorktreesFolder = "worktrees"
	WorktreeRecords = "worktrees/records"
	WorktreeHeader  = "worktree.json"
	WorktreeIDChars = 6
)

// WorktreeAt gives the id and the top of the worktree that holds a path, or "". It goes by
// the spelling alone, so home and path must be resolved alike.
func WorktreeAt(home, path string) (id, top string) {
	if !strings.Contains(path, WorktreesFolder) { // the quick way out: a search asks about every file
		return "", ""
	}
	folder := filepath.Join(home, WorktreesFolder)
	rest, inside := below(folder, path)
	parts := strings.SplitN(rest, string(filepath.Separator), 3)
	if !inside || len(parts) < 2 || len(parts[0]) != WorktreeIDChars {
		return "", ""
	}
	return parts[0], filepath.Join(folder, parts[0], parts[1])
}

// OnConflict says what an apply does about files that cannot be merged.
type OnConflict string

// The ways with conflicts.
const (
	ConflictsStop      OnConflict = ""          // change nothing at all
	ConflictsSkip      OnConflict = "skip"      // leave those files, and do the rest
	ConflictsOverwrite OnConflict = "overwrite" // take the worktree's version
)

// ApplyOptions says how a worktree's changes are brought to its origin.
type ApplyOptions struct {
	// Undo takes back the latest apply instead.
	Undo      bool
	Conflicts OnConflict
	DryRun    bool
}

// ApplyReport says what an apply or its undoing did, or would do.
type ApplyReport struct {
	Worktree Worktree      `json:"worktree"`
	Undone   bool          `json:"undone,omitempty"`
	DryRun   bool          `json:"dry_run,omitempty"`
	Files    []AppliedFile `json:"files"`
	// Conflicts were left as they are. If Stopped is set, so was everything else.
	Conflicts []Conflict `json:"conflicts"`
	Stopped   bool       `json:"stopped,omitempty"`
	// Ignored names what is new or changed in the worktree, and stays there since git ignores it.
	Ignored []string `json:"ignored,omitempty"`
}

// AppliedFile is a file of the origin that was written.
type AppliedFile struct {
	Name      string    `json:"name"` // a slash path from the top of the checkout
	Operation Operation `json:"operation"`
	// Merged is set if the origin had changes of its own, which are kept.
	Merged bool `json:"merged,omitempty"`
}

// Conflict is a file that cannot be brought over, and why.
type Conflict struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// WorktreeStatus is a worktree as it stands.
type WorktreeStatus struct {
	Worktree
	// Sessions are the ids of those that work there, the most recently active first.
	Sessions []string `json:"sessions"`
	// InUse is set while a session is open there.
	InUse bool `json:"in_use"`
	// Work says what removing it would lose. It is empty if that is nothing.
	Work string `json:"work,omitempty"`
}

// WorktreeRemoval says what became of a worktree that was to be removed.
type WorktreeRemoval struct {
	ID      string `json:"id"`
	Removed bool   `json:"removed"`
	// Reason says why it was not.
	Reason string `json:"reason,omitempty"`
	// KeptBranch is its branch, if that stays for the sake of commits that no other has.
	KeptBranch string `json:"kept_branch,omitempty"`
}

// Worktrees is what front ends do with the worktree that an id names.
type Worktrees interface {
	// Diff is what has changed there, and has not been applied.
	Diff(ctx context.Context, id string) ([]ChangedFile, error)
	Apply(ctx context.Context, id string, options ApplyOptions) (ApplyReport, error)
	Remove(ctx context.Context, id string, force bool) (WorktreeRemoval, error)
}
