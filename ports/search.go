package ports

import (
	"context"
	"time"
)

// Searcher finds files and lines, in path order. When the context ends, a
// search returns what it has so far together with the context's error.
type Searcher interface {
	Files(context.Context, FileQuery) (Found, error)
	Grep(context.Context, GrepQuery) (Found, error)
}

// FileQuery selects files. Hidden and ignored paths are left out unless Root or
// Glob names them.
type FileQuery struct {
	Root             string // an absolute folder, or one file
	Glob             string // gitignore-style, relative to Root; empty selects all
	RespectGitignore bool
	Offset           int // how many files, or matching lines, to pass over
	Limit            int // the most of them to return
	// CountFor is how long the search goes on past the limit, for the totals.
	CountFor time.Duration
	// Hidden includes hidden paths, unless they are ignored and not tracked.
	Hidden bool
	// Everything includes hidden and ignored paths, and lists links and folders as if they were files.
	Everything bool
	// Tracked, if set, lists the hidden files below Root that git tracks. It is called at most once.
	Tracked func() []string
	// Withhold, if set, picks out the files that are neither read nor listed.
	Withhold func(path string) bool
}

// GrepQuery selects the lines of files that match a regular expression.
type GrepQuery struct {
	FileQuery
	Pattern      string
	ContextLines int
	// FilesOnly leaves the lines out. Offset and Limit then count files.
	FilesOnly bool
}

// Found is the result of a search.
type Found struct {
	Files []FoundFile
	More  bool // there are results past the limit
	// Partial is set if the search did not run to its end, so that each count may be too low.
	Partial                  bool
	TotalFiles, TotalMatches int
	Searched                 int // the files that a Grep looked into
	// Hidden is the first few of the tracked hidden files that match and were left out.
	Hidden      []string
	HiddenTotal int
	Skipped     Skipped
}

// FoundFile is a file, with its matching lines and their context after a Grep.
type FoundFile struct {
	Path    string // absolute; a folder's ends in a separator
	Matches int    // its matching lines, shown or not
	Lines   []FoundLine
}

// FoundLine is a line without its ending. A long one is clipped, around the
// match if it has one.
type FoundLine struct {
	Number int // from 1
	Text   string
	Match  bool // false for context
}

// Skipped counts the paths that a search passed over. A folder counts as one.
type Skipped struct {
	Hidden, Ignored, Links, Binary, Unreadable, Withheld int
}
