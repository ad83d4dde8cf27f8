//go:build unix

package run

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestTimelineOfAStoredTurn(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, e2e.UnverifiedWork("a.txt")...)
	id := w.Run("run", "Go", "-a", "Code", "--json").Answer().SessionID

	harness.Contains(t, w.Run("run", "/timeline", "-a", "Code", "-s", id).OK().Stdout,
		"Turn 1 took", "6000 tokens in", "model: 1000 in, 20 out", "    read missing.txt (failed)",
		"error: Changed files that no passing test or check followed: 1")
	harness.Contains(t, w.Run("run", "/timeline 2", "-a", "Code", "-s", id).Exits(1).Stderr, "There is no turn 2")
	harness.Contains(t, w.Run("run", "/timeline", "-a", "Code").Exits(1).Stderr, "needs an earlier session")
}
