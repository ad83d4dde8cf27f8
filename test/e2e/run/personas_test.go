package run

import (
	"strings"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestAPersonaGivesTheIdentityAndItsProfileTheRest(t *testing.T) {
	w := harness.New(t)
	model := e2e.Thinker(w)
	e2e.WritePersona(w, "scribe", "title: Keeper", "job: Filing", "profile: QA", "greeting: Well met.", "skills: a, b")
	w.WriteConfig("personas/scribe/examples.md", "Q: first\n"+strings.Repeat("A: and so on\n", 1000)+"Q: last")

	w.Run("run", "Go", "--persona", "scribe").OK()
	request := e2e.LastRequest(model)
	harness.Contains(t, request.System,
		"<persona name=\"SCRIBE\" title=\"Keeper\">\nYou speak as scribe does.\n</persona>",
		"<examples>\nQ: first", "and so on\n</examples>", "You are read-only", "apply: a, b.")
	harness.Lacks(t, request.System+e2e.AllText(request), "You are icode", "Filing", "Q: last", "Well met.")
	harness.List(t, "tools", e2e.Offered(request, "write_file"))

	w.Run(e2e.Task("Go", "--persona", "scribe")...).OK()
	harness.Contains(t, e2e.LastRequest(model).System, "You speak as scribe does.", "verified result")
	harness.List(t, "tools", e2e.Offered(e2e.LastRequest(model), "write_file"), "write_file")
}

func TestAPersonasModelYieldsToTheUserAndBeatsTheProfile(t *testing.T) {
	w := harness.New(t)
	model := e2e.Thinker(w)
	w.Profile("own", model.URL, fake.Chat, "support_efforts: [low, medium, high]")
	w.Profile("pinned", model.URL, fake.Chat)
	w.WriteConfig("agents/pinner.md", e2e.MarkdownAgent("description: Pins\nmodel_alias: pinned", "Work."))
	e2e.WritePersona(w, "scribe", "profile: pinner", "model_alias: own", "thinking_effort: high")
	e2e.WritePersona(w, "lost", "profile: pinner", "model_alias: gone")

	w.Run("run", "Go", "--persona", "scribe").OK()
	harness.Equal(t, "the persona's", e2e.LastRequest(model).Model, "own-model")
	w.Run("run", "Go", "--persona", "scribe", "-m", "fake", "--effort", "low").OK()
	harness.Equal(t, "the user's", e2e.LastRequest(model).Model, "fake-model")
	harness.List(t, "efforts", e2e.EffortsSent(t, model), "high", "low")
	harness.Contains(t, w.Run("run", "Go", "--persona", "lost").OK().Stderr, `"gone" of the persona lost`)
	harness.Equal(t, "the profile's", e2e.LastRequest(model).Model, "pinned-model")
}

func TestASessionKeepsItsCardUntilARebuild(t *testing.T) {
	w := harness.New(t)
	model := e2e.Thinker(w)
	path := e2e.WritePersona(w, "scribe")
	e2e.WritePersona(w, "critic")
	w.Run("run", "One", "--persona", "scribe").OK()

	w.Write(path, "---\nname: Scribe\n---\nYou have changed.")
	w.Run("run", "Two", "-p", "-c").OK()
	e2e.RequireStablePrefix(t, model.Requests())
	harness.Contains(t, w.Run("run", "No", "-c", "--persona", "critic").Exits(1).Stderr, "keeps the persona")
	w.Run("run", "Three", "-a", "QA", "-c").OK()
	harness.Contains(t, e2e.LastRequest(model).System, "You speak as scribe does.")
	w.Run("run", "Four", "-p", "-c", "--rebuild").OK()
	harness.Contains(t, e2e.LastRequest(model).System, "You have changed.")
}

func TestABrokenCardIsSkippedWithItsFileAndCause(t *testing.T) {
	w := harness.New(t)
	e2e.Thinker(w)
	armed := e2e.WritePersona(w, "armed", "tools: [bash]")
	w.WriteConfig("personas/mute/persona.md", "---\nname: Mute\n---\n")
	w.WriteConfig("personas/vast/persona.md", "---\nname: Vast\n---\n"+strings.Repeat("x", 1<<20))
	e2e.WritePersona(w, "Bad_Name")
	e2e.WritePersona(w, "retired")
	w.WriteConfig("personas/retired/state.json", `{"version": 1, "archived": true}`)
	w.Write(w.Home+"/.kiki/personas/guest/persona.md", "\ufeff---\r\nname: Guest \r\n---\r\nFrom Kiki.\r\n")
	w.Run("personas", "add", "fresh", "You are new.", "--name", `The "new": one`).OK()

	list := w.Run("personas").OK().Stdout
	harness.Contains(t, list, "Guest", `The "new": one`, armed+`: line 3: unknown key "tools"`,
		"the card has no text", "limit of 1 MiB", "its folder's name is no id")
	harness.Lacks(t, list, "retired")
	harness.Contains(t, w.Run("personas", "--all", "--json").OK().Stdout, `"id":"retired"`)
	harness.Contains(t, w.Run("run", "/persona", "-p").OK().Stdout, "- `guest`: Guest\n", "Skipped `"+armed)
	harness.Contains(t, w.Run("run", "Go", "--persona", "armed").Exits(1).Stderr, armed+":3: unknown key")
	w.Run("run", "Go", "--persona", "../personas/fresh", "--json").Fails(ports.CodePersonaNotFound)
	harness.Contains(t, w.Run("personas", "add", "fresh", "Again.").Exits(1).Stderr, "already")
}
