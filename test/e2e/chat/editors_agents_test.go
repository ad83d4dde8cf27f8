//go:build unix

package chat

import (
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestToolsCheckedForABuiltInApplyAtOnceUntilItIsReset(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("Done."), fake.Say("Once more."))
	chat := chatAt(w, "/agents tools", harness.Enter)
	chat.Click("Web search")
	chat.Click("Web fetch")
	chat.Click("Filesystem Write")
	chat.Click("Save")
	chat.See("Saved.")
	leaveAndAsk(chat)
	harness.List(t, "tools", e2e.Offered(e2e.LastRequest(model), "web_search", "web_fetch", "write_file"), "web_search", "web_fetch")

	chat.Type(keyF2)
	chat.See("Code.yaml")
	chat.Type("r", "y")
	chat.See("Code is reset.")
	chat.Type(harness.Esc, "Again", harness.Enter)
	chat.See("Once more.")
	harness.List(t, "tools", e2e.Offered(e2e.LastRequest(model), "web_search", "web_fetch", "write_file"), "write_file")
}

func TestSkillFoldersMemoryAndScriptLimitsAreSetOnTheirTabs(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("Done."))
	w.Write("NOTES.md", "Tabs, never spaces.")
	w.Write("old/notes/SKILL.md", e2e.MarkdownAgent("name: notes\ndescription: The older one", "Write."))
	newer := w.Write("new/notes/SKILL.md", e2e.MarkdownAgent("name: notes\ndescription: The newer one", "Write."))
	chat := chatAt(w, "/config skill", harness.Enter)
	chat.Type(harness.Enter, harness.Down, harness.Down, harness.Enter, "old", harness.Ctrl('s'))
	chat.See("not saved", "old  ")
	chat.Click("+ Add")
	chat.Type(strings.TrimSuffix(newer, "/notes/SKILL.md"), harness.Ctrl('s'))
	chat.See("This path is absolute.")
	chat.Click("[✓] Workspace relative")
	chat.Click(" OK ")
	chat.Type(harness.Down, harness.Down, harness.Down, "0", harness.Ctrl('s'))
	chat.See("Nothing was saved", "Script Execution Timeout (seconds) ")
	harness.Equal(t, "a file was written", w.Exists(w.Config+"/agents/Code.yaml"), false)
	chat.SeeNo("script_timeout")
	retype(chat, "45")
	chat.Type(harness.Up, ", .rb")
	chat.See(".py, .sh, .ps1, .rb")
	chat.Click("Memory")
	chat.SeeNo("Allowed Script")
	chat.Click("+ Add")
	chat.Type("NOTES.md", harness.Enter, harness.Tab, harness.Enter)
	saveProfile(chat)
	leaveAndAsk(chat)

	harness.Contains(t, string(e2e.LastRequest(model).Body), "The newer one")
	harness.Contains(t, e2e.LastRequest(model).System, "Tabs, never spaces.")
	harness.Contains(t, w.Read(w.Config+"/agents/Code.yaml"), "script_timeout: 45\n")
}

func TestTheSessionsMarkdownAgentIsEditedRenamedAndDeleted(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("Done."))
	w.WriteConfig("agents/critic.md", e2e.MarkdownAgent("# mine\nallowed-tools: Read\ncolour: red", "\nFind faults."))
	chat := w.Chat()
	chat.See("Ask anything", "fake")
	chat.Type("/agent critic", harness.Enter)
	chat.See("critic · fake")
	chat.Type(keyF2)
	chat.See("When to use")
	chat.Type(harness.Enter)
	retype(chat, "judge")
	chat.Type(nextTab, "Be kind.", harness.Enter, nextTab, harness.Down, harness.Down, " ")
	saveProfile(chat)
	leaveAndAsk(chat)

	harness.Contains(t, e2e.LastRequest(model).System, "Be kind.\nFind faults.")
	harness.List(t, "tools", e2e.Offered(e2e.LastRequest(model), "read_file", "grep", "write_file"), "read_file", "grep")
	harness.Equal(t, "file", w.Read(w.Config+"/agents/judge.md"),
		e2e.MarkdownAgent("# mine\nallowed-tools:\n  - Read\n  - search\ncolour: red\nname: judge", "\nBe kind.\nFind faults."))
	harness.Equal(t, "the old file stays", w.Exists(w.Config+"/agents/critic.md"), false)

	chat.Type(keyF2)
	chat.See("When to use")
	chat.Type("d", "y")
	chat.See("judge is deleted.")
	chat.Type(harness.Esc)
	chat.See("Code Agent · fake")
}

func TestANewAgentGetsASubAgentAndAServer(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	chat := chatAt(w, keyF2)
	chat.Type("n", harness.Enter)
	chat.See("new-agent")
	retype(chat, "qa")
	chat.Type(harness.Ctrl('s'))
	chat.See("another agent is named QA")
	retype(chat, "Lead")
	chat.Type(nextTab, nextTab, nextTab, harness.Enter, harness.Enter, "Explore", harness.Enter, harness.Tab, "scout", harness.Ctrl('s'))
	chat.Type(nextTab, nextTab, harness.Enter, "docs", harness.Ctrl('s'))
	chat.See("either a command or a url")
	chat.Type(harness.Tab, harness.Tab, "docs-server", harness.Tab, "--fast", harness.Tab, "TOKEN=hunter2", harness.Ctrl('s'))
	saveProfile(chat)
	chat.Click("docs-server")
	chat.See("TOKEN=***")

	harness.Equal(t, "file", w.Read(w.Config+"/agents/Lead.yaml"), `name: Lead
tools:
  builtins:
    - filesystem.read
    - search
  mcp:
    - name: docs
      command: docs-server
      args:
        - --fast
      env:
        TOKEN: hunter2
sub_agents:
  agents:
    - profile: Explore
      tool_name: scout
`)
}
