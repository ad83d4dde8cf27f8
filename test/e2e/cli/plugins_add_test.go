//go:build unix

package cli

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const kitManifest = `{"name": "kit"}`

func writeZip(t *testing.T, w *harness.World, files map[string]string) string {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for name, text := range files {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		harness.Must(t, err)
		_, err = file.Write([]byte(text))
		harness.Must(t, err)
	}
	harness.Must(t, archive.Close())
	return w.Write("kit.zip", content.String())
}

func expectNoPluginFiles(t *testing.T, w *harness.World) {
	t.Helper()
	left, err := os.ReadDir(filepath.Join(w.Config, "plugins"))
	harness.Must(t, err)
	harness.Equal(t, "entries in the plugins folder", len(left), 0)
}

func TestPluginServersAreShownWithoutTheirSecrets(t *testing.T) {
	w := harness.New(t)
	w.Write("kit/kimi.plugin.json", `{"name": "kit", "mcpServers": {
		"local": {"command": "serve", "env": {"SK": "hush1", "MINE": "${MY_KEY}", "EITHER": "${MY_KEY:-hush2}"}},
		"far": {"url": "http://127.0.0.1:1/mcp", "headers": {"X-Team": "hush3", "Authorization": "Bearer ${MY_KEY}"}},
		"odd": {"command": "serve", "env": "SK=hush4"},
		"bent": {"url": "http://127.0.0.1:1/mcp", "headers": {"X-Team": "hush5\n"}}}}`)
	w.Setenv("MY_KEY", "hush6")
	for _, args := range [][]string{{"plugins", "add", "kit", "-y"}, {"plugins", "list"}} {
		result := w.Run(args...).OK()
		harness.Contains(t, result.Stdout, "SK=***", "X-Team=***", "MINE=${MY_KEY}", "Authorization=Bearer ${MY_KEY}", `"odd"`)
		harness.Lacks(t, result.Stdout+result.Stderr, "hush")
	}
	harness.Lacks(t, w.Run("plugins", "list", "--json").OK().Stdout, "hush")
}

func TestPluginFilesThatWillNotLoadAreNamedWithTheCause(t *testing.T) {
	w := harness.New(t)
	w.Write("kit/kimi.plugin.json", kitManifest)
	w.Write("kit/agents/sound.md", e2e.MarkdownAgent("description: Works", "Work."))
	w.Write("kit/agents/open.md", "---\ndescription: Never closed")
	w.Write("kit/agents/code.md", e2e.MarkdownAgent("description: Mine", "Work."))
	w.Write("kit/skills/sound/SKILL.md", "---\nname: kit-sound\ndescription: Works\n---\nText")
	w.Write("kit/skills/sound-too/SKILL.md", "---\nlicense: MIT\n---\nText")
	w.Write("kit/skills/mute/SKILL.md", "---\nname: mute\n---\n")
	w.Write("kit/commands/sound.md", "Work.")
	w.Write("kit/commands/blank.md", "")
	w.Write("kit/commands/long.md", strings.Repeat("x", 256<<10+1))
	for _, args := range [][]string{{"plugins", "add", "kit", "-y"}, {"plugins", "list"}} {
		shown := w.Run(args...).OK().Stdout
		harness.Contains(t, shown, " agents/open.md: the frontmatter never ends",
			" skills/mute/SKILL.md", "description is missing", " commands/blank.md: the file is empty", " commands/long.md", "256 KiB")
		harness.Lacks(t, shown, "sound", ".adding")
	}
	harness.Contains(t, w.Run("skills").OK().Stdout, "kit-sound", "sound-too")
	harness.Contains(t, w.Run("agents").OK().Stdout, "kit:code")
}

func TestPluginThatIsOneSkillLoadsWithItsSkillInstructions(t *testing.T) {
	w := harness.New(t)
	e2e.WriteSkill(w, ".", "kit", "Packs")
	w.Write("kit/kimi.plugin.json", `{"name": "kit", "skillInstructions": "Tools are in ${KIMI_PLUGIN_ROOT}."}`)
	harness.Lacks(t, w.Run("plugins", "add", "kit", "-y").OK().Stdout, "Fault")
	loaded := e2e.SkillResults(w, "Code", fake.Call("load_skill", fake.Args{"skill_name": "kit"}))
	harness.Contains(t, loaded[0], "BODY of kit\n\nTools are in "+filepath.Join(w.Config, "plugins", "kit")+".")
}

func TestPluginZipMayWrapItsFolderButNotLeaveIt(t *testing.T) {
	w := harness.New(t)
	for _, name := range []string{"../stray.md", "commands/../../stray.md", `..\stray.md`, w.Path("stray.md")} {
		archive := writeZip(t, w, map[string]string{"kimi.plugin.json": kitManifest, name: "Text"})
		harness.Contains(t, w.Run("plugins", "add", archive, "-y").Exits(1).Stderr, "stray.md", "outside the plugin's folder")
	}
	harness.Contains(t, w.Run("plugins", "add", w.Write("cut.zip", "PK"), "-y").Exits(1).Stderr, "not a valid zip")
	expectNoPluginFiles(t, w)
	harness.Equal(t, "a stray file exists", w.Exists("stray.md"), false)

	archive := writeZip(t, w, map[string]string{"kit-main/kimi.plugin.json": kitManifest, "__MACOSX/kit-main/._kimi.plugin.json": ""})
	harness.Contains(t, w.Run("plugins", "add", archive, "-y").OK().Stdout, "Added kit")
}

func TestPluginPastTheCopyLimitsIsRefusedAndLeavesNothing(t *testing.T) {
	w := harness.New(t)
	w.Write("kit/kimi.plugin.json", kitManifest)
	harness.Must(t, os.Truncate(w.Write("kit/large", ""), 256<<20))
	files := map[string]string{"kimi.plugin.json": kitManifest}
	for i := range 20000 {
		files[fmt.Sprint(i)] = ""
	}
	for _, source := range []string{"kit", writeZip(t, w, files)} {
		harness.Contains(t, w.Run("plugins", "add", source, "-y").Exits(1).Stderr, "20000 files or 256 MiB")
	}
	expectNoPluginFiles(t, w)
}

func TestPluginInstructionsPastTheirLimitsAreLeftOutAndNamed(t *testing.T) {
	w := harness.New(t)
	add := func(name string, size int) string {
		w.Write("kit/kimi.plugin.json", fmt.Sprintf(`{"name": %q, "systemPrompt": %q}`, name, strings.Repeat("x", size)))
		return w.Run("plugins", "add", "kit", "-y").OK().Stdout
	}
	harness.Contains(t, add("a", 32<<10+1), "systemPrompt: write text of up to 32 KiB")
	harness.Lacks(t, add("b", 32<<10)+add("c", 32<<10)+add("d", 1), "Not used")
	harness.Contains(t, w.Run("plugins").OK().Stderr, "the plugin d are left out", "64 KiB")
}

func TestPluginIsClonedAtTheBranchOrTagAfterTheHash(t *testing.T) {
	w := harness.New(t)
	for version, mark := range [][]string{{"tag", "first"}, {"branch", "next/second"}, {"tag", "last"}} {
		w.Write("kimi.plugin.json", fmt.Sprintf(`{"name": "kit", "version": "v%d"}`, version))
		w.Git("add", ".")
		w.Git("commit", "-m", "Release")
		w.Git(mark...)
	}
	url := "file://" + w.Dir
	harness.Contains(t, w.Run("plugins", "add", url+"#first", "-y").OK().Stdout, "kit v0")
	harness.Contains(t, w.Run("plugins", "add", url+"#next/second", "-y").OK().Stdout, "kit v1", "It replaces")
	harness.Contains(t, w.Run("plugins", "add", url+"#absent", "-y").Exits(1).Stderr, "could not clone", "absent")
	harness.Contains(t, w.Run("plugins").OK().Stdout, "kit v1")
}

func TestPluginIsAddedOnATerminalOnlyAfterAYes(t *testing.T) {
	w := harness.New(t)
	w.Write("kit/kimi.plugin.json", kitManifest)
	answer := func(keys string) harness.Result {
		terminal := w.OnTerminal(w.Command("plugins", "add", "kit"), 120, 24)
		terminal.See("[y/N]")
		terminal.Type(keys)
		return terminal.Wait()
	}
	for _, keys := range []string{harness.Enter, "no" + harness.Enter, harness.Ctrl('c')} {
		answer(keys)
		expectNoPluginFiles(t, w)
	}
	answer("Y" + harness.Enter).OK()
	harness.Contains(t, w.Run("plugins").OK().Stdout, "kit")
}
