// Package codeintel holds code_intel, which asks language servers about symbols by name.
package codeintel

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"time"

	"icode/app/intel"
	"icode/app/tools"
	"icode/domain/lsp"
	"icode/ports"
)

//go:embed code_intel.md
var description string

const timeLimit = 45 * time.Second

// Deps is what the tool needs.
type Deps struct {
	Client    *intel.Client
	Servers   []*intel.Server
	Workspace tools.Workspace
	MayEdit   bool // whether the agent has apply_patch, which carries out a rename
}

type arguments struct {
	Action  string `json:"action" enum:"definition references hover symbols rename" jsonschema:"What to do"`
	Name    string `json:"name,omitempty" jsonschema:"Such as total or Cart.total"`
	Path    string `json:"path,omitempty" jsonschema:"A file that has it"`
	Line    int    `json:"line,omitempty" jsonschema:"Its line there"`
	NewName string `json:"new_name,omitempty" jsonschema:"For rename"`
}

// Spec is the tool without its schema.
func Spec() ports.ToolSpec {
	return ports.ToolSpec{Name: "code_intel", Kind: ports.KindSearch, Description: description}
}

// New returns code_intel.
func New(d Deps) ports.Tool { return tools.Define(Spec(), arguments{}, d.prepare) }

// request is one call.
type request struct {
	arguments
	client   *intel.Client
	servers  []*intel.Server
	withheld intel.Withheld
	file     string   // Path, absolute and with links followed
	parts    []string // of Name
}

func (d Deps) prepare(ctx context.Context, args arguments) (ports.Plan, error) {
	r := &request{arguments: args, client: d.Client, servers: d.Servers, withheld: d.Client.Withheld()}
	r.parts = lsp.Parts(args.Name)
	if err := r.check(d.MayEdit); err != nil {
		return ports.Plan{}, err
	}
	plan := ports.Plan{
		Title:   ports.Title{Verb: args.Action, Subject: strings.TrimSpace(args.Name + " " + args.Path)},
		Effects: []ports.Effect{{Kind: ports.EffectRead, Target: d.Workspace.Dir}},
	}
	if args.Path != "" && d.Workspace.Abs(args.Path) != d.Workspace.Dir {
		if err := r.narrow(d.Workspace.Abs(args.Path)); err != nil {
			return ports.Plan{}, err
		}
		plan.Effects[0].Target = r.file
	}
	if args.Action != "rename" {
		plan.Run = func(ctx context.Context, _ func(string)) (ports.Output, error) { return limited(ctx, r, r.answer) }
		return plan, nil
	}
	plan.Title.Subject = args.Name + " → " + args.NewName
	var err error
	plan.Handover, err = limited(ctx, r, r.rename)
	return plan, err
}

func (r *request) check(mayEdit bool) error {
	switch {
	case len(r.parts) == 0 && (r.Action != "symbols" || r.Path == ""):
		return errors.New("name is empty; give the name of a symbol")
	case r.Line < 0, r.Line > 0 && r.Path == "":
		return errors.New("line counts from 1, and needs path")
	case r.Action != "rename":
	case !mayEdit:
		return errors.New("this agent may not edit files, so it cannot rename")
	case !lsp.IsName(r.NewName):
		return errors.New("new_name must be one identifier, without its type or package")
	case r.NewName == r.word():
		return errors.New("new_name is the name that it has")
	}
	return nil
}

func (r *request) word() string { return r.parts[len(r.parts)-1] }

// narrow keeps the request to one file and its server.
func (r *request) narrow(path string) error {
	if r.withheld(path) {
		return fmt.Errorf("%s is withheld by a deny rule or as a secret", r.Path)
	}
	file, server := r.client.Locate(path)
	if server == nil {
		return fmt.Errorf("no language server serves %s; give a source file of the project, or leave path out", r.Path)
	}
	r.file, r.servers = file, []*intel.Server{server}
	return nil
}

func limited[T any](ctx context.Context, r *request, work func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	defer r.client.Announce()
	result, err := work(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("the language server did not answer within %v; use grep, or try again later", timeLimit)
	}
	return result, err
}

// ask runs work on a server, and keeps withheld values out of its failure.
func (r *request) ask(ctx context.Context, server *intel.Server, work func(context.Context, asking) error) error {
	return server.Use(ctx, func(ctx context.Context, running *intel.Running) error {
		err := work(ctx, asking{r, running, server})
		if err != nil && ctx.Err() == nil {
			return errors.New(running.Redact(ctx, err.Error(), r.withheld))
		}
		return err
	})
}

// asking is a request that has a server's attention.
type asking struct {
	*request
	*intel.Running
	server *intel.Server
}
