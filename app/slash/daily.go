package slash

import (
	"slices"

	"icode/ports"
)

// dailyCommands are those whose names people also give to commands and skills of their own, which keep them.
func dailyCommands() []command {
	list := []command{
		{
			run: task(initTask),
			SlashCommand: ports.SlashCommand{
				Name:      "init",
				Usage:     "[note]",
				Hint:      "what to stress",
				Help:      "Write or improve the project's AGENTS.md",
				Prompts:   true,
				NeedsIdle: true,
			},
		},
		{
			run: review,
			SlashCommand: ports.SlashCommand{
				Name:  "review",
				Usage: "[what]",
				Hint:  "a branch or a commit, and what to look at",
				Help:  "Review uncommitted changes, a branch or a commit",
				More: "/review main takes what this branch adds to main, and /review HEAD the last commit. " +
					"Further words say what to look at.",
				Prompts:   true,
				NeedsIdle: true,
			},
		},
		{
			run: task(commitTask),
			SlashCommand: ports.SlashCommand{
				Name:      "commit",
				Usage:     "[note]",
				Hint:      "what to commit, or to say",
				Help:      "Commit the changes, in the repository's style",
				Prompts:   true,
				NeedsIdle: true,
			},
		},
		{
			run: plan,
			SlashCommand: ports.SlashCommand{
				Name:    "plan",
				Usage:   "[task]",
				Hint:    "what to plan",
				Help:    "Enter plan mode, and plan a task",
				Prompts: true,
			},
		},
		{
			run: stored(undo),
			SlashCommand: ports.SlashCommand{
				Name:      "undo",
				Usage:     "[N]",
				Hint:      "how many turns",
				Help:      "Take back the last turn, and its changes to files",
				NeedsIdle: true,
			},
		},
		{
			run: askAside,
			SlashCommand: ports.SlashCommand{
				Name:    "btw",
				Usage:   "question",
				Hint:    "a question",
				Help:    "Ask a side question, also during a turn",
				More:    "The model answers from the conversation, with no tools. Only the cost is kept.",
				Prompts: true,
			},
		},
		{
			run: contextUse,
			SlashCommand: ports.SlashCommand{
				Name: "context",
				Help: "Show what fills the model's window",
			},
		},
		{
			run: servers,
			SlashCommand: ports.SlashCommand{
				Name: "mcp",
				Help: "Show the MCP servers, their state and their tools",
			},
		},
		{
			run:       permissions,
			elsewhere: "`icode approval` lists and revokes saved rules.",
			SlashCommand: ports.SlashCommand{
				Name:  "permissions",
				Usage: "[revoke]",
				Hint:  "revoke, and a rule",
				Help:  "Show what runs unasked, and revoke a rule",
			},
		},
		{
			run:       trust,
			elsewhere: "`icode trust` trusts a project.",
			SlashCommand: ports.SlashCommand{
				Name:      "trust",
				Usage:     "[revoke]",
				Hint:      "revoke",
				Help:      "See what this project brings, and trust it",
				NeedsIdle: true,
			},
		},
		{
			run:       addDir,
			elsewhere: "An editor names its folders when it opens a session.",
			SlashCommand: ports.SlashCommand{
				Name:      "add-dir",
				Usage:     "[path]",
				Hint:      "a folder",
				Help:      "Add a folder to the workspace",
				More:      "The agent works there as it does in the working directory, until the session closes.",
				NeedsIdle: true,
			},
		},
	}
	list = slices.Concat(list, goalCommands(), cronCommands())
	for i := range list {
		list[i].Cedes, list[i].ChatOnly = []string{list[i].Name}, list[i].elsewhere != ""
	}
	return list
}
