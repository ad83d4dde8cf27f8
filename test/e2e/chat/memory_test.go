//go:build unix

package chat

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestEveryWriteShowsAndTheMemoryScreenKeepsOrDiscards(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat,
		e2e.Remember("Wanted"), e2e.Remember("Unwanted"), fake.Say("Proposed."),
		e2e.Bash("ls"), e2e.Remember("Tabs"), e2e.Bash("pwd"), fake.Say("Noted."))
	w.Run(e2e.Task("Go")...).OK()
	chat := w.Chat()
	chat.See("wait for you (2)")
	chat.Type("I like tabs\r")
	chat.See("Noted.", "3 tool calls", "remember Tabs", "saved")

	chat.Type("/memory\r")
	chat.See("About Unwanted.", "discard")
	chat.Type("n")
	chat.See("About Wanted.")
	chat.Type("y")
	chat.SeeNo("proposed")
	chat.Type("f")
	chat.See("About Tabs.")
	chat.Type("u", harness.Esc)
	chat.See("Discarded the proposal: Unwanted", "Forgotten: Wanted", "is undone: Wanted")
	chat.SeeNo("PgUp PgDn")
	chat.Type("/memory add Mine\r")
	chat.See("Remembered: Mine")
	harness.Equal(t, "memory", e2e.Standings(w), "[Mine:active Tabs:active Wanted:active]")
}
