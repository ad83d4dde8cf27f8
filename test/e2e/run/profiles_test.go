package run

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func previewOf(w *harness.World, args ...string) (preview ports.PromptPreview) {
	w.Run(append([]string{"agents", "show", "--json"}, args...)...).OK().Decode(&preview)
	return preview
}

func TestAMarkdownFileIsAnAgentWithItsBodyAsPromptAndOnlyItsTools(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Call("write_file", fake.Args{"path": "x", "content": "x"}), fake.Say("Done."))
	w.Write("AGENTS.md", "House rule.")
	w.WriteConfig("agents/review.md", e2e.MarkdownAgent("tools: Read, Grep", "On ${os} in ${cwd}: ${cwd_listing} ${agents_md} ${unknown}${plugin_sections}."))
	w.Run("run", "Hi", "-a", "review").OK()
	first := model.Requests()[0]
	harness.Contains(t, first.System, "On "+runtime.GOOS+" in "+w.Dir+": .git/\nAGENTS.md # Project", " ${unknown}.")
	harness.Equal(t, "copies of AGENTS.md", strings.Count(first.System, "House rule."), 1)
	harness.Lacks(t, first.System, "You are icode")
	harness.List(t, "tools", first.Tools, "read_file", "grep")
	harness.Equal(t, "a tool that was not offered ran", w.Exists("x"), false)
}

func TestKikisNamesSelectTheBuiltInAgents(t *testing.T) {
	w := harness.New(t)
	for name, want := range map[string]string{"agent": "Code", "general": "General", "explore": "Explore"} {
		harness.Equal(t, name, previewOf(w, name).Agent.Name, want)
	}
}

func TestAgentFileChoosesTheMainAgentAndARebuildReadsItAgain(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("One."), fake.Say("Two."), fake.Say("Three."))
	w.WriteConfig("agents/mine.md", e2e.MarkdownAgent("", "The user's."))
	w.Write("mine.md", e2e.MarkdownAgent("", "First version."))
	id := w.Run("run", "Hi", "--agent-file", "mine.md", "--json").Answer().SessionID
	w.Write("mine.md", e2e.MarkdownAgent("", "Second version."))
	harness.Contains(t, w.Run("run", "Again", "-a", "mine", "-s", id).OK().Stderr, "--rebuild")
	w.Run("run", "And again", "-a", "mine", "-s", id, "--rebuild").OK()
	for i, want := range []string{"First version.", "First version.", "Second version."} {
		harness.Contains(t, model.Requests()[i].System, want)
	}
	harness.List(t, "replies kept", model.Requests()[2].Texts(fake.Assistant), "One.", "Two.")
}

func TestAnInvalidAgentFileIsFatal(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	w.Write("bad.md", e2e.MarkdownAgent("color: red\nmain: perhaps", "Body"))
	w.Write("plain.md", "Body")
	for file, want := range map[string]string{"bad.md": "bad.md:3: main is", "plain.md": "no frontmatter", "gone.md": "no such file"} {
		harness.Contains(t, w.Run("run", "Hi", "--agent-file", file).Exits(1).Stderr, want)
		harness.Contains(t, w.Run("acp", "--agent-file", file).Exits(1).Stderr, want)
	}
	w.Run("run", "Hi", "--agent-file", "bad.md", "-a", "Code").Exits(2)
	w.Run("run", "Hi", "--agent-file", "bad.md", "-s", "1").Exits(2)
}

func TestAMainAgentsModelPinYieldsToTheUsersChoice(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("One."), fake.Say("Two."))
	w.Profile("big", model.URL, fake.Chat, "model_id: claude-sonnet-5")
	w.WriteConfig("agents/a.md", e2e.MarkdownAgent("model: sonnet", "Body"))
	w.Run("run", "Hi", "-a", "a").OK()
	w.Run("run", "Hi", "-a", "a", "-m", "fake").OK()
	harness.Equal(t, "models", model.Requests()[0].Model+" "+model.Requests()[1].Model, "claude-sonnet-5 fake-model")
}

func TestAFileThatLimitsCommandsHoldsEvenWhenApprovalIsBypassed(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat)
	for i, fields := range []string{
		"tools: Bash(touch yes:*)",
		"permission: {bash: {'*': deny, 'touch yes*': allow}}",
		"permission: {'*': deny, bash: {'touch yes *': allow}}",
		"permission: {bash: {'touch no*': deny}}",
		"disallowedTools: Bash(touch no:*)",
	} {
		model.Then(fake.Call("bash", fake.Args{"command": "touch yes"}), fake.Call("bash", fake.Args{"command": "touch yes && touch no"}), fake.Say("Done."))
		w.WriteConfig("agents/a.md", e2e.MarkdownAgent(fields, "Body"))
		w.Run("run", "Hi", "-a", "a").OK()
		harness.Equal(t, fmt.Sprint("what ran under file ", i), fmt.Sprint(os.Remove(w.Path("yes")), w.Exists("no")), "<nil> false")
	}
}

func TestAFileCanAskForApprovalThatWouldNotBeNeeded(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Call("write_file", fake.Args{"path": "x", "content": "x"}),
		fake.Call("read_file", fake.Args{"path": w.Write("../outside.txt", "Outside text")}), fake.Say("Done."))
	w.WriteConfig("agents/a.md", e2e.MarkdownAgent("permission: {edit: ask, external_directory: ask}", "Body"))
	w.Run("run", "Hi", "-a", "a", "--approval", "manual").OK()
	harness.Equal(t, "written unasked", w.Exists("x"), false)
	harness.Lacks(t, string(model.Requests()[2].Body), "Outside text")
}

func TestAgentsShowSeparatesTheBoundPromptTheDiskAndTheLastRequest(t *testing.T) {
	w := harness.New(t)
	w.WriteConfig("agents/a.md", e2e.MarkdownAgent("tools: Grep", "First at ${now}."))
	if preview := previewOf(w, "a"); preview.Last != nil || preview.Session != "" || !strings.HasPrefix(preview.System, "First") {
		t.Errorf("with no model and no session: %+v", preview)
	}
	model := w.Model(fake.Chat, fake.Say("Done."))
	w.Run("run", "Hi", "-a", "a").OK()
	w.Write("work.txt", "A changed file is no change to the prompt.")
	harness.List(t, "changes", previewOf(w, "a").Changes)
	w.WriteConfig("agents/a.md", e2e.MarkdownAgent("tools: Read", "Second."))
	preview := previewOf(w, "a")
	harness.Equal(t, "bound prompt", preview.System, model.Requests()[0].System)
	harness.Equal(t, "last request", fmt.Sprint(*preview.Last), fmt.Sprint(ports.SentRequest{Model: "fake", System: preview.System, Tools: []string{"grep"}}))
	harness.Contains(t, w.Run("agents", "show", "a").OK().Stdout, "differs in: instructions, tools.", "-First", "+Second.")
}

func TestAgentsCheckCoversFilesThatLoseAndChangesNothing(t *testing.T) {
	w := harness.New(t)
	w.WriteConfig("agents/a.md", e2e.MarkdownAgent("temperature: 0.1", "Body"))
	harness.Contains(t, w.Run("agents", "check").OK().Stdout, "note ", `line 2: unknown key "temperature"`)
	broken := e2e.MarkdownAgent("main: perhaps", "Body")
	w.WriteConfig("agents/builtin/a.md", broken)
	w.WriteConfig("agents/pinned.md", e2e.MarkdownAgent("model_alias: nowhere", "Body"))
	result := w.Run("agents", "check").Exits(1)
	harness.Contains(t, result.Stdout, "line 2: main is", "Model profile not found: nowhere")
	harness.Contains(t, result.Stderr, "2 of 3")
	harness.Equal(t, "the file", w.Read("../.chrys/agents/builtin/a.md"), broken)
}

// BenchmarkRunWithAgentFiles shows what files of a published collection's size add to a run.
func BenchmarkRunWithAgentFiles(b *testing.B) {
	for _, files := range []int{0, 400} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			w := harness.New(b)
			model := w.Model(fake.Chat)
			model.Otherwise(fake.Say("Done."))
			for i := range files {
				fields := fmt.Sprintf("name: expert-%d\ndescription: %s\ntools: Read, Grep, Glob, Bash\nmodel: sonnet\ncolor: blue", i, strings.Repeat("Knows one field well. ", 12))
				w.WriteConfig(fmt.Sprintf("agents/group-%d/expert-%d.md", i%20, i), e2e.MarkdownAgent(fields, strings.Repeat("A line of advice for the expert.\n", 200)))
			}
			var cpu float64
			for b.Loop() {
				cmd := w.Command("run", "Hi", "-a", "Code", "-q")
				harness.Must(b, cmd.Run())
				cpu += (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
			}
			b.ReportMetric(cpu*1000/float64(b.N), "cpu-ms/op")
			b.ReportMetric(float64(len(model.Requests()[0].Body)), "request-bytes")
		})
	}
}
