//go:build unix

package chat

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestAGoalShowsInTheSidebarAndCanBePausedAndResumed(t *testing.T) {
	w := harness.New(t)
	release := make(chan struct{})
	model := w.Model(fake.Chat,
		fake.Say("Half."), fake.Reply(fake.Stall(release), fake.Say("Nearly.")),
		e2e.ReportGoal("complete"), fake.Say("Whole."))
	chat := w.OnTerminal(w.Command(), 130, 36)
	chat.See("Code Agent")

	chat.Type("/goal --turns 5 Paint the fence", "\r")
	chat.See("Goal active", "2 / 5", "Going on with the goal")
	chat.SeeNo("not from the user")
	chat.Type("/goal pause", "\r")
	chat.See("Goal paused", "This turn runs to its end")
	close(release)
	chat.See("Nearly.")
	chat.SeeNo("Esc interrupts")
	harness.Equal(t, "requests while paused", len(model.Requests()), 2)

	chat.Type("/goal resume", "\r")
	chat.See("The goal is complete. 3 turns")
	chat.SeeNo("Goal active")
}

func TestACheckTypedInTheChatRunsUnaskedAndIsKept(t *testing.T) {
	w := harness.New(t)
	w.Write("note.txt", "old")
	w.Model(fake.Chat, fake.Say("Hello."), fake.Call("write_file", fake.Args{"path": "new.txt", "content": "x"}),
		fake.Say("Written."))
	chat := w.Chat()
	chat.See("Code Agent")

	chat.Type("/check touch checked", "\r")
	chat.See("this must pass: touch checked")
	chat.Type("Hi", "\r")
	chat.See("Hello.")
	chat.SeeNo("Esc interrupts")
	chat.Type("/quit", "\r")
	chat.Restored()
	harness.Equal(t, "it ran after a question", w.Exists("checked"), false)

	w.Run(e2e.Task("Write", "-c")...).OK()
	harness.Equal(t, "it ran after a change", w.Exists("checked"), true)
	harness.Contains(t, w.Run(e2e.Task("/check off", "-c")...).OK().Stdout, "No check is set")
}
