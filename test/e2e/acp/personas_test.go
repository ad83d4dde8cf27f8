//go:build unix

package acp

import (
	"testing"

	"icode/test/e2e"
	"icode/test/harness"
)

func TestAnEditorChoosesAPersonaBeforeTheFirstMessage(t *testing.T) {
	w := harness.New(t)
	model := e2e.Thinker(w)
	e2e.WritePersona(w, "scribe", "greeting: Well met.")
	e2e.WritePersona(w, "critic", "greeting: Show me.")
	e := w.ACP(nil, "--persona", "scribe")
	session := e.NewSession()
	harness.Equal(t, "greeting", e.AwaitUpdate("agent_message_chunk").Text("content.text"), "Well met.")

	e.Prompt(session, "/persona critic")
	e.Prompt(session, "Here")
	harness.Contains(t, e.Chunks("agent_message_chunk"), "Show me.")
	request := e2e.LastRequest(model)
	harness.Contains(t, request.System+e2e.AllText(request), "You speak as critic does.", "Show me.")
	harness.Lacks(t, request.System+e2e.AllText(request), "scribe", "Well met.")
	refusal := e.Reply(e.Send("session/prompt", harness.Says(session, "/persona scribe")))
	harness.Contains(t, refusal.String(), "keeps the persona")
}
