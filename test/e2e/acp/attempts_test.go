//go:build unix

package acp

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestAnEditorIsAskedTheQuestionsOfAttempts(t *testing.T) {
	w := harness.New(t)
	w.Git("commit", "-qm", "Start", "--allow-empty")
	w.Model(fake.Chat, e2e.Bash("touch fixed"), fake.Say("Done."))
	e := w.ACP(nil, "--approval", "manual")
	e.Permit("allow")

	harness.Equal(t, "stop", e.Prompt(e.NewSession(), `/try -n 1 --check "rm fixed" Fix it`), "end_turn")

	harness.Contains(t, e.Chunks("agent_message_chunk"), "passed")
	harness.Contains(t, e.Updates("tool_call")[0].Text("title"), "touch fixed")
	harness.Contains(t, e.Updates("tool_call")[1].Text("title"), "rm fixed")
}

func TestCancellingAPromptStopsItsAttempts(t *testing.T) {
	w := harness.New(t)
	w.Git("commit", "-qm", "Start", "--allow-empty")
	model := w.Model(fake.Chat, fake.Stall(nil), fake.Stall(nil))
	e := w.ACP(nil)
	session := e.NewSession()
	prompt := e.Send("session/prompt", harness.Says(session, "/try Fix it"))
	harness.Eventually(t, "both attempts", func() bool { return len(model.Requests()) == 2 })

	e.Notify("session/cancel", harness.Object{"sessionId": session})

	harness.Contains(t, e.Reply(prompt).String(), "cancelled")
}
