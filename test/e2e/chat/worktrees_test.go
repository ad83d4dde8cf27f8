//go:build unix

package chat

import (
	"slices"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func worldThatWrites(t *testing.T) *harness.World {
	w := harness.New(t)
	w.Git("commit", "-qm", "Start", "--allow-empty")
	w.Model(fake.Chat, slices.Repeat([]fake.Step{fake.From(func(request fake.Request) fake.Step {
		if len(request.Texts(fake.Tool)) == 0 {
			return fake.Call("bash", fake.Args{"command": "echo lemons >fixed.txt"})
		}
		return fake.Say("It is fixed.")
	})}, 4)...)
	return w
}

func TestWorktreeAndApplyInTheChat(t *testing.T) {
	w := worldThatWrites(t)
	chat := w.Chat("--approval", "bypass")
	chat.See("0% context")
	chat.Type("/worktree", "\r")
	chat.See("This session works in worktree")
	chat.Type("Fix it", "\r")
	chat.See("It is fixed.")
	chat.SeeNo("interrupt")
	harness.Equal(t, "in the checkout", w.Exists("fixed.txt"), false)
	chat.Type("/apply", "\r")
	chat.See("Applied 1 file")
	harness.Equal(t, "applied", w.Read("fixed.txt"), "lemons\n")
}

func TestTryComparesAttemptsAndKeepsOne(t *testing.T) {
	w := worldThatWrites(t)
	chat := w.Chat("--approval", "bypass")
	chat.See("0% context")
	chat.Type(`/try --check "test -f fixed.txt" Fix it`, "\r")
	chat.See("best first", "passed", "lemons")
	chat.Type("a")
	chat.See("Applied 1 file")
	chat.Type("/apply undo", "\r")
	chat.See("The apply is undone")
	harness.Equal(t, "in the checkout", w.Exists("fixed.txt"), false)
}

func TestTryAsksInTheModeOfTheChat(t *testing.T) {
	chat := worldThatWrites(t).Chat("--approval", "manual")
	chat.See("0% context")
	chat.Type("/try -n 1 Fix it", "\r")
	chat.See("Attempt", "echo lemons", "Allow")
	chat.Type("\x1b[24~") // F12
	chat.See("Waiting for you", "#1 ")
	chat.SeeNo("needs you")
}

func TestAttemptsGoOnWhenTheirSessionIsLeft(t *testing.T) {
	w := harness.New(t)
	w.Git("commit", "-qm", "Start", "--allow-empty")
	release := make(chan struct{})
	model := w.Model(fake.Chat, fake.Reply(fake.Stall(release), fake.Say("It is **fixed**.")))
	chat := w.Chat()
	chat.See("0% context")
	chat.Type("/try -n 1 Fix it", "\r")
	harness.Eventually(t, "the attempt", func() bool { return len(model.Requests()) == 1 })
	chat.See("out of sight")
	chat.Type(dashboardKey)
	chat.See("Attempts: 0/1")
	chat.SeeNo("out of sight")
	chat.Type(dashboardKey)
	chat.See("out of sight")
	chat.Type("\x1b")
	chat.SeeNo("out of sight")
	chat.Type("/new", "\r")
	chat.Type("/dashboard", "\r")
	chat.See("Attempts: Fix it", "Attempts: 0/1", "#1 ", "Nothing asked yet")

	close(release)

	chat.See("It is fixed.", "The attempts have ended")
}
