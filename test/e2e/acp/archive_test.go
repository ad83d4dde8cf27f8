package acp

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestArchiveInAnEditor(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Reply(fake.Say("about walruses"), fake.Usage(1200, 30)), fake.Say("more"))
	editor := w.ACP(nil)
	id := editor.NewSession()
	for _, prompt := range []string{"hello", "/usage", "/export notes.md", "/fork"} {
		editor.Prompt(id, prompt)
	}
	harness.Contains(t, editor.Chunks("agent_message_chunk"), "1200 tokens in, 30 out", "Exported to", "Forked as")
	harness.Contains(t, w.Read("notes.md"), "> about walruses")

	fork := editor.Call("session/fork", harness.Object{"sessionId": id, "cwd": w.Dir}).Text("sessionId")
	editor.Prompt(fork, "go on")
	harness.List(t, "replies", e2e.LastRequest(model).Texts(fake.Assistant), "about walruses")
	hits := editor.Call("_session/search", harness.Object{"text": "walrus"}).Get("sessions").List()
	harness.Equal(t, "hits", len(hits), 3)
	harness.Equal(t, "the latest", hits[0].Text("sessionId"), fork)
}
