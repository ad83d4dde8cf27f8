//go:build unix

package run

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"icode/test/e2e"
	"icode/test/fakemcp"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func numbered(format string, count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprintf(format, i))
	}
	return names
}

func TestFilesOverALimitAreRefusedByName(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	harness.Contains(t, w.Run("run", "-t", e2e.Sized(t, w.Write("task.md", ""), 8<<20+1), "-a", "Code").Exits(1).Stderr, "task.md", "8 MiB")
	harness.Contains(t, w.Run(e2e.Task("Go", "--output-schema", e2e.Sized(t, w.Write("shape.json", ""), 256<<10+1))...).Exits(1).Stderr, "shape.json", "256 KiB")
	for name, limit := range map[string]struct {
		size    int64
		command string
		want    string
	}{
		"approvals.txt": {1 << 20, "approval list", "1 MiB"},
		"mcp.json":      {256 << 10, "mcp list", "256 KiB"},
	} {
		e2e.Sized(t, w.WriteConfig(name, ""), limit.size+1)
		run := w.Run(strings.Fields(limit.command)...)
		harness.Contains(t, run.Stdout+run.Stderr, name, limit.want)
	}
}

func TestPromptCommandsOverALimitAreSkipped(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("Done."))
	for _, name := range numbered("commands/c%04d.md", 999) {
		w.WriteConfig(name, "Go")
	}
	w.WriteConfig("commands/a.md", strings.Repeat("a", 256<<10+1))
	w.WriteConfig("commands/b.md", "---\nname: "+strings.Repeat("b", 101)+"\n---\nGo")
	harness.Contains(t, w.Run(e2e.Task("/c0000")...).OK().Stderr, "first 1000 commands", "a.md", "256 KiB", "up to 100 bytes")
}

func TestAPluginOverALimitIsRefusedOrLeftOut(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("Done."))
	add := func(name string, promptBytes int) harness.Result {
		w.Write(name+"/kimi.plugin.json", fmt.Sprintf(`{"name": %q, "systemPrompt": %q}`, name, strings.Repeat("a", promptBytes)))
		return w.Run("plugins", "add", name, "-y")
	}
	wordy := add("wordy", 32<<10+1)
	harness.Contains(t, wordy.Stdout+wordy.Stderr, "up to 32 KiB")
	e2e.Sized(t, w.Write("heavy/data", ""), 256<<20+1)
	harness.Contains(t, add("heavy", 1).Exits(1).Stderr, "256 MiB")
	for _, name := range []string{"one", "two", "three"} {
		add(name, 30<<10).OK()
	}
	harness.Contains(t, w.Run(e2e.Task("Go")...).OK().Stderr, "all plugins together may add 64 KiB")
}

func TestWhatAHookSaysIsCut(t *testing.T) {
	w := harness.New(t)
	w.Write("context.json", `{"extra_context": "`+strings.Repeat("#", 40_000)+`"}`)
	w.Write("reason.json", `{"action": "block", "reason": "`+strings.Repeat("^", 5000)+`"}`)
	e2e.UserHooks(w,
		e2e.ShellHook("adds", "after_tool_call", `cp context.json "$CHRYS_HOOK_RESULT"`, e2e.BlockingHook),
		e2e.ShellHook("blocks", "before_tool_call", `! grep -q second "$CHRYS_HOOK_PAYLOAD_FILE" || cp reason.json "$CHRYS_HOOK_RESULT"`, e2e.BlockingHook))
	model := w.Model(fake.Chat, e2e.Bash("echo first"), e2e.Bash("echo second"), fake.Say("Done."))

	w.Run(e2e.Task("Go")...).OK()

	results := e2e.ToolResults(t, model, 2)
	harness.List(t, "bytes kept", []int{strings.Count(results[0], "#"), strings.Count(results[1], "^")}, 32<<10, 4000)
}

func TestWhatAnMCPServerOffersIsBounded(t *testing.T) {
	w := harness.New(t)
	wordy := fakemcp.Config{Tools: fakemcp.Tools("wordy", "album"), Instructions: strings.Repeat("^", 9000)}
	wordy.Tools[0]["description"] = strings.Repeat("¬", 3000)
	w.WriteConfig("mcp.json", e2e.MCPFile(harness.Object{
		"wordy": e2e.StdioServer(wordy),
		"lazy":  e2e.StdioServer(e2e.Offering(numbered("t%d", 41)...), harness.Object{"use_progressive_disclosure": true}),
	}))
	var loads []fake.Step
	for _, name := range numbered("t%d", 41) {
		loads = append(loads, fake.Call("mcp_lazy_load_tool", fake.Args{"tool": name}))
	}
	model := w.Model(fake.Chat, fake.Reply(loads...), e2e.CallsOf("album"), fake.Say("Done."))

	w.Run(e2e.Task("Go")...).OK()

	body := string(model.Requests()[0].Body)
	harness.List(t, "bytes kept", []int{strings.Count(body, "^^") * 2, strings.Count(body, "¬") * 2}, 8<<10, 4<<10)
	results := e2e.ToolResults(t, model, 42)
	harness.Equal(t, "refused loads", strings.Count(strings.Join(results, ""), "which is the limit"), 1)
	harness.Contains(t, results[41], "1 more images are left out")

	w.Run("mcp", "add", "endless", e2e.Offering(numbered("t%d", 2001)...).Serve(t).URL).OK()
	run := w.Run("mcp", "test", "endless")
	harness.Contains(t, run.Stderr, "it lists more than 2000")
	harness.Contains(t, run.OK().Stdout, ", t1999\n")
}

func TestContextLinesAndMemoryFilesAreBounded(t *testing.T) {
	w := harness.New(t)
	w.Write("a.txt", "needle\n"+strings.Repeat("hay\n", 60))
	for _, name := range numbered("notes/%03d.md", 101) {
		w.Write(name, "Note")
	}
	w.WriteConfig("agents/learned.yaml", "name: learned\ninstructions: Go.\nmemory: {folders: [notes]}\n")
	model := w.Model(fake.Chat, fake.Say("Done."), fake.Call("grep", fake.Args{"pattern": "needle", "context_lines": 60}), fake.Say("Done."))

	harness.Contains(t, w.Run("run", "Go", "-a", "learned").OK().Stderr, "at most 100 files")
	w.Run(e2e.Task("Go")...).OK()

	harness.Equal(t, "lines of context", strings.Count(e2e.ToolResults(t, model, 1)[0], "hay"), 50)
}

func TestAnIgnoreFileOverTheLimitIsNotRead(t *testing.T) {
	w := harness.New(t)
	for dir, size := range map[string]int{"read": 4 << 20, "unread": 4<<20 + 1} {
		w.Write(dir+"/.gitignore", "a.txt\n"+strings.Repeat("#", size-len("a.txt\n")))
		w.Write(dir+"/a.txt", "")
	}
	model := w.Model(fake.Chat, fake.Call("glob", fake.Args{"pattern": "*.txt"}), fake.Say("Done."))

	w.Run(e2e.Task("Go")...).OK()

	result := e2e.ToolResults(t, model, 1)[0]
	harness.Contains(t, result, "unread/a.txt")
	harness.Equal(t, "files found", strings.Count(result, "read/a.txt"), 1)
}

func TestLongMessagesAreCutForSearchAndForOtherAgents(t *testing.T) {
	w := harness.New(t)
	long := "opening " + strings.Repeat("#### ", 256<<10/5) + " closing"
	model := w.Model(fake.Chat, fake.Say(long))
	first := w.Run(e2e.Task("Go", "--json")...).OK().Answer().SessionID
	harness.Contains(t, w.Run("sessions", "search", "opening").OK().Stdout, first[:8])
	harness.Lacks(t, w.Run("sessions", "search", "closing").Stdout, first[:8])

	model.Otherwise(fake.From(func(request fake.Request) fake.Step {
		switch {
		case slices.ContainsFunc(request.Texts(fake.User), func(text string) bool { return strings.Contains(text, "At length") }) && len(request.Calls()) == 0:
			return fake.Say(long)
		case len(request.Calls()) == 0:
			return fake.Reply(fake.Call("thread_read", fake.Args{"session": first}),
				fake.Call("agent_run", fake.Args{"description": "Talk", "prompt": "At length", "background": true}))
		}
		return fake.Say("Done.")
	}))
	w.WriteConfig("agents/reader.md", "---\ndescription: Reads.\ntools: ['*', ThreadRead]\n---\nRead.")
	w.Run("run", "Go", "-a", "reader").OK()

	last := e2e.LastRequest(model)
	for limit, text := range map[int]string{8 << 10: last.Texts(fake.Tool)[0], 32 << 10: strings.Join(last.Texts(fake.User), "")} {
		harness.Contains(t, text, "opening", "the middle is left out", "closing")
		harness.Equal(t, fmt.Sprint("within ", limit), strings.Count(text, "#") <= limit, true)
	}
}
