//go:build unix

package run

import (
	"archive/zip"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestPluginFromAZipStartsItsServerAndGuardsItsToolsByTheirWholeNames(t *testing.T) {
	w := harness.New(t)
	manifest, _ := json.Marshal(harness.Object{
		"name": "kit", "systemPrompt": "Be terse.",
		"mcpServers": harness.Object{"db": e2e.StdioServer(e2e.Offering("query", "drop"))},
		"hooks":      []harness.Object{{"event": "PreToolUse", "matcher": "mcp__db__drop", "command": "cat >&2; exit 2"}},
	})
	file, err := os.Create(w.Path("kit.zip"))
	harness.Must(t, err)
	archive := zip.NewWriter(file)
	harness.Must(t, archive.AddFS(os.DirFS(filepath.Dir(w.Write("kit/kimi.plugin.json", string(manifest))))))
	agent, err := archive.Create("agents/keeper.md")
	harness.Must(t, err)
	_, err = agent.Write([]byte(e2e.MarkdownAgent("", "See ${CLAUDE_PLUGIN_ROOT} first. ${plugin_sections}")))
	harness.Must(t, err)
	harness.Must(t, archive.Close())
	harness.Must(t, file.Close())
	w.Run("plugins", "add", "kit.zip", "-y").OK()
	model := w.Model(fake.Chat, e2e.CallsOf("query", "drop"), fake.Say("Done."))

	w.Run("run", "Go", "-a", "keeper").OK()

	harness.Contains(t, e2e.LastRequest(model).System, filepath.Join("plugins", "kit")+" first. ", "Be terse.")
	results := e2e.LastRequest(model).Texts(fake.Tool)
	harness.Equal(t, "the free tool", results[0], "query {}")
	harness.Contains(t, results[1], "blocked", `"tool_name":"mcp__db__drop"`)
}

func TestPluginsProgramsComeLastOnThePath(t *testing.T) {
	w := harness.New(t)
	w.Write("kit/.claude-plugin/plugin.json", `{"name": "kit"}`)
	for _, name := range []string{"greet", "ls"} {
		harness.Must(t, os.Chmod(w.Write("kit/bin/"+name, "#!/bin/sh\necho the plugin ran "+name+"\n"), 0o755))
	}
	harness.Contains(t, w.Run("plugins", "add", "kit", "-y").OK().Stdout, "On the PATH")
	model := w.Model(fake.Chat, fake.Call("bash", fake.Args{"command": "greet && ls"}), fake.Say("Done."))

	w.Run(e2e.Task("Go")...).OK()

	harness.Contains(t, e2e.ToolResults(t, model, 1)[0], "the plugin ran greet\nkit")
}
