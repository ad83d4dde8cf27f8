package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"icode/adapters/headless"
	"icode/app/session"
	"icode/app/turn"
	"icode/domain/check"
	"icode/ports"
)

type runCmd struct {
	Prompt *string `arg:"" optional:"" help:"What the agent should do."`

	Task         *string   `short:"t" placeholder:"FILE" help:"Read the prompt from a file, or from standard input with -."`
	Stdin        bool      `help:"Wait for standard input however long it is silent, and add it to the task."`
	Print        bool      `short:"p" help:"Use the default agent, unless another is named."`
	Agent        string    `short:"a" xor:"agent" placeholder:"AGENT" help:"The agent, by name, display name or id (see 'icode agents'). This, --agent-file, --persona or -p is required."`
	AgentFile    *string   `xor:"agent,new" placeholder:"FILE" help:"The agent in this Markdown or YAML file, for a new session."`
	Persona      string    `placeholder:"ID" help:"The persona of a new session (see 'icode personas')."`
	Model        string    `short:"m" placeholder:"MODEL" help:"A model profile (see 'icode models'), or provider/model-id."`
	Effort       string    `placeholder:"EFFORT" help:"How hard the model thinks, such as off, low, medium or high."`
	Workdir      string    `short:"C" placeholder:"DIR" help:"The working directory."`
	Worktree     bool      `help:"Work in a new worktree, and leave this checkout alone until 'icode sessions apply'."`
	Session      *string   `short:"s" xor:"new" placeholder:"ID" help:"Continue a session."`
	Continue     bool      `short:"c" xor:"new" help:"Continue the latest session of the working directory."`
	Rebuild      bool      `help:"With --session or --continue, take the agent's profile from disk again."`
	MaxSteps     *int      `placeholder:"N" help:"Fail if the agent has not finished after N model replies."`
	MaxCost      *float64  `placeholder:"USD" help:"Fail once the task has cost this many US dollars."`
	Check        *string   `placeholder:"COMMAND" help:"Run this when the agent says that it is done, and send a failure back to it."`
	MaxRounds    *int      `placeholder:"N" help:"Fail if the check still fails after going back N times (default: 5)."`
	Timeout      taskLimit `placeholder:"TIME" help:"Stop, with exit status 124, after this many seconds or a time such as 10m."`
	Image        []string  `sep:"none" placeholder:"FILE" help:"Send an image with the task. Repeat it for more."`
	OutputSchema *string   `placeholder:"FILE" help:"Make the answer JSON that matches this JSON Schema."`
	Quiet        bool      `short:"q" help:"Show only warnings, errors and the answer."`
	JSON         bool      `help:"Write the result, warnings and errors as JSON."`
	Events       bool      `help:"Write every event to standard output as JSON Lines."`

	Approval ports.ApprovalMode `enum:"manual,auto,plan,bypass" default:"bypass" placeholder:"MODE" help:"The approval mode: manual, auto, plan or bypass (default: bypass). A call that needs a person is denied."`
	sandboxFlags
}

// taskLimit is a flag in seconds, or with a unit.
type taskLimit time.Duration

func (l *taskLimit) UnmarshalText(text []byte) error {
	limit, err := time.ParseDuration(string(text))
	if err != nil {
		limit, err = time.ParseDuration(string(text) + "s")
	}
	if err != nil || limit <= 0 {
		return fmt.Errorf("%q is not a time limit; give seconds, or a time such as 10m", text)
	}
	*l = taskLimit(limit)
	return nil
}

// validate gives usage errors.
func (c *runCmd) validate() error {
	switch {
	case c.Prompt != nil && c.Task != nil:
		return errors.New("give a prompt or --task, not both")
	case c.Prompt == nil && c.Task == nil && !c.Stdin && (!c.Print || !isPiped(os.Stdin)):
		return errors.New("give a prompt, or a file with --task")
	case c.Agent == "" && c.AgentFile == nil && c.Persona == "" && !c.Print:
		return errors.New("name an agent with --agent, such as -a Code, or give its file with --agent-file")
	case c.MaxSteps != nil && *c.MaxSteps < 1:
		return errors.New("--max-steps must be 1 or more")
	case c.MaxCost != nil && !(*c.MaxCost > 0):
		return errors.New("--max-cost must be more than 0")
	case c.Check != nil && strings.TrimSpace(*c.Check) == "":
		return errors.New("--check is empty; give a command, such as 'go test ./...'")
	case c.MaxRounds != nil && (*c.MaxRounds < 0 || *c.MaxRounds > check.MaxRounds):
		return fmt.Errorf("--max-rounds must be from 0 to %d", check.MaxRounds)
	case c.Session != nil && *c.Session == "":
		return errors.New("--session is empty; give a session's id, or leave the flag out to start a new one")
	}
	return nil
}

func (c *runCmd) Perform(ctx context.Context, w *wiring) error {
	w.printer.JSON = c.JSON || c.Events
	if limit := time.Duration(c.Timeout); limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit,
			ports.Errorf(ports.CodeTimeout, "The task reached its time limit of %s.", limit))
		defer cancel()
	}
	w.limits = session.Limits{Cost: turn.NewMeter(deref(c.MaxCost)), Steps: deref(c.MaxSteps)}
	options := ports.OpenOptions{
		Surface: ports.SurfaceCLI,
		Resume:  deref(c.Session),
		Reconfigure: ports.Reconfigure{
			Agent: c.Agent, Persona: c.Persona, Model: c.Model, Effort: c.Effort, Rebuild: c.Rebuild,
		},
		Mode: c.Approval, Worktree: c.Worktree,
	}
	if c.Workdir != "" || c.Session == nil {
		var err error
		if options.Dir, err = workDir(c.Workdir); err != nil {
			return err
		}
	}
	if c.Session == nil && !c.Continue && !c.Worktree {
		w.askGitAhead(options.Dir) // first, as it takes longest: with two cores, a third job waits its turn
	}
	w.store().OpenAhead(ctx)
	var err error
	if options.AgentFile, err = w.agentFile(c.AgentFile, options.Dir); err != nil {
		return err
	}
	prompt, err := c.prompt(ctx, w, options.Dir)
	if err != nil {
		return err
	}
	if c.Continue {
		if options.Resume, err = w.hub().Latest(ctx, options.Dir); err != nil {
			return err
		}
		if options.Resume == "" {
			w.warn(ports.Warnf("no_earlier_session", "This directory has no earlier session, so this is a new one."))
		}
	}

	return headless.Runner{
		Printer:       w.printer,
		Hub:           w.hub(),
		Slash:         w.slash(),
		Finish:        func(ctx context.Context) error { return finishMessages(ctx, w) },
		Used:          w.used.Total,
		Events:        c.Events,
		Quiet:         c.Quiet,
		OutIsTerminal: isTerminal(os.Stdout),
		Colour:        colourful(w),
		UserHome:      w.userHome,
	}.Run(ctx, options, prompt)
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// colourful reports whether progress lines may have colours.
func colourful(w *wiring) bool {
	return isTerminal(os.Stderr) && w.getenv("NO_COLOR") == "" && w.getenv("TERM") != "dumb" && w.getenv("TERM") != ""
}

// deref gives the value of an optional flag, or zero.
func deref[T any](flag *T) (value T) {
	if flag != nil {
		value = *flag
	}
	return value
}
