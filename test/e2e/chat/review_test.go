//go:build unix

package chat

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestEditsCanBeReadWhileAnApprovalWaits(t *testing.T) {
	w := harness.New(t)
	w.Write("a.txt", "lemons\n")
	edit := func(old string) fake.Step {
		return fake.Call("edit_file", fake.Args{"path": "a.txt", "old_string": old, "new_string": "oranges"})
	}
	w.Model(fake.Chat, edit("pears"), fake.Say("No pears."), edit("lemons"), e2e.Bash("touch made"), fake.Say("Tested."))
	chat := openChat(w)
	converse(chat, "Pears", "No pears.")
	chat.See("✗ edit_file a.txt")

	chat.Type("Lemons", enter)
	chat.See("Ctrl+L read the chat")
	chat.Type(harness.Ctrl('l'))
	chat.See("Ctrl+L answers", "- lemons", "+ oranges")
	slash(chat, "/diff")
	chat.See("Esc close", "+ oranges")
	chat.Type(harness.Esc)
	chat.SeeNo("Esc close")
	harness.Equal(t, "ran unasked", w.Exists("made"), false)

	chat.Type(harness.Ctrl('l'))
	chat.See("y allow")
	chat.Type("y")
	chat.See("Tested.")
	harness.Equal(t, "ran", w.Exists("made"), true)
}
