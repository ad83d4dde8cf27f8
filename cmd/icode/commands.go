package main

import (
	"slices"

	"github.com/alecthomas/kong"
)

// command is a row of the command line. Its grammar has a method Perform(context.Context, *wiring) error.
type command struct {
	name    string
	grammar any
	help    string
}

const defaultCommand = "chat"

func allCommands() []command {
	return []command{
		{"chat", &chatCmd{}, "Open the chat in this terminal (the default; see 'icode chat --help')."},
		{"run", &runCmd{}, "Give an agent one task and print its answer. 'icode -p TASK' gives it to the default agent."},
		{"try", &tryCmd{}, "Try a task several times side by side, and rank the attempts."},
		{"acp", &acpCmd{}, "Serve an editor over the Agent Client Protocol."},
		{"workflow", &workflowCmd{}, "List, check, run and resume workflows."},
		{"agents", &agentsCmd{}, "List, show and check the agents."},
		{"models", &modelsCmd{}, "List the model profiles."},
		{"personas", &personasCmd{}, "List, show, add and delete personas."},
		{"memory", &memoryCmd{}, "List, change and review what agents remember."},
		{"skills", &skillsCmd{}, "List the skills."},
		{"mcp", &mcpCmd{}, "List, add, remove, test and sign in to MCP servers."},
		{"plugins", &pluginsCmd{}, "List, add and remove plugins."},
		{"import", &importCmd{}, "Bring over the MCP servers, hooks and rules of Claude Code, Codex or opencode."},
		{"trust", &trustCmd{}, "Let a directory's settings, hooks, skills, agents and MCP servers load."},
		{"sessions", &sessionsCmd{}, "List, search, fork, export, roll back and delete sessions."},
		{"worktrees", &worktreesCmd{}, "List, remove and prune the worktrees that sessions have worked in."},
		{"trajectory", &trajectoryCmd{}, "Export a session's times and tokens as a trace, JSON or CSV."},
		{"approval", &approvalCmd{}, "Explain a command's verdict; list and revoke saved approvals."},
		{"config", &configCmd{}, "Show and change settings."},
		{"doctor", &doctorCmd{}, "Check the set-up, and say how to mend what is wrong."},
		{"completion", &completionCmd{}, "Print the completion script for bash, zsh or fish."},
	}
}

// newParser builds only the command that a line names, since each costs a part of a millisecond.
func newParser(args []string) *kong.Kong {
	named := defaultCommand
	if len(args) > 0 {
		named = args[0]
	}
	commands := allCommands()
	if i := slices.IndexFunc(commands, func(c command) bool { return c.name == named }); i >= 0 {
		commands = commands[i : i+1]
	}
	options := []kong.Option{
		kong.Name("icode"),
		kong.Description("A coding agent for the terminal."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
	}
	for _, c := range commands {
		var tags []string
		if c.name == defaultCommand {
			tags = []string{`default:"withargs"`}
		}
		options = append(options, kong.DynamicCommand(c.name, c.help, "", c.grammar, tags...))
	}
	var flags struct {
		Version kong.VersionFlag `short:"v" help:"Print the version."`
	}
	return kong.Must(&flags, options...)
}
