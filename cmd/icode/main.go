// Command icode is a coding agent for the terminal. This package holds the
// command line, signals and all wiring, and no rules of its own.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"icode/adapters/completion"
	"icode/adapters/docconv"
	"icode/adapters/sandbox"
	"icode/ports"
)

// cli is the table of commands. Each has a method Run(context.Context, *wiring) error.
type cli struct {
	Version kong.VersionFlag `short:"v" help:"Print the version."`

	Chat     chatCmd     `cmd:"" default:"withargs" help:"Open the chat in this terminal (the default; see 'icode chat --help')."`
	Run      runCmd      `cmd:"" help:"Give an agent one task and print its answer. 'icode -p TASK' gives it to the default agent."`
	ACP      acpCmd      `cmd:"" name:"acp" help:"Serve an editor over the Agent Client Protocol."`
	Agents   agentsCmd   `cmd:"" help:"List, show and check the agents."`
	Models   modelsCmd   `cmd:"" help:"List the model profiles."`
	Skills   skillsCmd   `cmd:"" help:"List the skills."`
	MCP      mcpCmd      `cmd:"" name:"mcp" help:"List, add, remove, test and sign in to MCP servers."`
	Plugins  pluginsCmd  `cmd:"" help:"List, add and remove plugins."`
	Import   importCmd   `cmd:"" help:"Bring over the MCP servers, hooks and rules of Claude Code, Codex or opencode."`
	Trust    trustCmd    `cmd:"" help:"Let a directory's settings, hooks, skills, agents and MCP servers load."`
	Sessions sessionsCmd `cmd:"" help:"List, search, fork, export, roll back and delete sessions."`
	Approval approvalCmd `cmd:"" help:"Explain a command's verdict; list and revoke saved approvals."`
	Config   configCmd   `cmd:"" help:"Show and change settings."`
	Doctor   doctorCmd   `cmd:"" help:"Check the set-up, and say how to mend what is wrong."`

	Completion completionCmd `cmd:"" help:"Print the completion script for bash, zsh or fish."`
}

// The exit statuses.
const (
	exitOK          = 0
	exitError       = 1
	exitUsage       = 2
	exitTimeout     = 124
	exitInterrupted = 130
)

func main() {
	deferFirstCollection()
	os.Exit(execute(os.Args[1:]))
}

func execute(args []string) int {
	if len(args) > 0 && args[0] == sandbox.ChildCommand {
		return sandbox.Child(args[1:])
	}
	if len(args) > 0 && args[0] == docconv.ChildCommand {
		return docconv.Child(args[1:])
	}
	if len(args) > 0 && args[0] == "help" {
		args = slices.Concat(args[1:], []string{"--help"})
	}
	w := newWiring()
	parser := kong.Must(&cli{},
		kong.Bind(w),
		kong.Name("icode"),
		kong.Description("A coding agent for the terminal."),
		kong.Vars{"version": version()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
	)
	if len(args) > 0 && args[0] == completion.ChildCommand {
		return w.complete(parser.Model.Node, args[1:])
	}
	args, err := spellOut(parser, args)
	if err != nil {
		return usageError(parser, err)
	}
	command, err := parser.Parse(args)
	if err != nil {
		return usageError(parser, err)
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl+C ends the process at once

	defer w.close()
	command.BindTo(ctx, (*context.Context)(nil))
	if err := command.Run(w); err != nil {
		w.printer.Fail(err)
		return exitStatus(ports.AsError(err).Code)
	}
	return exitOK
}

// usageError explains a bad command line, in plain text whatever the flags say.
func usageError(parser *kong.Kong, err error) int {
	parser.Stdout = os.Stderr
	if parseErr, ok := errors.AsType[*kong.ParseError](err); ok {
		_ = kong.DefaultShortHelpPrinter(kong.HelpOptions{}, parseErr.Context)
	}
	fmt.Fprintf(os.Stderr, "\nError: %v\n", err)
	return exitUsage
}

func exitStatus(code ports.Code) int {
	switch code {
	case ports.CodeInterrupted:
		return exitInterrupted
	case ports.CodeTimeout:
		return exitTimeout
	default:
		return exitError
	}
}

// version is the module version that the Go toolchain stamped into the binary.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.0.0-dev"
}
