// Package settings holds the schema of the settings and the rules for their
// values: validation, limits, precedence and what a project may change.
package settings

import (
	"math"
	"slices"

	"icode/ports"
)

// Schema describes every setting. A new setting is a key in ports and an entry here.
func Schema() []Field {
	return slices.Concat(
		agentFields(), approvalFields(), trustFields(), appearanceFields(), sandboxFields(),
		titleFields(), diagnosticFields(), storageFields(), toolFields(),
		subAgentFields(), webFields(), languageServerFields(), notificationFields(), checkFields(),
		threadFields(), memoryFields(),
	)
}

func agentFields() []Field {
	return []Field{
		{
			Key: string(ports.DefaultAgent), Type: Text, Default: "Code",
			Env: "CHRYS_DEFAULT_AGENT", Applies: NextLaunch,
			Label: "Default agent", Names: Agents,
			Help: "The agent to use when none is named.",
		},
		{
			Key: string(ports.ExtraAgentDirs), Type: List, Applies: OnClose,
			Label: "More agent folders",
			Help: "More folders of Markdown agents, such as ~/team/agents. " +
				"A relative one is the project's, and needs trust.",
		},
		{
			Key: string(ports.ReadClaude), Type: Bool, Default: "true", Applies: OnClose,
			Label: "Read Claude Code's folders",
			Help:  "Use the instructions, agents, skills and commands in ~/.claude and a trusted project's .claude.",
		},
		{
			Key: string(ports.ReadKiki), Type: Bool, Default: "true", Applies: OnClose,
			Label: "Read Kiki's folders",
			Help:  "Use the prompts, agents, skills and commands in ~/.kiki and a trusted project's .kiki.",
		},
		{
			Key: string(ports.ActiveModel), Type: Text,
			Env: "CHRYS_MODEL_PROFILE", Applies: OnClose,
			Label: "Default model", Names: Models,
			Help: "The model to use when none is named: a profile's id or name, or provider/model-id.",
		},
		{
			Key: string(ports.MaxTransientRetries), Type: Int, Max: 50, Unset: 10,
			Env: "CHRYS_MAX_TRANSIENT_RETRIES", Project: MayLower, Applies: OnClose,
			Label: "Max transient retries",
			Help:  "How often a model request is tried again after a temporary failure. Unset: 10, or 18 in icode run.",
		},
		{
			Key: string(ports.JudgeModel), Type: Text,
			Env: "CHRYS_MODEL_PROFILE_APPROVAL_JUDGE", Applies: OnClose,
			Label: "Approval judge model", Names: Models,
			Help: "The model that reviews calls in auto mode. Unset: the session's model.",
		},
		{
			Key: string(ports.BuddyModel), Type: Text,
			Env: "CHRYS_PET_MODEL", Applies: OnClose,
			Label: "Buddy model", Names: Models,
			Help: "The model that answers when you pet your buddy. Unset: the session's model.",
		},
	}
}

func approvalFields() []Field {
	return []Field{
		{
			Key: string(ports.DefaultApprovalMode), Type: Text, Default: "manual",
			Choices: []string{"manual", "auto", "bypass"},
			Env:     "CHRYS_DEFAULT_APPROVAL_MODE", Guarded: true, Applies: NextLaunch,
			Label: "Default approval mode", Unoffered: "bypass",
			Help: "The approval mode that the terminal UI starts in.",
		},
		{
			Key: string(ports.ApprovalTimeout), Type: Int, Default: "0", Max: math.MaxInt32, ZeroIsOff: true,
			Env: "CHRYS_APPROVAL_TIMEOUT_SECONDS", Applies: OnClose,
			Label: "Approval timeout (seconds)",
			Help:  "After how many seconds an unanswered approval is declined.",
		},
		{
			Key: string(ports.DenyCommands), Type: List, GuardWords: "deny", Applies: OnClose,
			Label: "Denied commands",
			Help:  "Commands that are refused in every approval mode, such as git push.",
		},
		{
			Key: string(ports.DenyPaths), Type: List, GuardWords: "deny", Applies: OnClose,
			Label: "Denied paths",
			Help:  "Files and folders that are refused in every approval mode, such as .env.",
		},
		{
			Key: string(ports.PassEnv), Type: List, Applies: NextLaunch,
			Label: "Keys to pass on",
			Help:  "Variables with a model's key that commands, hooks and MCP servers get, such as OPENAI_API_KEY.",
		},
	}
}

func trustFields() []Field {
	return []Field{
		{
			Key: string(ports.ProjectSettings), Type: Bool, Default: "false", Applies: OnClose,
			Label: "Load project settings",
			Help:  "Read .chrys/settings.yaml in every working directory, trusted or not.",
		},
		{
			Key: string(ports.ProjectHooks), Type: Bool, Default: "false", Applies: OnClose,
			Label: "Load project hooks",
			Help:  "Run the hooks of every working directory, trusted or not.",
		},
		{
			Key: string(ports.ProjectSkills), Type: Bool, Default: "false", Applies: OnClose,
			Label: "Load project skills",
			Help:  "Load the skills of every working directory, trusted or not.",
		},
		{
			Key: string(ports.ProjectAgents), Type: Bool, Default: "false", Applies: OnClose,
			Label: "Load project agents",
			Help:  "Load the agents and commands of every working directory, trusted or not.",
		},
		{
			Key: string(ports.ProjectMCP), Type: Bool, Default: "false", Applies: OnClose,
			Label: "Load project MCP servers",
			Help:  "Start the MCP servers of every working directory, trusted or not.",
		},
	}
}

func appearanceFields() []Field {
	return []Field{
		{
			Key: string(ports.UITheme), Type: Text, Default: "chrys",
			Env: "CHRYS_THEME", Applies: Immediately,
			Label: "Theme",
			Help:  "The colours of the terminal UI: a built-in theme, or a file in the themes folder.",
		},
		{
			Key: string(ports.UILocale), Type: Text, Default: "system", Choices: []string{"system", "en", "zh-Hans"},
			Env: "CHRYS_LOCALE", Applies: Immediately,
			Label: "UI Language",
			Help: "The language of the terminal UI. " +
				"It changes neither the conversation nor the language in which the model answers.",
		},
		{
			Key: string(ports.SavePromptHistory), Type: Bool, Default: "true",
			Env: "CHRYS_HISTORY_DISABLE", EnvDisables: true, Applies: Restart,
			Label: "Save prompt history",
			Help: "Keep what you send in prompt_history.jsonl, for Up and Ctrl+R. " +
				"CHRYS_HISTORY_DISABLE=1 turns it off.",
		},
	}
}

func sandboxFields() []Field {
	return []Field{
		{
			Key: string(ports.Sandboxing), Type: Text, Default: string(ports.SandboxOff),
			GuardWords: "sandbox", Applies: OnClose,
			Choices: []string{string(ports.SandboxOff), string(ports.SandboxWorkspace), string(ports.SandboxReadOnly)},
			Label:   "Sandbox mode",
			Help:    "How far the agent's commands and file changes are confined. Linux only.",
		},
		{
			Key: string(ports.SandboxNetwork), Type: Bool, Default: "false",
			GuardWords: "allow_network", Project: MayLower, Applies: OnClose,
			Label: "Allow the network in the sandbox",
			Help:  "Let sandboxed commands use the network.",
		},
		{
			Key: string(ports.SandboxWritable), Type: List, Applies: OnClose,
			Label: "More writable paths",
			Help:  "More folders and files that the workspace sandbox may write to.",
		},
		{
			Key: string(ports.SandboxCaches), Type: Bool, Default: "true",
			GuardWords: "build_caches", Project: MayLower, Applies: OnClose,
			Label: "Allow writing to build caches",
			Help:  "Let the workspace sandbox write to the caches of common build tools.",
		},
	}
}

func titleFields() []Field {
	return []Field{
		{
			Key: string(ports.AutoTitle), Type: Bool, Default: "true",
			Env: "CHRYS_SESSION_TITLE_AUTO", Project: MayLower, Applies: OnClose,
			Label: "Auto-generate session titles",
			Help:  "Have a model title the sessions of the chat and of editors, with an extra request now and then.",
		},
		{
			Key: string(ports.TitleModel), Type: Text,
			Env: "CHRYS_MODEL_PROFILE_SESSION_TITLE", Applies: OnClose,
			Label: "Session title model", Names: Models,
			Help: "The model that writes titles. Unset: the session's model.",
		},
	}
}

func diagnosticFields() []Field {
	return []Field{
		{
			Key: string(ports.RawHTTPCapture), Type: Bool, Default: "false",
			Env: "CHRYS_DEBUG_LLM_RAW_HTTP_LOG", Guarded: true, Applies: Restart,
			Label: "Capture raw HTTP traffic",
			Help: "Record model requests and responses in llm_raw_http.jsonl in the session's folder. " +
				"It holds whole conversations, and may hold keys.",
		},
		{
			Key: string(ports.TelemetryEnabled), Type: Bool, Default: "false",
			Env: "CHRYS_OTEL", Applies: Restart,
			Label: "OpenTelemetry export",
			Help:  "Record OpenTelemetry traces, logs and metrics.",
		},
		{
			Key: string(ports.TelemetryEndpoint), Type: Text,
			Env: "CHRYS_OTEL_ENDPOINT", Applies: Restart,
			Label: "Telemetry endpoint",
			Help: "The OTLP collector, such as http://localhost:4317. " +
				"Unset: traces and logs go to the session's folder.",
		},
		{
			Key: string(ports.TelemetryProtocol), Type: Text, Default: "auto",
			Choices: []string{"auto", "grpc", "http/protobuf", "http/json"},
			Env:     "CHRYS_OTEL_PROTOCOL", Applies: Restart,
			Label: "Telemetry protocol",
			Help:  "How telemetry is sent to the collector.",
		},
		{
			Key: string(ports.TelemetrySensitive), Type: Bool, Default: "false",
			Env: "CHRYS_OTEL_SENSITIVE_DATA", Guarded: true, Applies: Restart,
			Label: "Include sensitive data in telemetry",
			Help:  "Put prompts, replies, tool arguments and tool results into telemetry.",
		},
	}
}

func storageFields() []Field {
	return []Field{
		{
			Key: string(ports.SessionRoot), Type: Folder,
			Env: "CHRYS_SESSION_ROOT_DIR", Applies: Restart,
			Label: "Session storage root",
			Help:  "The folder that holds the sessions folder. Unset: the icode home.",
		},
		{
			Key: string(ports.SnapshotsKeep), Type: Int, Default: "20", Min: 1, Max: math.MaxInt32,
			Env: "CHRYS_ROLLBACK_SNAPSHOTS_KEEP", Applies: OnClose,
			Label: "Rollback snapshots to keep",
			Help:  "For how many of a session's latest turns the files can be rolled back.",
		},
		{
			Key: string(ports.SnapshotMaxFileMB), Type: Int, Default: "50", Max: math.MaxInt32,
			ZeroIsOff: true, NoneIsOff: true,
			Env: "CHRYS_MUTATION_SNAPSHOT_MAX_FILE_MB", Applies: OnClose,
			Label: "Largest file to keep (MB)",
			Help:  "The size in MB above which snapshots keep no copy of a file.",
		},
		{
			Key: string(ports.SnapshotSkipBinary), Type: Bool, Default: "false",
			Env: "CHRYS_MUTATION_SNAPSHOT_SKIP_BINARY", Applies: OnClose,
			Label: "Leave binary files out",
			Help:  "Keep no copy of binary files in snapshots.",
		},
	}
}

func toolFields() []Field {
	return []Field{
		{
			Key: string(ports.ChangeNotice), Type: Bool, Default: "true",
			Env: "CHRYS_WORKSPACE_CHANGE_NOTICE", Project: MayRaise, Applies: OnClose,
			Label: "Workspace change notices",
			Help:  "Tell the agent, with each message, which files have changed since the one before.",
		},
		{
			Key: string(ports.ChangeNoticeMax), Type: Int, Default: "50", Min: 1, Max: 100,
			Env: "CHRYS_WORKSPACE_CHANGE_NOTICE_MAX_ENTRIES", Project: MaySet, Applies: OnClose,
			Label: "Files per notice",
			Help:  "The most files that such a notice names.",
		},
		{
			Key: string(ports.RespectGitignore), Type: Bool, Default: "true", Applies: OnClose,
			Label: "Respect .gitignore",
			Help:  "Leave files that git ignores out of searches.",
		},
		{
			Key: string(ports.DeferApproval), Type: Bool, Default: "true", Applies: Immediately,
			Label: "Show the approval dialog only when Auto-Review flags a call",
			Help:  "In auto mode, open the approval dialog only for a call that the judge flags or cannot judge.",
		},
		{
			Key: string(ports.ExpandToolGroups), Type: Bool, Default: "false", Applies: Immediately,
			Label: "Expand tool details by default",
			Help: "Show new tool calls with their output. " +
				"Off, a group of them is one line until you click it or use /fold.",
		},
		{
			Key: string(ports.ShowDiffs), Type: Bool, Default: "true", Applies: Immediately,
			Label: "Show the diff of each edit",
			Help:  "Off, a folded group only names the files and counts the lines.",
		},
		{
			Key: string(ports.AskInline), Type: Bool, Default: "false",
			Env: "CHRYS_ASK_USER_INLINE", Applies: OnClose,
			Label: "Show questions in the chat",
			Help:  "Show the agent's questions in the chat, not in a dialog.",
		},
		{
			Key: string(ports.AskTimeout), Type: Int, Default: "900", Max: math.MaxInt32,
			ZeroIsOff: true, NoneIsOff: true,
			Env: "CHRYS_ASK_USER_TIMEOUT_SECONDS", Applies: OnClose,
			Label: "Ask-user timeout (seconds)",
			Help:  "How many seconds the agent waits for the answers to its questions.",
		},
		{
			Key: string(ports.ResultCeiling), Type: Int, Default: "64000", Min: 2000, Max: math.MaxInt32,
			ZeroIsOff: true,
			Env:       "CHRYS_TOOL_RESULT_CEILING_TOKENS", Project: MayLower, Guarded: true, Applies: OnClose,
			Label: "Result ceiling (tokens)",
			Help:  "The most tokens of one tool result that the model is sent.",
		},
	}
}
