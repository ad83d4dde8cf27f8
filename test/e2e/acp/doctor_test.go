//go:build unix

package acp

import (
	"testing"

	_ "modernc.org/sqlite"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestDoctorReadsAStoreThatIsInUse(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("One."), fake.Say("Two."))
	editor := w.ACP(nil)
	session := editor.NewSession()
	editor.Prompt(session, "Count")

	harness.Contains(t, w.Run("doctor").OK().Stdout, "is sound, with 1 session ")
	harness.Equal(t, "stop", editor.Prompt(session, "Again"), "end_turn")
}
