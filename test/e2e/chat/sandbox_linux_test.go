package chat

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestTheChatAsksOnlyToLeaveTheSandboxAndTellsTheHooks(t *testing.T) {
	w := e2e.SandboxWorld(t)
	e2e.UserHooks(w, e2e.LogHooks("approval_requested approval_resolved"))
	w.Model(fake.Chat, e2e.Bash("touch inside ../new.txt"), fake.Call("bash", fake.Args{"command": "touch ../new.txt", "outside_sandbox": true}), fake.Say("Finished."))

	chat := w.Chat(e2e.InWorkspace()...)
	chat.See("fake")
	chat.Type("Go", harness.Enter)
	chat.See("asks to run outside the sandbox")
	harness.List(t, "written", []bool{w.Exists("inside"), w.Exists("../new.txt")}, true, false)
	chat.See("Decline")
	decide(chat, "Allow")
	chat.See("Finished.")
	harness.Equal(t, "written outside", w.Exists("../new.txt"), true)

	lines, events := e2e.Payloads(t, w)
	harness.List(t, "events", events, "approval_requested", "approval_resolved")
	harness.Contains(t, lines[1], `"approved":true`, `"outside_sandbox":true`)
}

func TestAHookBlocksAMessageSentDuringATurn(t *testing.T) {
	w := harness.New(t)
	e2e.UserHooks(w, e2e.ShellHook("late", "user_prompt_submit", `! grep -q '"injected":true' "$CHRYS_HOOK_PAYLOAD_FILE"`, "execution: {mode: blocking, on_error: block}"))
	release := make(chan struct{})
	model := w.Model(fake.Chat, fake.Reply(fake.Say("Looking. "), fake.Stall(release), e2e.Bash("true")), fake.Say("Finished."))

	chat := w.Chat()
	chat.See("fake")
	chat.Type("Go", harness.Enter)
	chat.See("Looking.")
	chat.Type("hunter2", harness.Enter)
	chat.See("Queued")
	close(release)
	chat.See("blocked the message", "Finished.")

	harness.Lacks(t, string(e2e.LastRequest(model).Body), "hunter2")
}
