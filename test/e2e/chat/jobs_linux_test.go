package chat

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestTheChatMovesShowsAndStopsAJob(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat,
		e2e.Bash("echo $((6*7)); until [ -e go ]; do sleep 0.01; done; echo late$((7*7)); "+e2e.Sleeper),
		fake.Say("It runs on."), fake.Say("Noted."))
	chat := w.Chat("--approval", "bypass")
	chat.See("% context")
	chat.Type("Serve", harness.Enter)
	chat.See("Ctrl+X moves it to the background")
	chat.Type("!echo meanwhile$((2*2))", harness.Enter)
	chat.See("meanwhile4")
	chat.Type(harness.Ctrl('x'))
	chat.See("It runs on.", "1 job")
	chat.SeeNo("Esc interrupts")

	chat.Type("/cd ..", harness.Enter, "/jobs", harness.Enter)
	chat.See("Jobs", "running")
	w.Write("go", "")
	chat.See("late49")
	chat.Type("s")
	chat.See("stopped")
	chat.Type(harness.Esc)
	chat.See("Job 1 ended (stopped)")
	chat.SeeNo("1 job")

	chat.Type("And?", harness.Enter)
	chat.See("Noted.")
	harness.Contains(t, string(e2e.LastRequest(model).Body), "runs on as job 1", "job 1 was stopped by the user")
}

func TestLeavingWithAJobRunningAsksFirst(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, e2e.StartJob("echo up; "+e2e.Sleeper), fake.Say("It is up."))
	chat := w.Chat("--approval", "bypass")
	chat.See("% context")
	chat.Type("Serve", harness.Enter)
	chat.See("It is up.", "1 job")
	chat.SeeNo("Esc interrupts")
	pid := e2e.SleeperID(t, w)

	const question = "Leaving stops 1 running job"
	for _, keys := range []string{"/clear\r", "/exit\r", harness.Esc, "\x04", "\x03\x03"} {
		chat.Type(keys)
		chat.See(question)
		chat.Type("n")
		chat.SeeNo(question)
	}
	chat.Type(harness.Ctrl('q'))
	chat.See(question)
	chat.Type("y")
	chat.Wait().OK()
	e2e.AwaitDeath(t, pid)
}
