package acp

import (
	"fmt"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestEditorsGetTheDailyCommandsButNoneForRights(t *testing.T) {
	w := harness.New(t)
	w.WriteConfig("commands/review.md", "---\ndescription: My own review\n---\nLook hard.")
	model := w.Model(fake.Chat, fake.Say("Sour."), fake.Say("Looked."), fake.Stall(nil))
	e := w.ACP(nil)
	session := e.NewSession()
	offered := fmt.Sprint(e.AwaitUpdate("available_commands_update"))
	harness.Contains(t, offered, "Ask a side question")
	harness.Contains(t, offered, "My own review")
	for _, absent := range []string{"command:review", "Review uncommitted", "add-dir"} {
		harness.Lacks(t, offered, absent)
	}

	harness.Equal(t, "stop", e.Prompt(session, "/btw how do lemons taste?"), "end_turn")
	harness.Contains(t, e.Chunks("agent_message_chunk"), "Sour.")
	e.Prompt(session, "/review")
	harness.Lacks(t, e2e.AllText(e2e.LastRequest(model)), "lemons")
	harness.Contains(t, e2e.AllText(e2e.LastRequest(model)), "Look hard.")

	waiting := e.Send("session/prompt", harness.Says(session, "/btw and limes?"))
	harness.Eventually(t, "the request", func() bool { return len(model.Requests()) == 3 })
	e.Notify("session/cancel", harness.Object{"sessionId": session})
	harness.Equal(t, "stop", e.Result(waiting).Text("stopReason"), "cancelled")
}
