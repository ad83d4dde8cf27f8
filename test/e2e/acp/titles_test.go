package acp

import (
	"fmt"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func awaitTitle(t *testing.T, w *harness.World, title string) {
	t.Helper()
	harness.Eventually(t, "the title "+title, func() bool { return e2e.StoredSessions(w)[0].Title == title })
}

func TestTitleIsWrittenAfterATurnAndRenewedRarely(t *testing.T) {
	w, titles := e2e.Titling(t, fake.Reply(fake.Say("**Title:** \"Cart rounding.\"\nI hope that helps"), fake.Usage(50, 5)), fake.Say("Checkout rewrite"))
	editor := w.ACP(nil)
	id := editor.NewSession()
	editor.Prompt(id, "fix the cart")
	awaitTitle(t, w, "Cart rounding")
	harness.Contains(t, string(titles.Requests()[0].Body), "fix the cart", "Done.")
	harness.Equal(t, "usage", e2e.StoredSessions(w)[0].Usage, ports.Usage{Input: 5050, Output: 15})
	for turn := 2; turn <= 4; turn++ {
		editor.Prompt(id, fmt.Sprint("step ", turn))
	}
	awaitTitle(t, w, "Checkout rewrite")
	harness.Equal(t, "requests", len(titles.Requests()), 2)
	harness.Contains(t, string(titles.Requests()[1].Body), "step 4")
}

func TestTitleNeverReplacesTheUsersAndResumesWhenThatIsCleared(t *testing.T) {
	release := make(chan struct{})
	w, titles := e2e.Titling(t, fake.Reply(fake.Stall(release), fake.Say("Too late")), fake.Say("Automatic"))
	editor := w.ACP(nil)
	id := editor.NewSession()
	editor.Prompt(id, "first")
	harness.Eventually(t, "the request", func() bool { return len(titles.Requests()) == 1 })
	editor.Prompt(id, "/rename Mine")
	close(release)
	editor.Prompt(id, "second")
	harness.Equal(t, "title", e2e.StoredSessions(w)[0].Title, "Mine")
	editor.Prompt(id, "/rename")
	awaitTitle(t, w, "Automatic")
}

func TestTitleThatHangsDelaysNoTurnAndNoExit(t *testing.T) {
	w, titles := e2e.Titling(t)
	titles.Otherwise(fake.Stall(t.Context().Done()))
	w.Run(e2e.Task("by run")...).OK()
	harness.Equal(t, "requests of run", len(titles.Requests()), 0)

	editor := w.ACP(nil)
	id := editor.NewSession()
	for turn := 1; turn <= 2; turn++ {
		editor.Prompt(id, "in an editor")
		harness.Eventually(t, "the request", func() bool { return len(titles.Requests()) == turn })
	}
	editor.Quit().OK()
	harness.Equal(t, "title", e2e.StoredSessions(w)[0].Title, "in an editor")
}

func TestTitleThatFailsWarnsOnce(t *testing.T) {
	w, titles := e2e.Titling(t, fake.Fail(400, "invalid_request_error", "no such model"))
	editor := w.ACP(nil)
	id := editor.NewSession()
	editor.Prompt(id, "first")
	harness.Contains(t, editor.AwaitSent("_chrys/warning").Text("message"), "No title could be written", string(ports.TitleModel))
	editor.Prompt(id, "second")
	editor.Quit()
	harness.Equal(t, "requests", len(titles.Requests()), 1)
}

func TestTitleComesBackWhenARollbackIsUndone(t *testing.T) {
	w, _ := e2e.Titling(t, fake.Say("Cart rounding"))
	editor := w.ACP(nil)
	id := editor.NewSession()
	editor.Prompt(id, "fix the cart")
	awaitTitle(t, w, "Cart rounding")
	editor.Prompt(id, "/rollback to 0")
	editor.Prompt(id, "/rollback undo")
	awaitTitle(t, w, "Cart rounding")
}
