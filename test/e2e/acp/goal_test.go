//go:build unix

package acp

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestAPromptWaitsThroughTheTurnsOfAGoal(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("Half."), e2e.ReportGoal("complete"), fake.Say("Whole."), fake.Say("Hm."))
	e := w.ACP(nil)
	session := e.NewSession()

	harness.Equal(t, "stop", e.Prompt(session, "/goal Paint the fence"), "end_turn")
	harness.Equal(t, "text", e.Chunks("agent_message_chunk"), "Half.\n\nWhole.\n\nThe goal is complete.\n\n")
	harness.Equal(t, "shown as the user's", e.Chunks("user_message_chunk"), "")

	harness.Equal(t, "stop", e.Prompt(session, "/goal --turns 1 Paint the house"), "end_turn")
	harness.Contains(t, e.Chunks("agent_message_chunk"), "The goal is blocked. Its budget of 1 turn is spent.")
}

func TestACancelPausesAGoal(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("Half."), fake.Stall(nil))
	e := w.ACP(nil)
	session := e.NewSession()

	prompt := e.Send("session/prompt", harness.Says(session, "/goal Paint the fence"))
	harness.Eventually(t, "the second turn", func() bool { return len(model.Requests()) == 2 })
	e.Notify("session/cancel", harness.Object{"sessionId": session})

	harness.Equal(t, "stop", e.Result(prompt).Text("stopReason"), "cancelled")
	harness.Contains(t, e.Chunks("agent_message_chunk"), "The goal is paused.")
}

func TestAnEditorsCheckIsPutToTheUserAndShownAsACall(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, e2e.Bash("touch made"), fake.Say("Done."))
	e := w.ACP(nil)
	e.Permit("allow")
	session := e.NewSession()

	e.Prompt(session, "/check touch checked")
	harness.Equal(t, "stop", e.Prompt(session, "Make it"), "end_turn")

	harness.Equal(t, "questions", len(e.Sent("session/request_permission")), 2)
	harness.Contains(t, e.Updates("tool_call")[1].Text("title"), "touch checked")
	harness.Equal(t, "it ran", w.Exists("checked"), true)
}
