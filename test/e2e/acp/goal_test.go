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

func TestACheckRunsThoughAnotherSessionsCommandPutsTheChangesInDoubt(t *testing.T) {
	w := harness.New(t)
	w.Write("a_test.go", "old")
	w.Model(fake.Chat, e2e.Bash("touch begun; sleep 600"), e2e.Bash("echo new > a_test.go"), fake.Say("Done."))
	w.Run("config", "set", "check.command", "touch checked").OK()
	e := w.ACP(nil, "--approval", "bypass")
	e.Send("session/prompt", harness.Says(e.NewSession(), "Serve"))
	harness.Eventually(t, "the other command", func() bool { return w.Exists("begun") })

	run := w.Run(e2e.Task("Fix it")...).OK()

	harness.Equal(t, "it ran", w.Exists("checked"), true)
	harness.Contains(t, run.Stderr, "changed a_test.go")
}

func TestAQuestionAfterAFailedCheckIsNotHeldToIt(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, e2e.Bash("touch made"), fake.Say("Done."), fake.Say("Because."))
	e2e.AddSettings(w, "check: {max_rounds: 0}")
	e := w.ACP(nil, "--approval", "bypass")
	session := e.NewSession()
	e.Prompt(session, `/check "exit 7"`)

	harness.Contains(t, e.Reply(e.Send("session/prompt", harness.Says(session, "Make it"))).String(), "(exit 7)")
	harness.Equal(t, "stop", e.Prompt(session, "Why?"), "end_turn")
}
