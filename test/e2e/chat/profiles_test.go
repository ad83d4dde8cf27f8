//go:build unix

package chat

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestTheChatTellsOfAnEditAndTakesItUpOnRebuild(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("Done at last."))
	w.Write("mine.md", e2e.MarkdownAgent("", "First version."))
	chat := w.Chat("--agent-file", "mine.md")
	chat.See("Ask anything", "fake")
	chat.Type("/prompt", harness.Enter)
	chat.See("None has been sent.", "First version.")
	chat.Type(harness.Esc)
	w.Write("mine.md", e2e.MarkdownAgent("", "Second version."))
	chat.See("(/rebuild, or")
	chat.Type("/rebuild", harness.Enter)
	chat.See("The context is rebuilt")
	chat.Type("Hi", harness.Enter)
	chat.See("Done at last.")
	harness.Contains(t, model.Requests()[0].System, "Second version.")
}
