package ports

import (
	"context"
	"io/fs"
	"time"
)

// The settings of snapshots and change notices.
const (
	SnapshotsKeep      IntKey  = "rollback.snapshots_keep"
	SnapshotMaxFileMB  IntKey  = "mutations.snapshot.max_file_mb" // 0: no limit
	SnapshotSkipBinary BoolKey = "mutations.snapshot.skip_binary"
	ChangeNotice       BoolKey = "workspace.change_notice.enabled"
	ChangeNoticeMax    IntKey  = "workspace.change_notice.max_entries"
)

// FileKind is what a path names.
type FileKind string

// The file kinds.
const (
	FileAbsent  FileKind = ""
	FileRegular FileKind = "file"
	FileLink    FileKind = "link"
	FileFolder  FileKind = "folder"
	FileSpecial FileKind = "special" // a pipe, a socket or a device
)

// FileState is what is at a path at one moment.
type FileState struct {
	Kind FileKind    `json:"kind,omitempty"`
	Mode fs.FileMode `json:"mode,omitempty"`
	// Content is a link's target or a file's digest. For a file that was not
	// read, it is made of its size and time.
	Content string `json:"content,omitempty"`
	// Unkept says why there is no copy of a file, in words that follow "it is".
	Unkept string `json:"unkept,omitempty"`
}

// Mutation is a change at one absolute path, which has no links before its last name.
type Mutation struct {
	Path   string    `json:"path"`
	Before FileState `json:"before,omitzero"`
	After  FileState `json:"after,omitzero"`
	// MovedIn marks a file that was not new, and came from a place that is not watched.
	MovedIn bool `json:"moved_in,omitempty"`
	// Declared marks a path that a call named. Any other change is inferred from when it happened.
	Declared bool `json:"declared,omitempty"`
	// Doubt says why the change may well be someone else's. It then goes back only on request.
	Doubt string `json:"doubt,omitempty"`
}

// Footprint is what some calls of a turn changed.
type Footprint struct {
	Turn      int        `json:"turn"`
	Mutations []Mutation `json:"mutations,omitempty"`
	// Ignored lists the paths that were destroyed, and that snapshots leave out.
	Ignored []string `json:"ignored,omitempty"`
	// Made lists the paths that were created, and that snapshots leave out.
	Made []string `json:"made,omitempty"`
	// Gap says what may have been changed unseen.
	Gap string `json:"gap,omitempty"`
}

// Empty reports whether a footprint says nothing.
func (f Footprint) Empty() bool {
	return len(f.Mutations)+len(f.Ignored)+len(f.Made) == 0 && f.Gap == ""
}

// FileHistory is all that a session's snapshots know.
type FileHistory struct {
	// Floor is the earliest turn to whose end the files can go back.
	Floor int `json:"floor"`
	// Footprints are the agent's changes that are in force, oldest first.
	Footprints []Footprint `json:"footprints,omitempty"`
	// Undo holds the rollbacks since the last turn, oldest first.
	Undo []Undoable `json:"undo,omitempty"`
	// Intent is a rollback that has been decided on and not completed.
	Intent *Intent `json:"intent,omitempty"`
}

// Undoable is what it takes to undo a rollback.
type Undoable struct {
	Rewind     *Rewind     `json:"rewind,omitempty"`
	Writes     []Mutation  `json:"writes,omitempty"`
	Footprints []Footprint `json:"footprints,omitempty"` // those of before
	Floor      int         `json:"floor"`
	// Notice is what the model is to be told of the rollback.
	Notice string `json:"notice,omitempty"`
}

// Intent is a rollback, or the undoing of one, written down before it starts.
// Carrying it out twice does no more than once.
type Intent struct {
	Rewind *Rewind        `json:"rewind,omitempty"`
	Writes []Mutation     `json:"writes,omitempty"`
	Report RollbackReport `json:"report"`
	Then   FileHistory    `json:"then"`
}

// Rewind takes the items after a turn out of force, under a mark by which Undo puts them back.
type Rewind struct {
	Keep int   `json:"keep"`
	Mark int64 `json:"mark"`
	Undo bool  `json:"undo,omitempty"`
}

// Snapshots is the disk as rollback needs it.
type Snapshots interface {
	Store(sessionID string) SnapshotStore
	// Watch does no I/O. The watcher writes what it finds to the sessions' stores.
	Watch(sessionID string, options WatchOptions) TreeWatcher
	// Sync completes a session's file history with what its jobs, or a call that a kill cut short, have changed.
	Sync(ctx context.Context, sessionID string) error
	// Uncovered lists the build folders in a session's workspaces that are left out, and may have changed since a time.
	Uncovered(ctx context.Context, sessionID string, since time.Time) ([]string, error)
	// Read follows no link and minds case: a path below a link, or spelled otherwise on the
	// disk, is absent. It reads a file of up to maxBytes, where 0 is no limit.
	Read(path string, maxBytes int64) (FileState, []byte)
	// Put makes a path what a state says. It removes a folder only if that is
	// empty, and with nil content changes only a file's mode.
	Put(ctx context.Context, path string, state FileState, content []byte) error
}

// SnapshotStore keeps one session's file history, and file contents by their digest.
type SnapshotStore interface {
	// Load reports false if no file history was ever saved.
	Load() (FileHistory, bool, error)
	// Save replaces the file history at once, and frees the contents that it does not name.
	Save(FileHistory) error
	Append(Footprint) error
	Content(digest string) ([]byte, error)
	Keep(content []byte) (digest string, err error)
	// SetAside copies kept contents to plain files, by name, in a new folder
	// that outlasts the file history. Only the latest such folders stay.
	SetAside(digests map[string]string) (dir string, err error)
}

// WatchOptions says what a TreeWatcher covers.
type WatchOptions struct {
	// Roots are folders, each of which stands for the whole repository that it is in.
	Roots        []string
	MaxFileBytes int64 // 0 is no limit
	SkipBinary   bool
}

// Activity is what a session has running that could change any file.
type Activity int

// The activities, weakest first.
const (
	NothingRuns Activity = iota
	JobRuns              // a background job, between turns
	CommandRuns          // a command, or a background job during a turn
)

// Claim says which changes are a session's doing for as long as it stands.
type Claim struct {
	Turn int
	// Paths are named by calls that are running, and may lie anywhere.
	Paths []string
	// Operands are named by commands that are running. They are covered even in a build folder that is left out.
	Operands []string
	// Exempt paths are being written by a rollback, which is nobody's change.
	Exempt   []string
	Activity Activity
	// Moves is set if a command may move files, perhaps from another disk.
	Moves bool
}

// Empty reports whether a claim is to nothing.
func (c Claim) Empty() bool { return len(c.Paths)+len(c.Exempt) == 0 && c.Activity == NothingRuns }

// TreeWatcher is one session's view of workspaces that sessions and processes
// share. It is for one goroutine at a time.
type TreeWatcher interface {
	// Prepare does ahead of time what the first Claim would have to wait for.
	Prepare(ctx context.Context) error
	// Claim puts the changes so far on record under the claims that stood, and replaces
	// this watcher's. When it returns, what the new claim may destroy outlasts a kill.
	Claim(ctx context.Context, claim Claim) (Coverage, error)
	// Mark saves the list of the files in the roots, and returns how it differs
	// from the one saved before, if there is one. What git ignores is left out.
	Mark(ctx context.Context) ([]Difference, error)
	Close()
}

// Coverage says how well a workspace is watched.
type Coverage struct {
	// Slow is set if each Claim takes a scan that is long enough to be felt.
	Slow bool
	// Uncopied counts the files for which there was no room or time, and Unreadable the folders.
	Uncopied, Unreadable int
	// Failure says why what commands change cannot be seen.
	Failure error
}

// Difference says how a file has changed.
type Difference struct {
	Path      string
	Operation Operation
}

// IgnoreRules are git's rules as they stand in one folder.
type IgnoreRules interface {
	Ignores(name string, isFolder bool) bool
	Enter(name string) IgnoreRules
}
