//go:build unix

package chat

import (
	"slices"
	"strings"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestACommandAsksBeforeItRunsAProgram(t *testing.T) {
	w := harness.New(t)
	w.WriteConfig("commands/git/make.md", "Made: !`touch made && echo indeed`")
	model := w.Model(fake.Chat, fake.Say("All done."))
	c := w.Chat()
	c.See("Code")
	c.Type("/git:make ", harness.Enter)
	c.See("Approval Required", "touch made", "y allow")
	harness.Equal(t, "made before the answer", w.Exists("made"), false)
	decide(c, "For session")
	c.See("Made: indeed", "All done.")
	harness.Equal(t, "made", w.Exists("made"), true)
	harness.Contains(t, strings.Join(model.Requests()[0].Texts(fake.User), "\n"), "Made: indeed")
}

func TestANoticeIsNotRepeatedWhenTheAgentIsRebuilt(t *testing.T) {
	w := harness.New(t)
	w.Write(".claude/commands/a.md", "A")
	w.Model(fake.Chat, fake.Say("All done."))
	c := w.Chat()
	c.See("is not loaded")
	c.Type("/rebuild", harness.Enter, "Go", harness.Enter)
	c.See("All done.")
	harness.Equal(t, "notices", strings.Count(c.Screen(), "is not loaded"), 1)
}

func TestSavingAnAgentAgainReadsANewKey(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("All done."))
	w.WriteConfig("agents/Code.yaml", `name: Code
tools:
  builtins: [search, web_search]
  web_search: {mode: provider, provider: t, providers: {t: {type: tavily}}}
`)
	c := w.Chat()
	c.See("starts without its web tools")
	w.WriteConfig(".env", "TAVILY_API_KEY=made-up\n")
	c.Type("/agents tools", harness.Enter)
	c.See("Web fetch")
	c.Type(harness.Ctrl('s'))
	c.See("Nothing has changed.")
	c.Type(harness.Esc)
	c.SeeNo("Web fetch")
	c.Type("Go", harness.Enter)
	c.See("All done.")
	harness.Equal(t, "it can search", slices.Contains(model.Requests()[0].Tools, "web_search"), true)
}

func TestTheAgentsScreenLeavesClaudeCodesFilesAlone(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	path := w.Write(w.Home+"/.claude/agents/scout.md", "---\ndescription: Looks\n---\nLook.")
	c := w.Chat("-a", "scout")
	c.See("scout · fake")
	c.Type("/agents basic", harness.Enter)
	c.See("Looks")
	c.Type("d", "y")
	c.See("only reads")
	harness.Equal(t, "the file is there", w.Exists(path), true)
}
