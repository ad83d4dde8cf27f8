// Package search holds the grep and glob tools.
package search

import (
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
	timeLimit      = 30 * time.Second
)

//go:embed grep.md
var grepDescription string

//go:embed glob.md
var globDescription string

// Deps is what the tools need.
type Deps struct {
	Searcher         ports.Searcher
	Workspace        tools.Workspace
	RespectGitignore bool
	// Withheld, if set, gives the test for the files below a root that must not be revealed.
	Withheld func(root string) func(path string) bool
}

type grepArgs struct {
	Pattern      string `json:"pattern" jsonschema:"The regex"`
	Path         string `json:"path,omitempty" jsonschema:"Folder or file"`
	Glob         string `json:"glob,omitempty" jsonschema:"Only these files, such as *.{ts,tsx}"`
	ContextLines int    `json:"context_lines,omitempty" jsonschema:"Around each match; at most 50"`
	MaxResults   int    `json:"max_results,omitempty" jsonschema:"At most 100"`
}

type globArgs struct {
	Pattern    string `json:"pattern" jsonschema:"The glob; * lists all"`
	Path       string `json:"path,omitempty" jsonschema:"Folder"`
	MaxResults int    `json:"max_results,omitempty" jsonschema:"At most 100"`
}

// New returns grep and glob.
func New(d Deps) []ports.Tool {
	spec := func(name, description string) ports.ToolSpec {
		return ports.ToolSpec{Name: name, Kind: ports.KindSearch, Description: description, Concurrent: true}
	}
	return []ports.Tool{
		tools.Define(spec("grep", grepDescription), grepArgs{Path: ".", ContextLines: defaultContext, MaxResults: defaultResults}, d.grep),
		tools.Define(spec("glob", globDescription), globArgs{Path: ".", MaxResults: defaultResults}, d.glob),
	}
}

func (d Deps) grep(_ context.Context, args grepArgs) (ports.Plan, error) {
	if args.Pattern == "" {
		return ports.Plan{}, errors.New("pattern is empty; give a regular expression, or use glob to list files")
	}
	if args.ContextLines < 0 {
		return ports.Plan{}, fmt.Errorf("context_lines must be from 0 to %d", maxContext)
	}
	files, err := d.query(args.Path, args.Glob, args.MaxResults)
	if err != nil {
		return ports.Plan{}, err
	}
	query := ports.GrepQuery{FileQuery: files, Pattern: args.Pattern, ContextLines: min(args.ContextLines, maxContext)}
	return d.plan(ports.Title{Verb: "grep", Subject: args.Pattern}, files, listMatches,
		func(ctx context.Context) (ports.Found, error) { return d.Searcher.Grep(ctx, query) }), nil
}

func (d Deps) glob(_ context.Context, args globArgs) (ports.Plan, error) {
	if args.Pattern == "" {
		return ports.Plan{}, errors.New("pattern is empty; use * to list every file")
	}
	query, err := d.query(args.Path, args.Pattern, args.MaxResults)
	if err != nil {
		return ports.Plan{}, err
	}
	return d.plan(ports.Title{Verb: "glob", Subject: args.Pattern}, query, listFiles,
		func(ctx context.Context) (ports.Found, error) { return d.Searcher.Files(ctx, query) }), nil
}

func (d Deps) query(path, glob string, limit int) (ports.FileQuery, error) {
	if limit < 1 {
		return ports.FileQuery{}, fmt.Errorf("max_results must be from 1 to %d", maxResults)
	}
	root := d.Workspace.Abs(path)
	// Models often spell a glob as an absolute path.
	if rest, ok := strings.CutPrefix(glob, filepath.ToSlash(root)+"/"); ok {
		glob = "/" + rest
	}
	query := ports.FileQuery{Root: root, Glob: glob, RespectGitignore: d.RespectGitignore, Limit: min(limit, maxResults)}
	if d.Withheld != nil {
		query.Withhold = d.Withheld(root)
	}
	return query, nil
}

func (d Deps) plan(title ports.Title, query ports.FileQuery, list lister, find func(context.Context) (ports.Found, error)) ports.Plan {
	return ports.Plan{
		Title:   title,
		Effects: []ports.Effect{{Kind: ports.EffectRead, Target: query.Root}},
		Run: func(ctx context.Context, _ func(string)) (ports.Output, error) {
			limited, cancel := context.WithTimeout(ctx, timeLimit)
			defer cancel()
			found, err := find(limited)
			if err != nil && !errors.Is(err, limited.Err()) {
				return ports.Output{}, err
			}
			text, view := list(d.Workspace, found.Files)
			return report(query, found, err, text, view), nil
		},
	}
}
