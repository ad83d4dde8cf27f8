package main

// The packages of the end-to-end benchmarks.
const e2eACP, e2eChat, e2eRun = "test/e2e/acp", "test/e2e/chat", "test/e2e/run"

func suites() []suite {
	return []suite{
		{"chat", "The chat", append(chatFigures(), widgetFigures()...)},
		{"live", "Fifty sessions in one chat", liveFigures()},
		{"acp", "The ACP server", acpFigures()},
		{"agents", "Agents and skills", agentFigures()},
		{"documents", "Web pages and documents", documentFigures()},
		{"sessions", "Sessions", sessionFigures()},
		{"snapshots", "Snapshots", snapshotFigures()},
		{"workflows", "Workflows", workflowFigures()},
		{"lsp", "Language servers", languageServerFigures()},
	}
}

func ms(label string, of reading, target float64) figure {
	return figure{label: label, of: of, unit: "ms", target: target}
}

func chatFigures() []figure {
	const few, many = "50 messages", "5000 messages"
	echo, idle := benchmark{e2eChat, "ChatKeyEcho", "100x"}, benchmark{e2eChat, "ChatIdle", "2x"}
	frame := benchmark{dir: "adapters/tui/shell", name: "Frame"}
	return []figure{
		ms("From start to the first frame", benchmark{e2eChat, "ChatFirstFrame", "15x"}.metric("", "ms"), 30),
		ms("From start to a resumed conversation of 5,000 messages", benchmark{e2eChat, "ChatResume5000", "7x"}.metric("", "ms"), 150),
		ms("From a key to its echo, 50 messages", echo.metric(few, "ms"), 5),
		ms("From a key to its echo, 5,000 messages", echo.metric(many, "ms"), 5),
		ms("Laying out a frame, 50 messages", frame.took(few), 2),
		ms("Laying out a frame, 5,000 messages", frame.took(many), 2),
		{label: "Idle: painted", of: idle.metric(many, "bytes-painted"), unit: "bytes", target: 0},
		ms("Idle: CPU time in a second", idle.metric(many, "cpu-ms/s"), 0.1),
		{label: "Idle: resident memory, 50 messages", of: idle.metric(few, "resident-MB"), unit: "MB", target: 45},
		{label: "Idle: resident memory, 5,000 messages", of: idle.metric(many, "resident-MB"), unit: "MB", target: 45},
	}
}

func widgetFigures() []figure {
	transcript := benchmark{"adapters/tui/transcript", "Transcript", "150ms"}
	tree := benchmark{dir: "app/mention", name: "TreeOf100000Files"}
	return []figure{
		ms("The transcript of 5,000 messages: a frame while a reply streams", transcript.took("streaming/5000"), 2),
		ms("The transcript of 5,000 messages: a search", transcript.took("search/5000"), noTarget),
		ms("Two keys, each drawn, in a draft of 1,000 lines", benchmark{dir: "adapters/tui/editor", name: "KeyInALongDraft"}.took(""), 10),
		ms("`@` in 100,000 files: listing them, in the background", tree.took("index"), noTarget),
		ms("`@` in 100,000 files: matching one letter", tree.took("s"), noTarget),
		ms("`@` in 100,000 files: matching nine scattered letters", tree.took("sescfgwrk"), noTarget),
	}
}

func acpFigures() []figure {
	return []figure{
		ms("From start to the reply to `session/new`", benchmark{e2eACP, "ACPStart", "30x"}.took(""), 30),
		{
			label: "Peak memory of 20 turns at once, each with an edit and a command",
			of:    benchmark{e2eACP, "ACPTwentySessions", "2x"}.metric("", "peak-MiB"), unit: "MiB", target: 76,
		},
	}
}

func agentFigures() []figure {
	files := benchmark{e2eRun, "RunWithAgentFiles", "20x"}
	memory := benchmark{e2eRun, "RunWithMemory", "100x"}
	skills := benchmark{dir: "app/skills", name: "500Skills"}
	return []figure{
		{label: "Eight sub-agents at once, against one", of: benchmark{e2eRun, "EightSubAgents", "2x"}.metric("", "eight/one"), unit: "×", target: 1.3},
		{label: "400 agent files add to a run", of: files.took("400"), less: files.took("0"), unit: "ms", target: 25},
		{
			label: "400 agent files add to the first request",
			of:    files.metric("400", "request-bytes"), less: files.metric("0", "request-bytes"), unit: "bytes", target: 4096,
		},
		{
			label: "1,200 entries of memory add to a run",
			of:    memory.metric("", "added-ms"), unit: "ms", target: 3,
		},
		{
			label: "The first request with them",
			of:    memory.metric("", "request-bytes"), unit: "bytes", target: 14 << 10,
		},
		ms("From saving an agent file to its offer in an editor", benchmark{e2eACP, "AgentReload", "5x"}.took(""), 200),
		ms("500 skills of 4 KB: reading them as a session opens", skills.took("open"), 15),
		ms("500 skills of 4 KB: looking for changes before a turn", skills.took("turn"), 15),
	}
}

func documentFigures() []figure {
	page := benchmark{"adapters/web", "Manual", "5x"}
	return []figure{
		ms("A manual of 2 MiB, from HTML to Markdown", page.took("2048KiB"), 300),
		{label: "That against a quarter of it", of: page.took("2048KiB"), over: page.took("512KiB"), unit: "×", target: 5},
		ms("A PDF of 100 pages, once PDFium is compiled", benchmark{"adapters/docconv", "HundredPagePDF", "3x"}.took(""), 2000),
	}
}

func sessionFigures() []figure {
	const store = "adapters/sqlite"
	list, search := benchmark{dir: store, name: "List10000Sessions"}, benchmark{dir: store, name: "Search10000Sessions"}
	long := benchmark{e2eRun, "LongTurnMemory", "1x"}
	return []figure{
		ms("10,000 sessions: reading a page of 100", list.took("page"), 50),
		ms("10,000 sessions: reading all", list.took("all"), 50),
		ms("10,000 sessions: searching for a rare word", search.took("rare"), 50),
		ms("10,000 sessions: searching for two words", search.took("two words"), 50),
		ms("10,000 sessions: searching for a word in nearly every message", search.took("everywhere"), 50),
		{label: "Peak memory of a turn on a window of 32,000, at step 500", of: long.metric("", "MB@500"), unit: "MiB", target: noTarget},
		{label: "The same at step 2,000", of: long.metric("", "MB@2000"), unit: "MiB", target: noTarget},
	}
}

func snapshotFigures() []figure {
	warm, step := benchmark{"app/rollback", "WarmSnapshot", "5x"}, benchmark{dir: "app/rollback", name: "AroundACommand"}
	return []figure{
		ms("100,000 files: the first snapshot and a first command", warm.metric("", "first-ms"), noTarget),
		ms("100,000 files: the first snapshot of a later process, with its change notice", warm.metric("", "snapshot-ms"), noTarget),
		{label: "That against `git status`", of: warm.metric("", "x-git-status"), unit: "×", target: 2},
		ms("Recording a command that writes one file, among 20", step.took("20"), noTarget),
		ms("Among 50,000", step.took("50000"), noTarget),
		ms("Among 300,000", step.took("300000"), noTarget),
		ms("Among 1,000, without change notifications", step.took("1000"), noTarget),
	}
}

func languageServerFigures() []figure {
	edit, unused := benchmark{"test/interop", "WarmEdit", "1x"}, benchmark{"test/interop", "UnusedServer", "50x"}
	return []figure{
		ms("A warm edit of a function's body, with its error", edit.metric("body", "ms"), 300),
		ms("A warm edit of an exported signature", edit.metric("signature", "ms"), 300),
		{
			label: "A server that is not needed adds to a run",
			of:    unused.took("true"), less: unused.took("false"), unit: "ms", target: 2,
		},
	}
}
