// Package search holds the grep and glob tools.
package search

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"icode/app/tools"
	"icode/ports"
)

const (
	defaultResults = 50
	maxResults     = 100
	defaultContext = 2
	maxContext     = 50
	maxOffset      = 10_000
	timeLimit      = 30 * time.Second
	// countTime is how long a search whose page is full goes on for its totals.
	countTime = 3 * time.Second
)

// The values of output_mode.
const (
	modeContent = "content"
	modeFiles   = "files_with_matches"
	modeCount   = "count"
)

//go:embed grep.md
var grepDescription string

//go:embed glob.md
var globDescription string

// Deps is what the tools need.
type Deps struct {
	Searcher         ports.Searcher
	Files            ports.Files
	Workspace        tools.Workspace
	RespectGitignore bool
	// Withheld, if set, gives the test for the files below a root that must not be revealed.
	Withheld func(root string) func(path string) bool
	// Tracked, if set, lists the hidden files below a folder that git tracks.
	Tracked func(ctx context.Context, dir string) []string
}

type grepArgs struct {
	Pattern      string `json:"pattern" jsonschema:"The regex"`
	Path         string `json:"path,omitempty" jsonschema:"Folder or file"`
	Glob         string `json:"glob,omitempty" jsonschema:"Only these files, such as *.{ts,tsx}"`
	OutputMode   string `json:"output_mode,omitempty" enum:"content files_with_matches count" jsonschema:"What to list"`
	ContextLines int    `json:"context_lines,omitempty" jsonschema:"Lines around a match"`
	scope
}

type globArgs struct {
	Pattern string `json:"pattern" jsonschema:"The glob; * lists all"`
	Path    string `json:"path,omitempty" jsonschema:"Folder"`
	scope
}

// scope is the arguments that both tools have. A result explains them where they would help.
type scope struct {
	MaxResults int  `json:"max_results,omitempty" jsonschema:"At most 100"`
	Offset     int  `json:"offset,omitempty" jsonschema:"Results to skip"`
	Hidden     bool `json:"hidden,omitempty" jsonschema:"Include dot paths"`
}

// New returns grep and glob.
func New(d Deps) []ports.Tool {
	spec := func(name, description string) ports.ToolSpec {
		return ports.ToolSpec{Name: name, Kind: ports.KindSearch, Description: description, Concurrent: true}
	}
	usual := scope{MaxResults: defaultResults}
	usualGrep := grepArgs{Path: ".", ContextLines: defaultContext, scope: usual}
	return []ports.Tool{
		tools.Define(spec("grep", grepDescription), usualGrep, d.grep),
		tools.Define(spec("glob", globDescription), globArgs{Path: ".", scope: usual}, d.glob),
	}
}

func (d Deps) grep(_ context.Context, args grepArgs) (ports.Plan, error) {
	if args.Pattern == "" {
		return ports.Plan{}, errors.New("pattern is empty; give a regular expression, or use glob to list files")
	}
	if args.ContextLines < 0 {
		return ports.Plan{}, fmt.Errorf("context_lines must be from 0 to %d", maxContext)
	}
	files, err := d.query(args.Path, args.Glob, args.scope)
	if err != nil {
		return ports.Plan{}, err
	}
	mode := cmp.Or(args.OutputMode, modeContent)
	if mode == modeCount {
		files.CountFor = timeLimit
	}
	find := func(ctx context.Context, r *result) (err error) {
		r.mode = mode
		r.Found, err = d.Searcher.Grep(ctx, ports.GrepQuery{
			FileQuery: r.query, Pattern: args.Pattern,
			ContextLines: min(args.ContextLines, maxContext), FilesOnly: mode != modeContent,
		})
		return err
	}
	return d.plan(ports.Title{Verb: "grep", Subject: args.Pattern}, files, find), nil
}

func (d Deps) glob(_ context.Context, args globArgs) (ports.Plan, error) {
	if args.Pattern == "" {
		return ports.Plan{}, errors.New("pattern is empty; use * to list every file")
	}
	query, err := d.query(args.Path, args.Pattern, args.scope)
	if err != nil {
		return ports.Plan{}, err
	}
	return d.plan(ports.Title{Verb: "glob", Subject: args.Pattern}, query, d.findFiles), nil
}

// findFiles looks at all that is usually skipped before it answers that nothing matches.
func (d Deps) findFiles(ctx context.Context, r *result) (err error) {
	r.Found, err = d.Searcher.Files(ctx, r.query)
	if err == nil && r.TotalFiles == 0 {
		r.query.Everything = true
		r.Found, err = d.Searcher.Files(ctx, r.query)
	}
	return err
}

func (d Deps) query(path, glob string, s scope) (ports.FileQuery, error) {
	if s.MaxResults < 1 {
		return ports.FileQuery{}, fmt.Errorf("max_results must be from 1 to %d", maxResults)
	}
	if s.Offset < 0 || s.Offset > maxOffset {
		return ports.FileQuery{}, fmt.Errorf("offset must be from 0 to %d; narrow the search instead", maxOffset)
	}
	root, err := tools.OnDisk(d.Files, d.Workspace.Abs(path))
	if err != nil {
		return ports.FileQuery{}, err
	}
	root, glob = d.rooted(root, filepath.ToSlash(glob))
	query := ports.FileQuery{
		Root: root, Glob: glob, RespectGitignore: d.RespectGitignore, Hidden: s.Hidden,
		Offset: s.Offset, Limit: min(s.MaxResults, maxResults), CountFor: countTime,
	}
	if d.Withheld != nil {
		query.Withhold = d.Withheld(root)
	}
	return query, nil
}

// rooted reads a glob that is spelled as an absolute path, as models often do.
// A leading slash otherwise ties a glob to the root.
func (d Deps) rooted(root, glob string) (newRoot, newGlob string) {
	if rest, ok := strings.CutPrefix(glob, filepath.ToSlash(root)+"/"); ok {
		return root, "/" + rest
	}
	plain := glob[:strings.IndexAny(glob+"*", `*?[{\`)]
	end := strings.LastIndex(plain, "/")
	if end < 1 || !filepath.IsAbs(ports.NativePath(root, glob)) && !strings.HasPrefix(glob, "~/") {
		return root, glob
	}
	top, _, _ := strings.Cut(strings.TrimPrefix(glob, "/"), "/")
	folder := d.Workspace.Abs(glob[:end+1])
	if d.exists(filepath.Join(root, top)) || !d.exists(folder) {
		return root, glob
	}
	return folder, glob[end:]
}

func (d Deps) exists(path string) bool {
	_, err := d.Files.Stat(path)
	return err == nil
}

func (d Deps) plan(title ports.Title, query ports.FileQuery, find func(context.Context, *result) error) ports.Plan {
	return ports.Plan{
		Title:   title,
		Effects: []ports.Effect{{Kind: ports.EffectRead, Target: query.Root}},
		Run: func(ctx context.Context, _ func(string)) (ports.Output, error) {
			limited, cancel := context.WithTimeout(ctx, timeLimit)
			defer cancel()
			r := result{workspace: d.Workspace, query: query}
			if d.Tracked != nil {
				r.query.Tracked = func() []string { return d.Tracked(limited, query.Root) }
			}
			r.stopped = find(limited, &r)
			if r.stopped != nil && !errors.Is(r.stopped, limited.Err()) {
				return ports.Output{}, r.stopped
			}
			return r.report(), nil
		},
	}
}
