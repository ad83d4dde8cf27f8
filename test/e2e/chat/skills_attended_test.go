//go:build unix

package chat

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestChatOffersAndInvokesASkillByName(t *testing.T) {
	w := e2e.NotesWorld(t)
	model := w.Model(fake.Chat, e2e.LoadNotes(), fake.Say("Drafted."))
	chat := openChat(w)
	chat.Type("/not")
	chat.See("Drafts release notes")
	converse(chat, "es for v2", "Drafted.")
	harness.Contains(t, e2e.UserTexts(model), "invokes the skill notes", "/notes for v2")
}
