//go:build unix

package e2e

import (
	"strings"
	"testing"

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
			harness.Contains(t, w.Run(task("Go")...).Exits(1).Stderr, "Code.yaml", fix)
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
	harness.Contains(t, w.Run(task("Go")...).Exits(1).Stderr, "no regular expression", "icode plugins remove kit")
}

func TestAGuardWhoseAnswerIsGarbledBlocks(t *testing.T) {
	w := harness.New(t)
	userHooks(w, shellHook("g", "before_tool_call", hookAnswer("block"), "execution: {mode: blocking, on_error: block}"))
	model := w.Model(fake.Chat, bash("echo ran"), fake.Say("Done."))

	w.Run(task("Go")...).OK()

	harness.Contains(t, toolResults(t, model, 1)[0], "blocked", "not one JSON object")
}

func TestAStarAmongToolsOpensNoWebTool(t *testing.T) {
	w := harness.New(t)
	w.WriteConfig("agents/star.md", "---\ndescription: d\ntools: [\"*\", WebFetch]\n---\nHelp.\n")
	model := w.Model(fake.Chat, fake.Say("Done."))

	w.Run("run", "Go", "-a", "star").OK()

	offered := strings.Join(lastRequest(model).Tools, " ")
	harness.Contains(t, offered, "read_file", "web_fetch")
	harness.Lacks(t, offered, "web_search")
}
