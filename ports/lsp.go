package ports

import "context"

// The settings of language servers.
const (
	LanguageServersOn   BoolKey = "lsp.enabled"
	MoreLanguageServers ListKey = "lsp.servers"
	ProjectLSP          BoolKey = "project.lsp_enabled"
)

// PartLSP is a project's code, which language servers may run.
const PartLSP ProjectPart = "lsp"

// The states that only a language server has.
const (
	ServerIdle      ServerState = "idle" // nothing has needed it yet
	ServerUntrusted ServerState = "untrusted"
)

// LanguageServerInfo is a language server that is installed.
type LanguageServerInfo struct {
	Name       string      `json:"name"`
	Extensions []string    `json:"extensions"`
	State      ServerState `json:"state"`
	Problem    string      `json:"problem,omitempty"`
}

// LanguageServerSpec says how to run a language server, and for which files.
type LanguageServerSpec struct {
	Name       string
	Argv       []string
	Env        []string // NAME=value
	Extensions []string // each with its dot
	// Manifests names the files that mark the top of a project, or configure one.
	Manifests []string
	// Options, in JSON, is sent as the server starts.
	Options string
	// ChecksAll says that it reports errors in files that are not open.
	ChecksAll bool
	// ShowsWork says that it reports all checking as progress, so that its end is known.
	ShowsWork bool
}

// LanguageServers starts language servers.
type LanguageServers interface {
	// Start returns once the server is initialised. The context bounds only that.
	Start(ctx context.Context, through Processes, spec LanguageServerSpec, root string) (LanguageServer, error)
}

// LanguageServer is a running server, for one caller at a time. Paths are absolute.
type LanguageServer interface {
	// Sync makes these texts, by path, the only open files, and tells of changes on disk.
	Sync(ctx context.Context, open map[string]string, disk map[string]DiskEvent) error
	// Errors waits until all that was synced is checked. It covers the given open
	// files, and any other that the server reports on by itself.
	Errors(ctx context.Context, paths []string) ([]Diagnostic, error)
	CodeQueries
	// Err says why the server has ended, or is nil while it runs.
	Err() error
	Stop()
}

// CodeQueries is what a language server can be asked about open files.
type CodeQueries interface {
	Definitions(context.Context, CodePlace) ([]CodePlace, error)
	References(context.Context, CodePlace) ([]CodePlace, error)
	Hover(context.Context, CodePlace) (string, error)
	// Outline lists a file's symbols, each at its name.
	Outline(ctx context.Context, path string) ([]Symbol, error)
	// Symbols searches the project. How near a name must be is up to the server.
	Symbols(ctx context.Context, query string) ([]Symbol, error)
	// Rename changes nothing, and returns the edits by path.
	Rename(ctx context.Context, at CodePlace, name string) (map[string][]TextEdit, error)
}

// DiskEvent is what became of a file. The values are the protocol's.
type DiskEvent int

// The disk events.
const (
	DiskCreated DiskEvent = iota + 1
	DiskChanged
	DiskDeleted
)

// TextPosition counts lines, and UTF-16 code units in a line, from 0.
type TextPosition struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// CodePlace is a position in a file.
type CodePlace struct {
	Path string
	TextPosition
}

// Diagnostic is an error in a file.
type Diagnostic struct {
	CodePlace
	Message string
}

// Symbol is a declaration.
type Symbol struct {
	CodePlace
	Name string // after the names of what holds it, with dots between
	Kind string // such as "function"
}

// TextEdit replaces a part of a file.
type TextEdit struct {
	Start, End TextPosition
	Text       string
}

// Revision is what a tool did to a file's text.
type Revision struct {
	Path             string // absolute, with links followed
	Before, After    string
	Created, Deleted bool
	MovedFrom        string // the path of another revision, which deletes it
}

// SyntaxChecker parses files without a language server.
type SyntaxChecker interface {
	// Check returns the first error, or nil, as it does for a format that it does not know.
	Check(path, text string) *Diagnostic
}
