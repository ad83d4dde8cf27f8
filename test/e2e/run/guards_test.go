//go:build unix

package run

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestAnOverrideThatCanMatchNothingStopsTheAgent(t *testing.T) {
	t.Parallel()
	for approval, fix := range map[string]string{
		"overrides: {chrys.shell: require}":     "write shell",
		"overrides: {Write: require}":           "write write_file",
		"overrides: {filesystem.writ: require}": "did you mean filesystem.write?",
		"overrides: {mcp__db__drop: require}":   "write mcp.NAME",
		"overides: {filesystem.write: require}": "did you mean overrides?",
	} {
		t.Run(fix, func(t *testing.T) {
			w := harness.New(t)
			w.Model(fake.Chat)
			w.WriteConfig("agents/Code.yaml", "name: Code\ninstructions: Help.\napproval: {"+approval+"}\n")
			harness.Contains(t, w.Run(e2e.Task("Go")...).Exits(1).Stderr, "Code.yaml", fix)
		})
	}
}

func TestAPluginWhoseGuardCannotRunIsRefusedOrStopsTheAgent(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	manifest := `{"name": "kit", "hooks": [{"event": "PreToolUse", "matcher": "(Bash", "command": "exit 2"}]}`
	w.Write("kit/kimi.plugin.json", manifest)
	harness.Contains(t, w.Run("plugins", "add", "kit", "-y").Exits(1).Stderr, "no regular expression")

	w.WriteConfig("plugins/kit/kimi.plugin.json", manifest)
	harness.Contains(t, w.Run(e2e.Task("Go")...).Exits(1).Stderr, "no regular expression", "icode plugins remove kit")
}

func TestAGuardWhoseAnswerIsGarbledBlocks(t *testing.T) {
	w := harness.New(t)
	e2e.UserHooks(w, e2e.ShellHook("g", "before_tool_call", hookAnswer("block"), "execution: {mode: blocking, on_error: block}"))
	model := w.Model(fake.Chat, e2e.Bash("echo ran"), fake.Say("Done."))

	w.Run(e2e.Task("Go")...).OK()

	harness.Contains(t, e2e.ToolResults(t, model, 1)[0], "blocked", "not one JSON object")
}

func TestAPluginsGuardThatIsNoCommandStopsTheAgent(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	w.WriteConfig("plugins/kit/.claude-plugin/plugin.json",
		`{"name": "kit", "hooks": {"PreToolUse": [{"hooks": [{"type": "prompt", "prompt": "Is it safe?"}]}]}}`)

	harness.Contains(t, w.Run(e2e.Task("Go")...).Exits(1).Stderr, "only commands are run", "icode plugins remove kit")
}

func TestAGuardFollowsLinks(t *testing.T) {
	w := harness.New(t)
	w.Write("migrations/1.sql", "")
	harness.Must(t, os.Symlink("migrations", w.Path("db")))
	e2e.UserHooks(w, e2e.ShellHook("g", "before_tool_call", "false",
		"match: {args: {path: {regex: '^migrations/'}}}", e2e.BlockingHook))
	write := func(path string) fake.Step { return fake.Call("write_file", fake.Args{"path": path, "content": "x"}) }
	w.Model(fake.Chat, write("db/2.sql"), write("other"), fake.Say("Done."))

	w.Run(e2e.Task("Go")...).OK()

	harness.List(t, "files", []bool{w.Exists("db/2.sql"), w.Exists("other")}, false, true)
}

func TestAGuardThatFailsBlocks(t *testing.T) {
	const own = "hooks: [{id: g, event: before_tool_call, execution: {mode: blocking, timeout_seconds: %d}, run: %s}]"
	const plugin = `{"name": "kit", "hooks": [{"event": "PreToolUse", "timeout": %d, "command": %q}]}`
	const ownFile, pluginFile = "hooks/hooks.yaml", "plugins/kit/kimi.plugin.json"
	for name, c := range map[string]struct{ file, content, want string }{
		"crashes":             {ownFile, fmt.Sprintf(own, 60, "{type: shell, shell: exit 3}"), "exited with 3"},
		"is missing":          {ownFile, fmt.Sprintf(own, 60, "{type: script, path: gone.sh}"), "gone.sh"},
		"hangs":               {ownFile, fmt.Sprintf(own, 1, "{type: shell, shell: sleep 600}"), "stopped after"},
		"a plugin's crashes":  {pluginFile, fmt.Sprintf(plugin, 60, "echo Traceback >&2; exit 1"), "Traceback"},
		"a plugin's is gone":  {pluginFile, fmt.Sprintf(plugin, 60, "./gone.sh"), "exited with 127"},
		"a plugin's hangs":    {pluginFile, fmt.Sprintf(plugin, 1, "sleep 600"), "stopped after"},
		"a plugin's declines": {pluginFile, fmt.Sprintf(plugin, 60, "grep -q sudo && exit 2"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			w.WriteConfig(c.file, c.content)
			model := w.Model(fake.Chat, e2e.Bash("touch ran"), fake.Say("Done."))

			w.Run(e2e.Task("Go")...).OK()

			harness.Equal(t, "ran", w.Exists("ran"), c.want == "")
			harness.Contains(t, e2e.ToolResults(t, model, 1)[0], c.want)
		})
	}
}

func TestAStarAmongToolsOpensNoWebTool(t *testing.T) {
	w := harness.New(t)
	w.WriteConfig("agents/star.md", "---\ndescription: d\ntools: [\"*\", WebFetch]\n---\nHelp.\n")
	model := w.Model(fake.Chat, fake.Say("Done."))

	w.Run("run", "Go", "-a", "star").OK()

	offered := strings.Join(e2e.LastRequest(model).Tools, " ")
	harness.Contains(t, offered, "read_file", "web_fetch")
	harness.Lacks(t, offered, "web_search")
}

func TestAPluginsGuardWithARuleAndArgumentsGuards(t *testing.T) {
	w := harness.New(t)
	w.WriteConfig("plugins/kit/deny.sh", `echo '{"continue": false, "systemMessage": "No pushing."}'`)
	w.WriteConfig("plugins/kit/kimi.plugin.json", `{"name": "kit", "hooks": [{"event": "PreToolUse", "matcher": "Write,Bash",
		"if": "Bash(echo push *)", "command": "sh", "args": ["${CLAUDE_PLUGIN_ROOT}/deny.sh"]}]}`)
	model := w.Model(fake.Chat, e2e.Bash("echo pull"), e2e.Bash("echo push"), fake.Say("Done."))

	harness.Contains(t, w.Run(e2e.Task("Go", "-q")...).OK().Stderr, "says: No pushing.")

	results := e2e.ToolResults(t, model, 2)
	harness.Contains(t, results[0], "[exit_code: 0]")
	harness.Contains(t, results[1], "blocked this call: No pushing.")
}

func TestASubAgentsOwnRequirementsComeOnTopOfItsCallers(t *testing.T) {
	w := harness.New(t)
	w.Write("a.txt", "lemons")
	w.WriteConfig("agents/Wary.yaml", "name: Wary\ninstructions: Help.\ntools: {builtins: [filesystem.read, shell]}\n"+
		"approval: {overrides: {read_file: require, shell: skip}}\n")
	model := w.Model(fake.Chat, fake.Call("agent_run", fake.Args{"profile": "Wary", "prompt": "Look", "description": "Look"}),
		e2e.ReadFile("a.txt"), e2e.Bash("touch b"), fake.Say("Refused."), fake.Say("Done."))

	w.Run(e2e.Task("Go", "--approval", "manual")...).OK()

	results := model.Requests()[3].Texts(fake.Tool)
	harness.Contains(t, results[0], "needs approval")
	harness.Contains(t, results[1], "needs approval")
}
