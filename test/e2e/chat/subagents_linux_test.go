package chat

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestTheChatNestsASubAgentAndRetriesAndAbortsIt(t *testing.T) {
	const f5, f7 = "\x1b[15~", "\x1b[18~"
	f := e2e.NewFamily(t)
	f.Write("notes.txt", "notes\n")
	f.Main.Then(e2e.Delegate("Explore"), e2e.Delegate("General"), fake.Say("Carried on."))
	f.Child.Then(e2e.ReadFile("notes.txt"), e2e.BadRequest(), fake.Say("Found it."), e2e.Bash("echo begun"), fake.Stall(nil))
	term := f.Chat()
	term.See("Ask anything")
	slash(term, "/fold")

	term.Type("Go", "\r")
	term.See("Explore look into it", "paused", "read notes.txt", "Retry", "Abort")
	term.Type(f5)
	term.See("Found it.", "General look into it", "echo begun")
	harness.Eventually(t, "its last request", func() bool { return len(f.Child.Requests()) == 5 })
	term.Type(f7)

	term.See("aborted", "Carried on.")
}
