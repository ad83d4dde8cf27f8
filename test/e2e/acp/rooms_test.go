package acp

import (
	"testing"

	"icode/test/e2e"
	"icode/test/harness"
)

func TestAnEditorGetsWhatAPersonaAndARoomSend(t *testing.T) {
	f := e2e.NewFamily(t)
	e2e.Speaker(f.World, "ada", "delivery: message").Then(e2e.Speaks("To you.")...)
	e2e.Speaker(f.World, "bob").Then(e2e.Speaks("To the room.")...)
	e := f.ACP(nil, "--persona", "ada")
	session := e.NewSession()

	for _, prompt := range []string{"Hello", "/room new design bob ada", "/room design Hello"} {
		harness.Equal(t, prompt, e.Prompt(session, prompt), "end_turn")
	}

	harness.Contains(t, e.Chunks("agent_message_chunk"), "To you.", "Made the room", "Bob: To the room.")
}
