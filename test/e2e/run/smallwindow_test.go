package run

import (
	"slices"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestASmallWindowIsOfferedOnlyWhatItNeeds(t *testing.T) {
	const mine = "---\nname: mine\ndescription: My own.\n---\nWork."
	for name, c := range map[string]struct {
		window, agent, file string
		delegates, lean     bool
	}{
		"small":                         {window: "8192", agent: "Code", lean: true},
		"just larger":                   {window: "8193", agent: "Code", delegates: true},
		"the user's own agent":          {window: "8192", agent: "mine", file: mine, delegates: true},
		"with a sub-agent of their own": {window: "8192", agent: "Code", file: mine, delegates: true, lean: true},
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			model := w.Serve()
			w.Profile("fake", model.URL, fake.Chat, "max_context_tokens: "+c.window)
			if c.file != "" {
				w.WriteConfig("agents/mine.md", c.file)
			}
			w.Write("sub/note.txt", "A needle.")
			model.Then(fake.Call("grep", fake.Args{"pattern": "needle", "output_mode": "count"}), fake.Say("Found."))

			w.Run("run", "Look", "-a", c.agent, "-m", "fake").OK()

			first, second := model.Requests()[0], model.Requests()[1]
			harness.Equal(t, "agent_run", slices.Contains(first.Tools, "agent_run"), c.delegates)
			harness.Equal(t, "sleep", slices.Contains(first.Tools, "sleep"), !c.lean)
			harness.Equal(t, "working_dir", strings.Contains(string(first.Body), `"working_dir"`), !c.lean)
			harness.Contains(t, string(first.Body), `"line_range"`, `"overwrite"`, `"timeout"`)
			harness.Equal(t, "ends with read_file", first.Tools[len(first.Tools)-1] == "read_file", c.lean)
			harness.List(t, "the second offer", second.Tools, first.Tools...)
			harness.Contains(t, e2e.ToolResults(t, model, 1)[0], "note.txt:1") // what is not offered still works
		})
	}
}
