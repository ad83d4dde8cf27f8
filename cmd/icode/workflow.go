package main

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"time"

	"icode/adapters/headless"
	"icode/adapters/osfs"
	"icode/adapters/python"
	"icode/adapters/runstore"
	"icode/app/workflow"
	"icode/ports"
)

// newWorkflows takes no hub for a command that runs no workflow.
func newWorkflows(w *wiring, hub ports.Hub) *workflow.Service {
	root := w.userConfig().Settings().Text(ports.SessionRoot)
	return &workflow.Service{
		Workspaces: w.workspaces(nil, nil),
		Hub:        hub,
		Pythons: python.Pythons{
			Processes: w.processes, Files: osfs.ConfigWriter{}, Cache: filepath.Join(w.home, "cache", "python"),
		},
		Store:   runsIn(root),
		Writer:  osfs.ConfigWriter{},
		Foreign: osfs.Foreign,
	}
}

func runsIn(root string) runstore.Store {
	return runstore.Store{Dir: filepath.Join(root, ports.WorkflowRuns)}
}

// archive is the stored sessions, whose migration takes the runs of workflows along.
type archive struct {
	ports.SessionArchive
	root string
}

func archiveOf(w *wiring) archive {
	return archive{w.store(), w.userConfig().Settings().Text(ports.SessionRoot)}
}

func (a archive) Migrate(ctx context.Context, migration ports.Migration, report func(ports.SessionOutcome)) error {
	from, to := runsIn(cmp.Or(migration.From, a.root)), runsIn(cmp.Or(migration.To, a.root))
	err := a.SessionArchive.Migrate(ctx, migration, report)
	if runs, _ := from.List(); err != nil && (len(runs) == 0 || !errors.Is(err, ports.ErrNoSessions)) {
		return err // but a root may have runs and no sessions
	}
	return from.CopyTo(ctx, to, report)
}

type workflowCmd struct {
	List     workflowListCmd     `cmd:"" default:"withargs" help:"List the workflows. It runs none of their code."`
	Show     workflowShowCmd     `cmd:"" help:"Print a workflow's source, to read or to copy."`
	Validate workflowValidateCmd `cmd:"" help:"Load a workflow and check it. This runs its top level, and no node."`
	Run      workflowRunCmd      `cmd:"" help:"Run a workflow, or resume a run, and print its outputs."`
	Runs     workflowRunsCmd     `cmd:"" help:"List the runs in this directory."`
	Prune    workflowPruneCmd    `cmd:"" help:"Delete old runs. The sessions of their agents stay."`
}

// workflowFlags is embedded by the commands that have a directory and a JSON form.
type workflowFlags struct {
	Workdir string `short:"C" placeholder:"DIR" help:"The working directory."`
	JSON    bool   `help:"Write the result, warnings and errors as JSON."`
}

func (f workflowFlags) apply(w *wiring) (dir string, err error) {
	w.printer.JSON = f.JSON
	return workDir(f.Workdir)
}

type workflowListCmd struct{ workflowFlags }

func (c workflowListCmd) Perform(ctx context.Context, w *wiring) error {
	dir, err := c.apply(w)
	if err != nil {
		return err
	}
	listings, warnings := newWorkflows(w, nil).List(ctx, dir)
	headless.PrintWorkflows(w.printer, listings)
	w.printer.Warn(warnings...)
	return nil
}

type workflowShowCmd struct {
	ID      string `arg:"" help:"The workflow, as 'icode workflow list' names it."`
	Workdir string `short:"C" placeholder:"DIR" help:"The working directory."`
}

func (c workflowShowCmd) Perform(ctx context.Context, w *wiring) error {
	dir, err := workDir(c.Workdir)
	if err != nil {
		return err
	}
	source, err := newWorkflows(w, nil).Read(ctx, dir, c.ID)
	if err == nil {
		headless.PrintWorkflowSource(w.printer, source, isTerminal(os.Stdout))
	}
	return err
}

type workflowRunsCmd struct{ workflowFlags }

func (c workflowRunsCmd) Perform(w *wiring) error {
	dir, err := c.apply(w)
	if err != nil {
		return err
	}
	records, err := newWorkflows(w, nil).Runs(dir)
	if err == nil {
		headless.PrintWorkflowRuns(w.printer, records)
	}
	return err
}

type workflowPruneCmd struct {
	pruneFlags
	JSON bool `help:"Write JSON."`
}

func (c workflowPruneCmd) Perform(ctx context.Context, w *wiring) error {
	w.printer.JSON = c.JSON
	pruning, err := c.pruning()
	if err != nil {
		return err
	}
	tally := headless.Tally{Printer: w.printer, Of: "runs"}
	if err := newWorkflows(w, nil).Prune(ctx, pruning, tally.Add); err != nil {
		return err
	}
	return tally.Sum()
}

type workflowValidateCmd struct {
	Path string `arg:"" help:"The workflow's file or folder."`
	workflowFlags
}

func (c workflowValidateCmd) Perform(ctx context.Context, w *wiring) error {
	dir, err := c.apply(w)
	if err != nil {
		return err
	}
	path, err := filepath.Abs(c.Path)
	if err != nil {
		return err
	}
	report, err := newWorkflows(w, nil).Validate(ctx, dir, path)
	if err != nil {
		return err
	}
	headless.PrintWorkflowReport(w.printer, report)
	if report.Failed {
		return ports.Errorf(ports.CodeLoadFailed, "The workflow did not pass the check.")
	}
	return nil
}

type workflowRunCmd struct {
	ID    string `arg:"" help:"The workflow, as 'icode workflow list' names it."`
	RunID string `arg:"" optional:"" name:"run" help:"With --resume, the run (default: the workflow's latest here)."`

	Input   string    `xor:"input" placeholder:"TEXT" help:"The text that the start node gets."`
	Resume  bool      `xor:"input" help:"Continue a run that was killed or has failed. No finished node runs again."`
	Session *string   `short:"s" placeholder:"ID" help:"Start the run in this workflow session."`
	Trust   bool      `help:"Trust the workflow as it is now."`
	Model   string    `short:"m" placeholder:"MODEL" help:"The model of the agents that have none of their own."`
	MaxCost *float64  `placeholder:"USD" help:"Stop once the run's agents have cost this many US dollars."`
	Timeout taskLimit `placeholder:"TIME" help:"Stop, with exit status 124, after this many seconds or a time such as 10m."`
	Quiet   bool      `short:"q" help:"Show only warnings, errors and the outputs."`

	Approval ports.ApprovalMode `enum:"manual,auto,plan,bypass" default:"bypass" placeholder:"MODE" help:"The agents' approval mode: manual, auto, plan or bypass (default: bypass). A call that needs a person is denied."`

	workflowFlags
	sandboxFlags
}

// validate gives usage errors.
func (c *workflowRunCmd) validate() error {
	switch {
	case c.RunID != "" && !c.Resume:
		return errors.New("give the input with --input, or a run's id with --resume")
	case c.MaxCost != nil && !(*c.MaxCost > 0 && *c.MaxCost < math.MaxFloat64):
		return errors.New("--max-cost must be a number above 0")
	case c.Session != nil && *c.Session == "":
		return errors.New("--session is empty; give a session's id, or leave the flag out to start a new one")
	}
	return nil
}

func (c *workflowRunCmd) Perform(ctx context.Context, w *wiring) error {
	dir, err := c.apply(w)
	if err != nil {
		return err
	}
	if limit := time.Duration(c.Timeout); limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit,
			ports.Errorf(ports.CodeTimeout, "The run reached its time limit of %s.", limit))
		defer cancel()
	}
	return headless.WorkflowRunner{
		Printer:       w.printer,
		Workflows:     newWorkflows(w, w.hub()),
		Quiet:         c.Quiet,
		OutIsTerminal: isTerminal(os.Stdout),
		Colour:        colourful(w),
	}.Run(ctx, ports.WorkflowRequest{
		Dir: dir, ID: c.ID, Input: c.Input, Session: deref(c.Session), Resume: c.Resume, Run: c.RunID,
		Trust: c.Trust, Model: c.Model, Mode: c.Approval, MaxCost: deref(c.MaxCost),
	})
}
