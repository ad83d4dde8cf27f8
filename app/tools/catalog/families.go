package catalog

import "icode/ports"

// families is the table. Its order is that in which the model is offered the tools.
func families() []family {
	everyAgent := []string{"Code", "QA", "Explore", "General"}
	return []family{
		{Make: fileTools, ToolFamily: ports.ToolFamily{
			Kind: ports.KindRead, Label: "Filesystem Read", Group: "fsRead", Agents: everyAgent,
			Tools: []ports.ToolEntry{
				{Name: "read_file", Usual: []string{"Read"}, ReadsFile: true, SpareParameters: []string{"max_tokens"}},
				{Name: "view_image", Aliases: []string{"ReadMediaFile"}, ReadsFile: true},
			},
			Phrases: []string{"read", "view", "%d line", "%d lines", "lines %d-%d"},
		}},
		{ToolFamily: ports.ToolFamily{
			Kind: ports.KindWrite, Label: "Filesystem Write", Group: "fsWrite", Agents: []string{"Code", "General"},
			Approval: ports.ApproveUnlessOverridden,
			Tools: []ports.ToolEntry{
				{Name: "write_file", Usual: []string{"Write"}},
				{Name: "edit_file", Usual: []string{"Edit"}, Aliases: []string{"MultiEdit", "patch", "ApplyPatch"}},
				{Name: ports.PatchTool},
			},
			Phrases: []string{"write", "edit"},
		}},
		{Make: searchTools, ToolFamily: ports.ToolFamily{
			Kind: ports.KindSearch, Label: "File search", Group: "fsRead", Agents: everyAgent,
			Tools: []ports.ToolEntry{
				{
					Name: "grep", Usual: []string{"Grep"},
					SpareParameters: []string{"glob", "output_mode", "context_lines", "max_results", "hidden"},
				},
				{
					Name: "glob", Usual: []string{"Glob"}, Aliases: []string{"LS", "list"},
					SpareParameters: []string{"path", "max_results", "hidden"},
				},
				{Name: "code_intel", Usual: []string{"LSP"}},
			},
			Phrases: []string{
				"grep", "glob", "%d file", "%d files", "first %d files", "%d matches", "%d match in %d file",
				"%d matches in %d file", "%d matches in %d files", "first %d matches in %d file",
				"first %d matches in %d files",
				"definition", "references", "hover", "symbols", "rename", "%d definition", "%d definitions",
				"%d reference", "%d references", "%d symbol", "%d symbols",
			},
		}},
		{Make: shellTools, ToolFamily: ports.ToolFamily{
			Kind: ports.KindShell, Label: "Shell", Group: "shell", Agents: everyAgent,
			Approval: ports.ApproveUnlessOverridden,
			Tools: append(shells("bash", "zsh", "sh", "fish", "pwsh", "powershell", "cmd", "git_bash"), ports.ToolEntry{
				Name: "shell_job", Group: "task", Helper: true, Spare: true,
				Aliases: []string{
					"BashOutput", "KillBash", "KillShell", "TaskList", "TaskOutput", "TaskStop", "TaskWait",
				},
			}),
			Phrases: []string{"shell", "check", "shell outside the sandbox", "list", "stop", "type", "exit %d"},
		}},
		{Make: todoTools, ToolFamily: ports.ToolFamily{
			Kind: ports.KindTodo, Label: "Todo List", Group: "plan", Agents: []string{"Code", "QA"},
			Standing: ports.ForMainAgent, Approval: ports.ApproveNever,
			Tools: []ports.ToolEntry{
				{Name: "todo_write", Usual: []string{"TodoWrite"}, Aliases: []string{"TodoList"}, WholeKind: true, Spare: true},
			},
			Phrases: []string{"todo", "%d of %d completed"},
		}},
		{Make: sleepTools, ToolFamily: ports.ToolFamily{
			Kind: ports.KindSleep, Label: "Sleep", Agents: everyAgent,
			Tools:   []ports.ToolEntry{{Name: "sleep", Spare: true}},
			Phrases: []string{"sleep"},
		}},
		{Make: threadTools, ToolFamily: ports.ToolFamily{
			Kind: ports.KindThread, Label: "Other sessions", Group: "thread", Standing: ports.OptIn,
			Agents: []string{"Code"},
			Tools: []ports.ToolEntry{
				{Name: "thread_create"}, {Name: "thread_list"}, {Name: "thread_read"},
				{Name: "thread_send", MainOnly: true}, {Name: "thread_wait"},
			},
			Phrases: []string{"session", "new thread", "threads", "message", "wait for"},
		}},
		{Make: messageTools, ToolFamily: ports.ToolFamily{
			Kind: ports.KindMessage, Grant: ports.GrantUnlisted, Standing: ports.ForMainAgent,
			Tools: []ports.ToolEntry{{Name: "send_message"}},
		}},
		{Make: memoryReadTools, ToolFamily: ports.ToolFamily{
			Kind: ports.KindMemoryRead, Label: "Read memory", Group: "memory",
			Agents:  []string{"Code", "Explore", "General"},
			Tools:   []ports.ToolEntry{{Name: "memory_search"}, {Name: "memory_read"}},
			Phrases: []string{"search memory", "read memory", "%d entry", "%d entries"},
		}},
		{Make: memoryWriteTools, ToolFamily: ports.ToolFamily{
			Kind: ports.KindMemoryWrite, Label: "Write memory", Group: "memory", Agents: []string{"Code"},
			Standing: ports.ForMainAgent,
			Tools:    []ports.ToolEntry{{Name: "memory_write", Spare: true}},
			Phrases:  []string{"remember", "forget", "saved", "unchanged", "proposed; /memory keeps it"},
		}},
		{Make: cronTools, ToolFamily: ports.ToolFamily{
			Kind: ports.KindCron, Label: "Scheduled prompts", Group: "cron",
			Grant: ports.GrantNamed, Standing: ports.OptIn,
			Tools:   []ports.ToolEntry{{Name: "cron", Aliases: []string{"CronCreate", "CronList", "CronDelete"}}},
			Phrases: []string{"schedule", "unschedule", "list schedule"},
		}},
		{Make: documentTools, ToolFamily: ports.ToolFamily{
			Kind: ports.KindDocuments, Label: "Document Converter (PDF, Office)", Group: "fsRead", Agents: everyAgent,
			Tools:   []ports.ToolEntry{{Name: "convert_document", WholeKind: true, ReadsFile: true}},
			Phrases: []string{"about %d tokens", "about %d tokens, cut", "no text"},
		}},
		{Make: webTools, ToolFamily: ports.ToolFamily{
			Kind: ports.KindWebSearch, Label: "Web search", Help: "Queries go to Exa, unless you chose a provider.",
			Group: "web", Grant: ports.GrantNamed, Approval: ports.ApproveAlways,
			Tools:   []ports.ToolEntry{{Name: "web_search", Usual: []string{"WebSearch"}}},
			Phrases: []string{"web search"},
		}},
		{ToolFamily: ports.ToolFamily{
			Kind: ports.KindWebFetch, Label: "Web fetch",
			Group: "web", Grant: ports.GrantNamed, Approval: ports.ApproveAlways,
			Tools: []ports.ToolEntry{
				{Name: "web_fetch", Usual: []string{"WebFetch"}, Aliases: []string{"FetchURL"}},
			},
			Phrases: []string{"fetch"},
		}},
		{Make: askTools, ToolFamily: ports.ToolFamily{
			Kind: ports.KindAskUser, Label: "Ask User", Group: "question", Agents: []string{"Code"},
			Standing: ports.OptIn,
			Tools: []ports.ToolEntry{
				{Name: "ask_user", Usual: []string{"AskUserQuestion"}, Aliases: []string{"question"}},
			},
			Phrases: []string{"ask"},
		}},
		{ToolFamily: ports.ToolFamily{
			Kind: ports.KindSubAgent, Label: "Start sub-agents", Group: "agent", Agents: []string{"Code"},
			Approval: ports.ApproveByProfile, // the sub-agent's own calls are judged
			Tools: []ports.ToolEntry{
				{Name: "agent_run", Usual: []string{"Task", "Agent"}, WholeKind: true, Spare: true},
				{Name: "agent_list", Helper: true, Spare: true},
			},
			Phrases: []string{"agents"},
		}},
		{ToolFamily: ports.ToolFamily{
			Kind: ports.KindGoal, Label: "Set its own goals", Help: "Every agent can report on a goal that you set.",
			Group: "goal", Grant: ports.GrantNamed, Standing: ports.ForMainAgent, Approval: ports.ApproveNever,
			Tools: []ports.ToolEntry{
				{Name: "goal", Aliases: []string{"CreateGoal", "GetGoal", "UpdateGoal", "SetGoalBudget"}},
			},
			Phrases: []string{"goal"},
		}},
		{ToolFamily: ports.ToolFamily{
			Kind: ports.KindSkill, Group: "skill", Grant: ports.GrantUnlisted,
			Tools: []ports.ToolEntry{
				{Name: "load_skill", Usual: []string{"Skill"}},
				{Name: "read_skill_resource", Helper: true},
				{Name: "run_skill_script", Helper: true, Approval: ports.ApproveAlways},
			},
			Phrases: []string{"skill", "script"},
		}},
		{ToolFamily: ports.ToolFamily{
			Kind: ports.KindMCP, Grant: ports.GrantUnlisted,
			Phrases: []string{"load tool", "unload tool"},
		}},
		{ToolFamily: ports.ToolFamily{
			Kind: ports.KindContext, Group: "history",
			Grant:   ports.GrantAlways, // a compaction refers the agent to it
			Tools:   []ports.ToolEntry{{Name: "recall_context"}},
			Phrases: []string{"recall"},
		}},
	}
}

// shells declares the shell tool, which is named after the user's shell.
func shells(names ...string) (tools []ports.ToolEntry) {
	for _, name := range names {
		tools = append(tools, ports.ToolEntry{
			Name: name, Usual: []string{"Bash", "Shell"}, WholeKind: true,
			SpareParameters: []string{"reason", "working_dir", "max_tokens", "background", "tty"},
		})
	}
	return tools
}
