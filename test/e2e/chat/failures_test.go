//go:build unix

package chat

import (
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestAResumedSessionShowsWhyItsTurnFailed(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Fail(400, "invalid_request_error", "the moon is full"), fake.Say("Better now."))
	id := w.Run(e2e.Task("Try", "--json")...).Fails(ports.CodeTurnFailed).SessionID
	harness.Contains(t, w.Run("sessions", "show", id).OK().Stdout, "The turn failed:", "the moon is full")

	chat := openChat(w, "-s", id)
	chat.See("the moon is full", "Retry")
	chat.SeeNo("Interrupted")
	slash(chat, "/retry")
	chat.See("Better now.")
	harness.Equal(t, "what the model is sent", e2e.AllText(e2e.LastRequest(model)), "Try")
}
