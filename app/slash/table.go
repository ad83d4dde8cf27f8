package slash

import "icode/ports"

// table is every command, in the order in which editors offer them.
func table() []command {
	return append([]command{
		{
			run: approval,
			SlashCommand: ports.SlashCommand{
				Name:  "approval",
				Usage: "[mode]",
				Hint:  "manual, auto, plan or bypass",
				Help:  "Choose who approves risky calls",
				More: "A change during a turn holds for the calls that follow. Manual and auto are saved " +
					"for later launches, and bypass is saved as auto.",
			},
		},
		{
			run: model,
			SlashCommand: ports.SlashCommand{
				Name:      "model",
				Usage:     "[name]",
				Hint:      "a profile, or provider/model-id",
				Help:      "Switch model, and keep the conversation",
				More:      "It takes a profile's name, or provider/model-id.",
				NeedsIdle: true,
			},
		},
		{
			run: effort,
			SlashCommand: ports.SlashCommand{
				Name:  "effort",
				Usage: "[level]",
				Hint:  "an effort, or default",
				Help:  "Choose how hard the model thinks",
				More: "The choice is kept with the session. With default, the agent or the model decides " +
					"again.",
				NeedsIdle: true,
			},
		},
		{
			run: agent,
			SlashCommand: ports.SlashCommand{
				Name:  "agent",
				Usage: "[name]",
				Hint:  "an agent's name",
				Help:  "Switch agent, and keep the conversation",
				More: "Without a name it opens the agent editor, as /agents does. Type # to pick an agent " +
					"from a list.",
				NeedsIdle: true,
			},
		},
		{
			run: compact,
			SlashCommand: ports.SlashCommand{
				Name:      "compact",
				Usage:     "[focus]",
				Hint:      "what to keep above all",
				Help:      "Summarise the conversation to free context",
				More:      "The focus says what the summary should keep above all.",
				NeedsIdle: true,
			},
		},
		{
			run: stored(rollBack),
			SlashCommand: ports.SlashCommand{
				Name:    "rollback",
				Aliases: []string{"rewind"},
				Cedes:   []string{"rewind"},
				Usage:   "[N]",
				Hint:    "N, to N or undo",
				Help:    "Go back to before an earlier turn",
				More: "Alone, it opens a picker. /rollback 2 drops two turns and restores their files, " +
					"/rollback to 1 keeps only the first, and /rollback undo takes that back. Add files " +
					"or conversation for only that.",
				NeedsIdle: true,
			},
		},
		{
			run: stored(diff),
			SlashCommand: ports.SlashCommand{
				Name:  "diff",
				Usage: "[turn]",
				Hint:  "a turn's number",
				Help:  "Show what the agent has changed in files",
			},
		},
		{
			run: retry,
			SlashCommand: ports.SlashCommand{
				Name: "retry",
				Help: "Take up a failed or interrupted turn",
				More: "During a turn, it retries a sub-agent that has failed.",
			},
		},
		{
			run: stored(rename),
			SlashCommand: ports.SlashCommand{
				Name:  "rename",
				Usage: "[title]",
				Hint:  "a title",
				Help:  "Give this session a title",
			},
		},
		{
			run: stored(rebuild),
			SlashCommand: ports.SlashCommand{
				Name:    "rebuild",
				Aliases: []string{"reload"},
				Help:    "Rebuild the context, and keep the conversation",
				More: "It reads the agent's profile, the instruction files, the skills and the settings " +
					"again.",
				NeedsIdle: true,
			},
		},
		{
			run: stored(fork),
			SlashCommand: ports.SlashCommand{
				Name:      "fork",
				Help:      "Copy this session, to try another way",
				More:      "You choose whether to go on in the copy or here. Both work on the same files.",
				NeedsIdle: true,
			},
		},
		{
			run: stored(export),
			SlashCommand: ports.SlashCommand{
				Name:  "export",
				Usage: "[file]",
				Hint:  "a file",
				Help:  "Save the conversation as Markdown or JSON",
				More: "A name that ends in .json gets JSON. Without a name, it writes session-ID.md in the " +
					"working directory. No file is replaced.",
			},
		},
		{
			run: usage,
			SlashCommand: ports.SlashCommand{
				Name:    "usage",
				Aliases: []string{"cost"},
				Help:    "Show tokens, cache hits and cost",
			},
		},
		{
			run: jobs,
			SlashCommand: ports.SlashCommand{
				Name:  "jobs",
				Usage: "[N]",
				Hint:  "a job's number, or stop N",
				Help:  "Show background jobs and their output, or stop one",
				More:  "/jobs 2 shows the output of job 2, and /jobs stop 2 ends it.",
			},
		},
		{
			run: preview,
			SlashCommand: ports.SlashCommand{
				Name: "prompt",
				Help: "Show the system prompt, and what changed on disk",
			},
		},
		{
			run: runtime,
			SlashCommand: ports.SlashCommand{
				Name:    "runtime",
				Aliases: []string{"details", "status"},
				Cedes:   []string{"status"},
				Help:    "Show the model, tools, skills and files in use",
			},
		},
		personaCommand(),
		botCommand(),
		roomCommand(),
		memoryCommand(),
		timelineCommand(),
	}, append(worktreeCommands(), dailyCommands()...)...)
}
