//go:build unix

package acp

import (
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestTimelineInAnEditor(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Reply(fake.Say("Hello."), fake.Usage(1000, 20)))
	e := w.ACP(nil)
	session := e.NewSession()

	for _, text := range []string{"/timeline", "Hi", "/timeline 1"} {
		harness.Equal(t, "stop", e.Prompt(session, text), "end_turn")
	}

	harness.Contains(t, e.Chunks("agent_message_chunk"), "There is no turn yet.", "Turn 1 took", "1000 in, 20 out")
}
