//go:build unix

package run

import (
	"slices"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestPlanModeLoadsASkillAndRunsNoScript(t *testing.T) {
	w := e2e.NotesWorld(t)
	model := w.Model(fake.Chat, e2e.LoadNotes(), e2e.RunScript("make.sh"), fake.Say("Done."))
	w.Run(e2e.Task("Go", "--approval", "plan")...).OK()
	results := e2e.ToolResults(t, model, 2)
	harness.Contains(t, results[0], "BODY of notes")
	harness.Contains(t, results[1], "plan mode")
}

func TestALoadedSkillSurvivesCompaction(t *testing.T) {
	w := e2e.NotesWorld(t)
	model := w.Model(fake.Chat, e2e.LoadNotes(), fake.Say("Loaded."))
	w.Profile("fake", model.URL, fake.Chat, "max_context_tokens: 16000")
	id := w.Run(e2e.Task("Load it", "--json")...).Answer().SessionID
	model.Otherwise(windowed(16000, reader(w, 120, 40)))

	w.Run(e2e.Task("Read on", "-s", id)...).OK()

	harness.Equal(t, "summarised", slices.ContainsFunc(model.Requests(), wantsSummary), true)
	harness.Contains(t, e2e.AllText(e2e.LastRequest(model)), "BODY of notes", "- notes: Drafts release notes")
}
