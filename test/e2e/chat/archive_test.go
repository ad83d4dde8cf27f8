//go:build unix

package chat

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestChatTitlesExportsForksAndFindsASession(t *testing.T) {
	w, _ := e2e.Titling(t, fake.Reply(fake.Say("Sky colours"), fake.Usage(50, 5)))
	chat := openChat(w)
	converse(chat, "What colour is the sky?", "Done.")
	chat.See("Sky colours")

	chat.Type("/usage", harness.Enter)
	chat.See("Last turn", "5,000", "5,050", "no price")
	chat.Type(harness.Esc)
	chat.SeeNo("Last turn")
	chat.Type("/export sky.md", harness.Enter)
	chat.See("Exported to")
	harness.Contains(t, w.Read("sky.md"), "# Sky colours", "> Done.")

	chat.Type("/fork", harness.Enter)
	chat.See("Switch to the fork?", "Stay")
	chat.Type("y")
	chat.See("Sky colours (fork)")
	chat.Type("/sessions", harness.Enter)
	chat.See("2 of 2")
	chat.Type("don")
	chat.See("don", "2 of 2")
	chat.Type("key")
	chat.See("No session matches")
}
