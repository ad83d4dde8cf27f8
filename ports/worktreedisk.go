package ports

import "context"

// BaseFile is a file as a worktree and its origin last had it in common.
type BaseFile struct {
	FileState
	// Object is the git object with the same bytes, if there is one, which spares a copy.
	Object string `json:"object,omitempty"`
}

// WorktreeRecord is what icode remembers of a worktree. Its names are slash paths from the top of a checkout.
type WorktreeRecord struct {
	// Base is what changes are measured from.
	Base map[string]BaseFile `json:"base"`
	// Ignored is the size and time, and Staged the git object, of what the worktree was given besides.
	Ignored map[string]string `json:"ignored,omitempty"`
	Staged  map[string]string `json:"staged,omitempty"`
	// Applied lists the applies that can be undone, oldest first, each with the bases that it replaced.
	Applied []Transfer `json:"applied,omitempty"`
	// Pending has been decided on and not completed.
	Pending *Transfer `json:"pending,omitempty"`
}

// Transfer is an apply, or the undoing of one. The paths of its writes are names.
type Transfer struct {
	Writes []Mutation          `json:"writes,omitempty"`
	Bases  map[string]BaseFile `json:"bases,omitempty"`
	Undo   bool                `json:"undo,omitempty"`
	// At is when it was decided on, in nanoseconds of Unix time.
	At int64 `json:"at"`
}

// WorktreeFiles is what a worktree holds now, by name.
type WorktreeFiles struct {
	Files map[string]FileState
	// Ignored is the size and time of what git ignores, outside folders that are plainly rebuilt.
	// It also has the .git of each repository inside the worktree.
	Ignored map[string]string
}

// WorktreeCommits is what git holds of a worktree.
type WorktreeCommits struct {
	// Head is the git object of each file of the commit that is checked out.
	Head map[string]string
	// Staged is the same for the files of the index that differ from it.
	Staged map[string]string
	// Unshared is set if that commit is new, and on no branch or tag but icode's own.
	Unshared bool
	Detached bool
	// Locked is set if the user has run git worktree lock.
	Locked bool
}

// WorktreeDisk keeps worktrees. It runs no program that a repository names.
type WorktreeDisk interface {
	// Reserve chooses the place of a new worktree of origin, and holds it.
	Reserve(ctx context.Context, origin string) (tree Worktree, release func(), err error)
	// Hold keeps the worktree that holds a path, if one does, from being removed.
	Hold(path string) (release func())
	// Lock keeps other callers and processes from applying or removing meanwhile.
	Lock(ctx context.Context) (unlock func(), err error)
	// List is oldest first.
	List() ([]Worktree, error)
	Checkout(Worktree) WorktreeCheckout
	Store(Worktree) WorktreeStore
}

// WorktreeCheckout is the files of one worktree.
type WorktreeCheckout interface {
	// Fill copies the origin as it is, with those of its ignored files that match some lines of .gitignore syntax.
	Fill(ctx context.Context, include []string) (WorktreeRecord, error)
	// Scan reads every file that git does not ignore, or tracks, or that is in base.
	Scan(ctx context.Context, base map[string]BaseFile) (WorktreeFiles, error)
	Commits(ctx context.Context) (WorktreeCommits, error)
	// Take reports false if anyone holds the worktree, and else keeps them out until release.
	Take() (release func(), ok bool)
	// Remove deletes the worktree with its record, and its branch unless that has commits which no other has.
	Remove(ctx context.Context) (keptBranch bool, err error)
}

// WorktreeStore keeps what icode knows of one worktree, and file contents by their digest.
type WorktreeStore interface {
	SaveHeader(Worktree) error
	Load() (WorktreeRecord, error)
	// Save replaces the record at once.
	Save(WorktreeRecord) error
	Keep(content []byte) (digest string, err error)
	// Content reads what was kept, or else the git object.
	Content(ctx context.Context, file BaseFile) ([]byte, error)
}
