package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"icode/adapters/acp"
	"icode/adapters/osfs"
	"icode/adapters/tui"
	"icode/adapters/tui/shell"
	"icode/app/picture"
	"icode/ports"
)

type acpCmd struct {
	Agent          string    `short:"a" xor:"agent" placeholder:"AGENT" help:"The agent of new sessions, by name, display name or id (default: Code)."`
	AgentFile      *string   `xor:"agent" placeholder:"FILE" help:"The agent in this Markdown or YAML file, for new sessions."`
	Persona        string    `placeholder:"ID" help:"The persona of new sessions (see 'icode personas')."`
	Model          string    `short:"m" placeholder:"MODEL" help:"The model of new sessions: a profile, or provider/model-id."`
	Effort         string    `placeholder:"EFFORT" help:"How hard the model of new sessions thinks, such as off, low, medium or high."`
	Approval       string    `enum:"manual,auto,plan,bypass" default:"manual" placeholder:"MODE" help:"The approval mode that sessions start in: manual, auto, plan or bypass (default: manual)."`
	Workdir        string    `short:"C" placeholder:"DIR" help:"The working directory of sessions for which the client sends none."`
	AskUserTimeout timeLimit `placeholder:"SECONDS" help:"How long the agent waits for answers to its questions (default: no limit)."`
	MaxSteps       uint16    `placeholder:"N" help:"Stop each prompt after N model replies (default: no limit)."`
	Setup          bool      `help:"Set up a model on this terminal, and exit. Editors run this to sign in."`
	sandboxFlags
}

// timeLimit is a flag in seconds, in which 0 or less is no limit.
type timeLimit time.Duration

// Decode is called by kong, which by itself would take -1 for a flag.
func (l *timeLimit) Decode(ctx *kong.DecodeContext) error {
	seconds, err := strconv.ParseFloat(ctx.Scan.Pop().String(), 64)
	if err != nil || math.IsNaN(seconds) {
		return errors.New("give a number of seconds, or 0 for no limit")
	}
	*l = timeLimit(min(max(seconds, 0), math.MaxInt32) * float64(time.Second))
	return nil
}

func (c *acpCmd) Perform(ctx context.Context, w *wiring) (err error) {
	if c.Setup {
		return setUpModel(ctx, w)
	}
	defaults := ports.OpenOptions{
		Reconfigure: ports.Reconfigure{Persona: c.Persona, Model: c.Model, Effort: c.Effort},
		Mode:        ports.ApprovalMode(c.Approval),
		AskTimeout:  new(time.Duration(c.AskUserTimeout)),
	}
	if c.Workdir != "" {
		if defaults.Dir, err = workDir(c.Workdir); err != nil {
			return err
		}
	}
	w.limits.Steps = int(c.MaxSteps)
	w.watchAgents()
	if defaults.AgentFile, err = w.agentFile(c.AgentFile, cmp.Or(defaults.Dir, w.home)); err != nil {
		return err
	}
	if defaults.Agent = c.Agent; c.AgentFile == nil && c.Persona == "" {
		defaults.Agent = cmp.Or(c.Agent, "Code")
	}
	// Otherwise a write to a client that has gone ends the process before its sessions are closed.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	program, err := os.Executable()
	if err != nil {
		return err
	}
	return acp.Serve(ctx, acp.Deps{
		Hub:       w.hub(),
		Slash:     w.slash(),
		Store:     w.store(),
		Archive:   w.store(),
		Changes:   w.changes(),
		Disk:      osfs.Files{},
		Agents:    w.agentProfiles(),
		Models:    w.modelProfiles(),
		MCP:       mcpManager(w, w.config(cmp.Or(defaults.Dir, w.home))),
		Settings:  func(dir string) ports.SettingsEditor { return w.settingsEditor(cmp.Or(dir, w.home)) },
		Config:    func(dir string) acp.Config { return w.config(cmp.Or(dir, w.home)) },
		Picture:   picture.Prepare,
		Warn:      w.printer.Warn,
		Version:   w.version,
		Program:   program,
		SetupFlag: "--setup",
		Defaults:  defaults,
	}, os.Stdin, os.Stdout)
}

// setUpModel fails unless a model was chosen, since an editor goes by the exit status.
func setUpModel(ctx context.Context, w *wiring) error {
	if !isTerminal(os.Stdin) || !isTerminal(os.Stdout) {
		return ports.Errorf(ports.CodeInvalidInput, "--setup needs a terminal. Leave it out of the editor's settings.")
	}
	program, deps := tui.New(ctx, w.getenv), shellDeps(w)
	deps.Themes = themeDeps(w, program)
	screen := shell.NewSetupOnly(program.Env(), program, deps, w.userConfig().Settings())
	if err := program.Run(screen); err != nil {
		return err
	}
	if screen.Model == "" {
		return ports.Errorf(ports.CodeModelNotConfigured, "No model was set up. Run `icode acp --setup` to try again.")
	}
	fmt.Println("The model is set up. Go back to your editor.")
	return nil
}
