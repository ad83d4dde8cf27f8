//go:build unix

package chat

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestASideQuestionAndACommandLeaveTheTurnRunning(t *testing.T) {
	w := harness.New(t)
	release := make(chan struct{})
	w.Write("a.txt", "a")
	model := w.Model(fake.Messages,
		fake.Reply(fake.Say("Looking."), fake.Stall(release), e2e.ReadFile("a.txt")),
		fake.Say("Sour."), fake.Say("Finished."))
	chat := openChat(w)
	chat.Type("Go", enter)
	chat.See("Looking.")

	slash(chat, "/btw how do lemons taste?")
	chat.See("Side question", "Sour.")
	chat.Type(harness.Esc)
	chat.SeeNo("Side question")
	chat.Type("!echo $((40+2))x", enter)
	chat.See("42x", "Esc interrupts")
	close(release)

	chat.See("Finished.")
	sent := e2e.AllText(e2e.LastRequest(model))
	harness.Contains(t, sent, "42x")
	harness.Lacks(t, sent, "lemons")
}

func TestTheUsersCommandStaysInViewAmongFoldedCalls(t *testing.T) {
	w := harness.New(t)
	w.Write("a.txt", "a")
	release := make(chan struct{})
	w.Model(fake.Chat, e2e.ReadFile("a.txt"), fake.Reply(fake.Stall(release), fake.Say("Finished.")))
	chat := openChat(w)
	chat.Type("Go", enter)
	chat.See("a.txt")
	chat.Type("!echo $((40+2))x", enter)
	chat.See("42x")
	close(release)
	chat.See("Finished.", "2 tool calls", "42x")
}

func TestATurnEndsAfterTheUsersCommandAndEscStopsThat(t *testing.T) {
	w := harness.New(t)
	release := make(chan struct{})
	w.Model(fake.Chat, fake.Reply(fake.Say("Looking."), fake.Stall(release), fake.Say(" Finished.")),
		fake.Say("Again."))
	chat := openChat(w)
	chat.Type("Go", enter)
	chat.See("Looking.")
	chat.Type("!echo $((40+2))x; sleep 600", enter)
	chat.See("42x")
	close(release)
	chat.See("Finished.", "Esc interrupts")
	chat.Type(harness.Esc)
	chat.SeeNo("Esc interrupts")
	converse(chat, "More", "Again.")
}

func TestTrustShowsWhatItLetsInAndGrantsOnlyThat(t *testing.T) {
	w := harness.New(t)
	w.Write(".chrys/commands/ship.md", "Ship it.")
	w.Write(".mcp.json", `{"mcpServers": {"db": {"command": "first-server", "disabled": true}}}`)
	model := w.Model(fake.Chat, fake.Say("/trust"), fake.Say("Shipped."))
	trusted := func() bool { return !strings.Contains(w.Run("trust", "list").OK().Stdout, "No directory") }
	chat := openChat(w)
	converse(chat, "Hello", "/trust")

	slash(chat, "/trust")
	chat.See("Trust this project?", "ship.md", "first-server", "starts programs unasked")
	chat.Type("y", enter)
	chat.SeeNo("Trust this project?")
	harness.Equal(t, "trusted by typing on", trusted(), false)

	slash(chat, "/trust")
	chat.See("first-server")
	w.Write(".mcp.json", `{"mcpServers": {"db": {"command": "second-server", "disabled": true}}}`)
	chat.Type(harness.Left, enter)
	chat.See("second-server")
	harness.Equal(t, "trusted unseen", trusted(), false)
	chat.Type(harness.Left, enter)
	chat.See("This project is trusted, and")
	slash(chat, "/ship")
	chat.See("Shipped.")
	harness.Contains(t, e2e.UserTexts(model), "Ship it.")

	chat.SeeNo("Esc interrupts")
	slash(chat, "/trust revoke")
	chat.See("not trusted any more")
	harness.Equal(t, "trusted after the revocation", trusted(), false)
}

func TestAddDirAndPermissions(t *testing.T) {
	w := harness.New(t)
	other, err := filepath.EvalSymlinks(t.TempDir())
	harness.Must(t, err)
	w.WriteConfig("approvals.txt", "["+w.Path(".")+"]\ngo test *\n")
	model := w.Model(fake.Chat, fake.Say("Seen."))
	chat := openChat(w)
	slash(chat, "/add-dir nowhere")
	chat.See("not a folder")
	slash(chat, "/add-dir "+other)
	chat.See("session closes")
	converse(chat, "Look", "Seen.")
	harness.Contains(t, e2e.AllText(e2e.LastRequest(model)), "belong to the workspace:\n"+other)

	slash(chat, "/permissions")
	chat.See("Allowed in this project  go test *")
	chat.Type("r")
	chat.See("Revoke a rule")
	chat.Type(enter)
	chat.See("Allowed in this project  none")
	harness.Lacks(t, w.Run("approval", "list").OK().Stdout, "go test")
}

func TestEscTwiceGoesBackAndTheTitleFollowsTheTurn(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, e2e.Bash("rm -rf gone"), fake.Say("Left alone."))
	chat := openChat(w)
	titled := func(phase string) {
		chat.Until("the title "+phase, func() bool { return strings.Contains(chat.Raw(), phase+" · icode · ") })
	}
	chat.Type("Tidy up", enter)
	titled("… Working")
	titled("● Waiting for you")
	decide(chat, "Decline")
	chat.See("Left alone.")
	titled("√ Done")

	chat.Type(harness.Esc, harness.Esc)
	chat.See("Roll back to before")
	chat.Type(enter)
	chat.See("1 turn dropped", "│ › Tidy up")
}

func TestAliasesAndOwnCommandsInTheChat(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("Mine ran."))
	chat := openChat(w)
	slash(chat, "/status")
	chat.See("Runtime Details")
	chat.Type(harness.Esc)
	chat.SeeNo("Runtime Details")
	w.WriteConfig("commands/status.md", "My status.")
	slash(chat, "/status")
	chat.See("Mine ran.")
	harness.Contains(t, e2e.UserTexts(model), "My status.")
	chat.SeeNo("Esc interrupts")
	slash(chat, "/undo")
	chat.See("1 turn dropped")
	chat.Type(harness.Ctrl('c'))
	slash(chat, "/plan")
	chat.See("● plan")
}

func TestKeysAreReboundInAFile(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	w.WriteConfig("keys.yaml", "\ufeff# mine\r\ncontext: Ctrl+E \r\nsessions: none\r\nmode: ctrl+t\r\n")
	chat := openChat(w)
	chat.SeeNo("Sessions")
	chat.Type(harness.Ctrl('t'))
	chat.See("● auto")
	chat.Type(harness.Ctrl('e'))
	chat.See("Built-in tools")

	w.WriteConfig("keys.yaml", "sidbar: ctrl+t\n")
	openChat(w).See("The default keys are in use.", "sidebar?")
}

func TestATurnCanBeRetriedAfterACommandRanBesideIt(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Reply(fake.Say("Half"), fake.Stall(nil)), fake.Say("Whole."))
	chat := openChat(w)
	chat.Type("Go", enter)
	chat.See("Half")
	chat.Type("!echo $((40+2))x; sleep 600", enter)
	chat.See("42x")
	chat.Type(harness.Esc)
	chat.SeeNo("Esc interrupts")
	slash(chat, "/retry")
	chat.See("Whole.")
}

func TestAnAddedFolderIsRolledBack(t *testing.T) {
	w := harness.New(t)
	file := filepath.Join(t.TempDir(), "lib.txt")
	harness.Must(t, os.WriteFile(file, []byte("old\n"), 0o600))
	w.Model(fake.Chat, e2e.ReadFile(file), e2e.EditFile(file, "old", "new"), fake.Say("Edited."))
	chat := openChat(w, "--approval", "bypass")
	slash(chat, "/add-dir "+filepath.Dir(file))
	chat.See("closes")
	converse(chat, "Edit it", "Edited.")
	slash(chat, "/undo")
	chat.See("1 turn dropped, 1 file restored")
	harness.Equal(t, "the file", w.Read(file), "old\n")
}
