package run

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestACheckRunsInTheSandbox(t *testing.T) {
	w := e2e.SandboxWorld(t)
	w.Model(fake.Chat, fake.Say("Done."))

	w.Run(e2e.Task("Go", "--sandbox", "read-only", "--check", "touch made", "--max-rounds", "0")...).Exits(1)

	harness.Equal(t, "it wrote", w.Exists("made"), false)
}
