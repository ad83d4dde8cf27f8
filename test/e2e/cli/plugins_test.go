//go:build unix

package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"icode/test/e2e"
	"icode/test/fakemodel"
	"icode/test/harness"
)

func TestPluginFromGitNeedsAYesAndBringsItsParts(t *testing.T) {
	w := harness.New(t)
	w.Write(".claude-plugin/plugin.json", `{"name": "team", "lspServers": {}, "skills": "../out", "systemPrompt": "Be terse."}`)
	w.Write("commands/git/tidy.md", "Tidy $ARGUMENTS")
	w.Write("agents/critic.md", "---\ndescription: Criticises\n---\nCriticise.")
	e2e.WriteSkill(w, "skills", "notes", "Release notes")
	w.Write(".mcp.json", `{"db": {"command": "${CLAUDE_PLUGIN_ROOT}/serve", "disabled": true}}`)
	w.Write("hooks/hooks.json", `{"hooks": {"SessionStart": [{"hooks": [{"type": "prompt"}, {"command": "echo greetings"}]}],
		"PreToolUse": [{"matcher": "Bash", "hooks": [{"command": "cat >&2; exit 2"}]}]}}`)
	w.Git("add", ".")
	w.Git("commit", "-m", "Plugin")
	url := "file://" + w.Dir
	harness.Contains(t, w.Run("plugins", "add", url).Exits(1).Stdout, "cat >&2; exit 2", "db: ./serve", "lspServers", `type "prompt"`, "stays inside")
	harness.Contains(t, w.Run("plugins").OK().Stdout, "No plugins")
	w.Run("plugins", "add", url, "--yes").OK()
	harness.Contains(t, w.Run("agents").OK().Stdout, "critic")
	harness.Contains(t, w.Run("mcp", "list").OK().Stdout, "db", "plugin")

	model := w.Model(fakemodel.Chat, fakemodel.Call("bash", fakemodel.Args{"command": "ls"}), fakemodel.Say("Done."))
	w.Run("run", "/team:git:tidy up", "-a", "Code").OK()
	harness.Contains(t, string(model.Requests()[0].Body), "Be terse.", "Tidy up", "greetings", "Release notes")
	harness.Contains(t, model.Requests()[1].Texts(fakemodel.Tool)[0], "blocked", `"tool_name":"Bash"`)

	w.Run("plugins", "remove", "..").Exits(1)
	w.Run("plugins", "remove", "Team").OK()
	harness.Contains(t, w.Run("plugins").OK().Stdout, "No plugins")
}

func TestPluginInKikisLayoutIsReadAndABrokenOneIsRefused(t *testing.T) {
	w := harness.New(t)
	e2e.WriteSkill(w, filepath.Join("kit", "skills"), "start", "Begin")
	w.Write("kit/kimi.plugin.json", `{"name": "kit", "sessionStart": {"skill": "start"}, "hooks": [{"event": "Stop", "command": "true"}]}`)
	harness.Contains(t, w.Run("plugins", "add", "kit", "-y").OK().Stdout, "BODY of start", "at Stop: true")
	for manifest, cause := range map[string]string{
		"": "not valid JSON", `{"name": "../x"}`: "letters, digits", strings.Repeat(" ", 257<<10): "256 KiB",
		strings.Repeat("[", 17) + strings.Repeat("]", 17): "16 deep",
	} {
		w.Write("kit/kimi.plugin.json", manifest)
		harness.Contains(t, w.Run("plugins", "add", "kit", "-y").Exits(1).Stderr, "kimi.plugin.json", cause)
	}
	harness.Contains(t, w.Run("skills").OK().Stdout, "start", "plugin")
}
