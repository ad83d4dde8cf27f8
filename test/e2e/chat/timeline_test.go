//go:build unix

package chat

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestChatShowsTheTimelineOfEachTurn(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, append(e2e.UnverifiedWork("a.txt"), fake.Reply(fake.Say("Welcome."), fake.Usage(7777, 1)))...)
	id := w.Run("run", "Go", "-a", "Code", "--json").Answer().SessionID
	chat := w.Chat("-s", id)
	chat.See("Done.")
	converse(chat, "Thanks", "Welcome.")

	chat.Type("/timeline", harness.Enter)
	chat.See("turn 2 of 2", "7,777 tokens in")
	chat.Type(harness.Left)
	chat.See("turn 1 of 2", "6,000 tokens in", "no passing test or check", "✗ read missing.txt")
	chat.Type(harness.Esc)
	chat.SeeNo("turn 1 of 2")
}
