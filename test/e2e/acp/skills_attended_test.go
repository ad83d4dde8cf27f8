//go:build unix

package acp

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestOnlyASkillsScriptsNeedApproval(t *testing.T) {
	w := e2e.NotesWorld(t)
	model := w.Model(fake.Chat, e2e.LoadNotes(), e2e.ReadResource("notes", "guide.md"), e2e.RunScript("make.sh"), fake.Say("Declined."),
		e2e.RunScript("make.sh"), e2e.RunScript("make.sh"), fake.Say("Done."))
	e := w.ACP(nil)
	session := e.NewSession()

	e.Permit("reject")
	e.Prompt(session, "Go")
	results := e2e.ToolResults(t, model, 3)
	harness.Contains(t, results[0], "BODY of notes")
	harness.Equal(t, "resource", results[1], "the guide")
	harness.Equal(t, "the script ran", w.Exists("made"), false)

	e.Permit("allow_session")
	e.Prompt(session, "Again")
	harness.Equal(t, "questions", len(e.Sent(permission)), 2)
	harness.Equal(t, "runs", w.Read("made"), "x\nx\n")
}

func TestACPOffersAndInvokesASkillByName(t *testing.T) {
	w := e2e.NotesWorld(t)
	model := w.Model(fake.Chat, e2e.LoadNotes(), fake.Say("Drafted."))
	e := w.ACP(nil)
	session := e.NewSession()
	harness.Contains(t, e.AwaitUpdate("available_commands_update").String(), "Drafts release notes")
	e.Prompt(session, "/notes for v2")
	harness.Contains(t, e2e.UserTexts(model), "invokes the skill notes", "/notes for v2")
}
