package acp

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestAnEditorSeesAgentsComeAndGoAndKeepsItsOwnUntilARebuild(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("One."), fake.Say("Two."))
	editor := w.ACP(nil)
	session := editor.NewSession()
	offered := func(want bool) {
		harness.Eventually(t, "the agents on offer", func() bool {
			updates := editor.Updates("config_option_update")
			return len(updates) > 0 && strings.Contains(updates[len(updates)-1].String(), "newcomer") == want
		})
	}
	file := w.WriteConfig("agents/team/newcomer.md", e2e.MarkdownAgent("main: true", "Body"))
	offered(true)
	harness.Must(t, os.Remove(file))
	offered(false)

	editor.Prompt(session, "/prompt")
	harness.Contains(t, editor.Chunks("agent_message_chunk"), "None has been sent.")
	w.WriteConfig("SYSTEM.md", "Speak in verse.")
	harness.Eventually(t, "the notice", func() bool {
		return slices.Contains(harness.Texts(editor.Sent("_chrys/warning"), "code"), "profile_changed")
	})
	editor.Prompt(session, "Hi")
	editor.Prompt(session, "/rebuild")
	editor.Prompt(session, "Again")
	harness.Lacks(t, model.Requests()[0].System, "Speak in verse.")
	harness.Contains(t, model.Requests()[1].System, "Speak in verse.")
	harness.List(t, "replies kept", model.Requests()[1].Texts(fake.Assistant), "One.")
}

// BenchmarkAgentReload times a new file until an editor is offered its agent.
func BenchmarkAgentReload(b *testing.B) {
	w := harness.New(b)
	editor := w.ACP(nil, "-m", "mock/echo")
	editor.NewSession()
	for i := 0; b.Loop(); i++ {
		w.WriteConfig(fmt.Sprintf("agents/new-%d.md", i), e2e.MarkdownAgent("main: true", "Body"))
		harness.Eventually(b, "the offer", func() bool { return len(editor.Updates("config_option_update")) > i })
	}
}
