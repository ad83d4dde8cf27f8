//go:build unix

package e2e

import (
	"testing"

	"icode/test/harness"
)

func TestChatShowsAndSwitchesTheEffort(t *testing.T) {
	w := harness.New(t)
	model := thinker(w)
	chat := w.Chat()
	chat.See("· medium")

	chat.Type("/effort high", harness.Enter)
	chat.See("· high")
	chat.Type("Go", harness.Enter)
	chat.See("Thought about it.")

	harness.List(t, "efforts", effortsSent(t, model), "high")
}
