//go:build unix

package chat

import (
	"strings"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestACommandAsksBeforeItRunsAProgram(t *testing.T) {
	w := harness.New(t)
	w.WriteConfig("commands/git/make.md", "Made: !`touch made && echo indeed`")
	model := w.Model(fake.Chat, fake.Say("All done."))
	c := w.Chat()
	c.See("Code")
	c.Type("/git:make ", harness.Enter)
	c.See("Approval Required", "touch made")
	harness.Equal(t, "made before the answer", w.Exists("made"), false)
	c.Type("y")
	c.See("Made: indeed", "All done.")
	harness.Contains(t, strings.Join(model.Requests()[0].Texts(fake.User), "\n"), "Made: indeed")
}

func TestANoticeIsNotRepeatedWhenTheAgentIsRebuilt(t *testing.T) {
	w := harness.New(t)
	w.Write(".claude/commands/a.md", "A")
	w.Model(fake.Chat, fake.Say("All done."))
	c := w.Chat()
	c.See("is not loaded")
	c.Type("/rebuild", harness.Enter, "Go", harness.Enter)
	c.See("All done.")
	harness.Equal(t, "notices", strings.Count(c.Screen(), "is not loaded"), 1)
}
