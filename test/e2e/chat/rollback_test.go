//go:build unix

package chat

import (
	"testing"

	"icode/test/e2e"
	"icode/test/harness"
)

func TestChatShowsTheDiffAndRollsBackFromThePicker(t *testing.T) {
	w := harness.New(t)
	e2e.TwoTurns(w)
	id := e2e.RunTwoTurns(w)
	chat := openChat(w, "-s", id)
	harness.Contains(t, w.Run("sessions", "rollback", id, "1").Exits(1).Stderr, "open in another icode")

	slash(chat, "/diff")
	chat.See("Changes of all turns", "3 files", "new.txt")
	chat.Type(harness.Right)
	chat.See("Changes of turn 1: Edit it", "ONE")
	chat.Type(harness.Esc)
	chat.SeeNo("Changes of")

	slash(chat, "/rollback")
	chat.See("Roll back to before", "1 turn is dropped.", "remove   new.txt")
	chat.Type(enter)
	chat.See("Take back these changes?", "[✓] remove   new.txt")
	chat.Type(enter)
	chat.See("1 turn dropped, 3 files restored", "Move it")
	chat.SeeNo("Moved.")
	harness.Equal(t, "old.txt", w.Read("old.txt"), "old\n")

	chat.Type(harness.Ctrl('c'))
	slash(chat, "/rollback undo")
	chat.See("1 turn back", "Moved.")
	harness.Equal(t, "old.txt is there", w.Exists("old.txt"), false)

	slash(chat, "/rollback 1")
	chat.See("Take back these changes?")
	chat.Type(" ")
	chat.See("[ ] leave    new.txt")
	chat.Type(enter)
	chat.See("1 turn dropped, 2 files restored")
	harness.Equal(t, "the unticked file", w.Read("new.txt"), "old\n")
}
