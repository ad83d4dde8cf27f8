//go:build interop && linux

package interop

// difference is one that stays. Its topic is a row of docs/reference/differences.md, which has the reason.
type difference struct {
	topic string
	// scene is one that must show it. Any other may.
	scene string
	// pattern matches whole lines of the form "fact: iCode's value -> icode's".
	pattern string
}

func knownDifferences() []difference {
	return []difference{
		{"Tools", "run", `tool (compress_context|recall_context|list_compressed_contexts): list -> absent`},
		{"Tools", "lists",
			`Code's tools\[(compress_context|recall_context|list_compressed_contexts)\]: listed -> absent`},
		{"Tools", "turns", `continued (calls|replies): ".*compress_context.*" -> .*`},
		{"Delegation", "lists", `Code's tools\[(explore|general)_agent\]: listed -> absent`},
		{"Tool results", "run", `.*(result\.text|tool_call_result\.result): ".+" -> ".+"`},
		{"Tool results", "acp", `session/history .*contents\[0\]\.result: ".+" -> ".+"`},
		{"Tool results", "run", `.*args\.max_tokens: 5000 -> 16500`},
		{"Shell", "run", `.*args\.timeout: 30 -> 120`},
		{"Hook events", "run", `first hook after_tool_call read_file\.result\.error: false -> true`},
		{"Hook events", "run",
			`first hook order: .*read_file, before_tool_call.* -> .*read_file, tool_error read_file, .*`},
		{"Hook events", "run", `\w+ hook order: "session_restored, .* -> "session_start, session_restored, .*`},
		{"Hook events", "run", `first hook sub_agent_(start|end)\.profile: "Explore" -> "Twin"`},
		{"Agents' names", "acp",
			`.*(agentName|callerName|caller_name|sub_agent\.name): "(\w+) Agent" -> "(Explore|Twin)"`},
		{"Agents' names", "acp", `.*\.displayName: "(Twin|QA)" -> "(Twin|Q\\u0026A) Agent"`},
		{"Unanswered prompts", "turns", `continued has (More|Fail): false -> true`},
		{"Compaction", "turns", `continued has Also this: false -> true`},
		{"Compaction", "turns", `context_compressed\.(source: "agent" -> "manual"|freedMessages: 6 -> 5)`},
		{"`approvals`", "lists", `approvals (status: 0 -> 2|stdout: list -> absent|stderr is empty: true -> false)`},
		{"Workflows", "workflow", `list stdout\.workflows\[demo-workflow\]: object -> absent`},
		{"ACP: wording", "acp", `initialize result\.agentInfo\.(name|version): ".+" -> ".+"`},
		{"ACP: wording", "acp", `.*(call \d\.title|options\[(allow|reject)\]\.name): ".+" -> ".+"`},
		{"ACP: wording", "acp", `initialize .*\.(sse|audio): false -> absent`},
		{"ACP: errors", "acp", `unknown session error\.code: -32603 -> -32602`},
		{"ACP: errors", "acp", `no/such_method error\.data\.method: "no/such_method" -> "_no/such_method"`},
		{"ACP: notifications", "acp", `.* _chrys/runtime_update: object -> absent`},
		{"ACP: tokens", "acp", `.*[cC]acheHitTokens: null -> 0`},
		{"ACP: tokens", "acp",
			`.*\.(calibrationRatio|localTokens|systemOverheadTokens|usageUnreportedAttempts): .* -> absent`},
		{"ACP: tokens", "acp", `prompt _chrys/sub_agent_progress\.totalTokens: 4010 -> 8020`},
		{"ACP: defaults", "acp", `.*(\.rawInput|tool_call_start\.args)\..*: (30|[58]000|false|"") -> absent`},
		{"ACP: defaults", "files", `profiles/(agents|models)/read result\.profile\..* -> absent`},
		{"ACP: defaults", "files", `settings/options .*\.value: "" -> "(manual|20|chrys)"`},
		{"ACP: defaults", "files",
			`settings/options .*\[model_profile\]\.session(Source: "session" -> "user"|Value: "two" -> "fake")`},
		{"ACP: defaults", "files", `.*\.model\.api_style: "" -> "chat_completions"`},
		{"ACP: values", "acp", `.*restoreResults.*\.outcome: "applied" -> "(removed|restored)"`},
		{"ACP: values", "acp", `.*skill(D|_d)etails\[brew\]\.source: "~/.chrys/skills/brew" -> "user"`},
		{"ACP: values", "acp", `.*skill(S|_s)ources\.~/.chrys/skills/brew: list -> absent`},
		{"ACP: records", "acp", `session/history .*(additional_properties: object|\.items: list) -> absent`},
		{"ACP: records", "acp", `session/history result\.messages\[12\]: object -> absent`},
		{"ACP: records", "acp", `session/(diff|mutations) .*\.(contested|oldPath|beforeSkip|afterSkip): .* -> absent`},
		{"ACP: records", "acp", `session/mutations .*\.(provenance|source|timestamp|toolCallId): .* -> absent`},
		{"ACP: records", "acp", `list .*_meta\.(agent_display_name|message_count|model_\w+): .* -> absent`},
		{"ACP: records", "acp",
			`.*\.(memory_sources|web_search_providers|selection_source|messageCount): .* -> absent`},
		{"ACP: records", "turns",
			`.*(paused\.(reason|retryAttempts)|inject_result\.(createdAt|injectionId)): .* -> absent`},
	}
}
