//go:build unix

package chat

import (
	"testing"

	"icode/test/e2e"
	"icode/test/harness"
)

func TestSlashPersonaStartsANewSessionThatGreets(t *testing.T) {
	w := harness.New(t)
	model := e2e.Thinker(w)
	e2e.WritePersona(w, "scribe", "greeting: Well met, friend.", "profile: QA")
	chat := w.Chat()
	chat.See("Code Agent")

	chat.Type("/persona switch scribe\r")
	chat.See("SCRIBE: Well met, friend.", "SCRIBE · Q&A Agent")
	chat.Type("Hello\r")
	chat.See("Thought about it.", "tokens")
	harness.Contains(t, e2e.UserTexts(model), "Well met, friend.", "Hello")

	chat.Type("/new\r")
	chat.SeeNo("Thought about it.")
	chat.See("SCRIBE: Well met, friend.")
	chat.Type("/persona off\r")
	chat.See("Code Agent")
	chat.SeeNo("SCRIBE")
}
