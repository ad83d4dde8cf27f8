package main

import (
	"context"
	"errors"
	"strings"

	"icode/adapters/headless"
	"icode/app/attempts"
	"icode/app/turn"
	"icode/domain/attempt"
	"icode/ports"
)

type tryCmd struct {
	Prompt *string `arg:"" optional:"" help:"What each attempt should do."`

	Task    *string  `short:"t" placeholder:"FILE" help:"Read the task from a file, or from standard input with -."`
	Model   []string `short:"m" sep:"none" placeholder:"MODEL" help:"A model to try. Repeat it for more (default: the active one)."`
	Each    *int     `short:"n" placeholder:"N" help:"Attempts for each model (default: 1, or 2 with only one model)."`
	Check   *string  `placeholder:"COMMAND" help:"The command that an attempt must make succeed."`
	Apply   bool     `help:"Apply the best attempt that passed. With none, change nothing and exit with 1."`
	Jobs    *int     `placeholder:"N" help:"Run at most N attempts at a time (default: all)."`
	MaxCost *float64 `placeholder:"USD" help:"Stop once the attempts together have cost this many US dollars."`
	Agent   string   `short:"a" placeholder:"AGENT" help:"The agent (default: the default agent)."`
	Effort  string   `placeholder:"EFFORT" help:"How hard the models think, such as off, low, medium or high."`
	Workdir string   `short:"C" placeholder:"DIR" help:"The working directory."`
	Quiet   bool     `short:"q" help:"Show no progress."`
	JSON    bool     `help:"Write the result, warnings and errors as JSON."`

	Approval ports.ApprovalMode `enum:"manual,auto,bypass" default:"bypass" placeholder:"MODE" help:"The approval mode: manual, auto or bypass (default: bypass). A call that needs a person is denied."`
	sandboxFlags
}

// validate gives usage errors.
func (c *tryCmd) validate() error {
	switch {
	case (c.Prompt == nil) == (c.Task == nil):
		return errors.New("give either a task or a file with --task")
	case c.Each != nil && *c.Each < 1, c.Jobs != nil && *c.Jobs < 1, c.MaxCost != nil && !(*c.MaxCost > 0):
		return errors.New("-n, --jobs and --max-cost must be more than 0")
	case c.Check != nil && strings.TrimSpace(*c.Check) == "":
		return errors.New("--check is empty; give a command, or leave the flag out")
	}
	return nil
}

func (c *tryCmd) Perform(ctx context.Context, w *wiring) (err error) {
	w.printer.JSON = c.JSON
	request := ports.TryRequest{
		Task: deref(c.Prompt), Models: c.Model, Each: deref(c.Each), Jobs: deref(c.Jobs), MaxCost: deref(c.MaxCost),
		Check: ports.Check{Command: deref(c.Check), FromUser: c.Check != nil},
	}
	options := ports.OpenOptions{
		Surface: ports.SurfaceCLI, Mode: c.Approval, Reconfigure: ports.Reconfigure{Agent: c.Agent, Effort: c.Effort},
	}
	if options.Dir, err = workDir(c.Workdir); err != nil {
		return err
	}
	if c.Task != nil {
		if request.Task, err = readTask(ctx, *c.Task, c.Workdir); err != nil {
			return err
		}
	}
	w.limits.Cost = turn.NewMeter(request.MaxCost) // also for the sessions that the attempts wake
	runner := attemptRunner(w)
	try, err := runner.Start(ctx, request, options, nil)
	if err != nil {
		return err
	}
	state := headless.FollowTry(w.printer, try, c.Quiet)
	if state.Err != nil {
		return state.Err
	}
	applied, err := c.conclude(ctx, runner.Worktrees, state.Attempts[0])
	headless.PrintTried(w.printer, state.Attempts, applied)
	return err
}

func (c *tryCmd) conclude(ctx context.Context, trees ports.Worktrees, best ports.Attempt) (*ports.ApplyReport, error) {
	switch {
	case ctx.Err() != nil:
		return nil, ports.Errorf(ports.CodeInterrupted, "Interrupted. Continue an attempt with `icode -s ID`.")
	case !attempt.Passed(best):
		return nil, ports.Errorf(ports.CodeNonePassed,
			"No attempt passed, and the checkout is unchanged. Continue one with `icode -s ID`.")
	case !c.Apply:
		return nil, nil
	}
	report, err := trees.Apply(ctx, best.Worktree, ports.ApplyOptions{})
	if err != nil {
		return nil, err
	}
	return &report, conflictsOf(report)
}

func attemptRunner(w *wiring) attempts.Runner {
	return attempts.Runner{Hub: w.hub(), Worktrees: worktrees(w)}
}
