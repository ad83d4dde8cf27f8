package upgrade

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestHomesOfEarlierReleasesStillWork(t *testing.T) {
	databases, err := filepath.Glob("testdata/*/sessions/sessions.db")
	if err != nil || len(databases) == 0 {
		t.Fatalf("there is no fixture (error %v)", err)
	}
	for _, database := range databases {
		fixture := filepath.Dir(filepath.Dir(database))
		t.Run(filepath.Base(fixture), func(t *testing.T) { check(t, fixture, recordedDir) })
	}
}

func TestSnapshotsOfTheFirstReleaseStillRollBack(t *testing.T) {
	w := harness.New(t)
	harness.Must(t, os.CopyFS(w.Config, os.DirFS("testdata/0.1.0")))
	id := find(t, w, "quince")
	history := filepath.Join(w.Config, "sessions", id, "snapshots", "trail.jsonl")
	w.Write(history, strings.ReplaceAll(w.Read(history), recordedDir, filepath.ToSlash(w.Dir))) // the project has moved
	harness.Must(t, os.Chmod(w.Write("orchard.txt", "four quinces\n"), 0o644))

	harness.Contains(t, w.Run("sessions", "rollback", id, "undo").OK().Stdout, "1 turn back, 1 file restored")
	w.Run("sessions", "rollback", id, "to", "0").OK()
	harness.Equal(t, "the file", w.Read("orchard.txt"), "three quinces\n")
}

// check uses a copy of a home whose project was in oldDir.
func check(t *testing.T, fixture, oldDir string) {
	w := harness.New(t)
	harness.Must(t, os.CopyFS(w.Config, os.DirFS(fixture)))
	harness.Must(t, os.Chmod(w.Config, 0o700))
	model := serve(w)
	checkSettings(t, w, oldDir)

	planting, harvest := find(t, w, "quince"), find(t, w, "damsons")
	harness.Lacks(t, w.Run("sessions", "search", "chainsaw").OK().Stdout, "Plant a tree")
	harness.Contains(t, w.Run("sessions", "show", planting).OK().Stdout, "Plant a tree", "Planted a quince.")
	harness.Contains(t, w.Run("sessions", "export", planting).OK().Stdout, "There are no medlars.")
	harness.Contains(t, w.Run("sessions", "diff", planting, "--turn", "1").OK().Stdout, "-three quinces", "+four quinces")

	sent := resume(w, model, planting, fake.Say("Watered the saplings."))
	harness.Contains(t, sent, "Plant a tree", "three quinces", "There are no medlars.")
	harness.Lacks(t, sent, "chainsaw", "Felled")
	harness.Equal(t, "session with the new turn", find(t, w, "saplings"), planting)

	sent = resume(w, model, harvest, fake.Call("bash", fake.Args{"command": "git commit -q --allow-empty -m Again"}), fake.Say("Done."))
	harness.Contains(t, sent, "Summary: the harvest is committed.")
	harness.Lacks(t, sent, "The damsons are in.")
	harness.Equal(t, "commit under the saved rule", w.Git("log", "--format=%s"), "Again\n")
	harness.Contains(t, w.Run("doctor", "--offline").OK().Stdout, "is sound")

	if filepath.Base(fixture) != "0.1.0" {
		checkSecondRelease(t, w, model, oldDir)
	}
}

func checkSettings(t *testing.T, w *harness.World, oldDir string) {
	harness.Lacks(t, w.Run("doctor", "--offline").OK().Stdout, "Fix:")
	harness.Contains(t, w.Run("config", "get", "sandbox.allow_network").OK().Stdout, "true")
	harness.Contains(t, w.Run("agents").OK().Stdout, "surveyor")
	harness.Contains(t, w.Run("trust", "list").OK().Stdout, oldDir)
	harness.Contains(t, w.Run("mcp", "list").OK().Stdout, "almanac-server --stdio")
	w.Run("mcp", "remove", "almanac").OK()

	// Rules belong to a folder, and the project has moved.
	rules := filepath.Join(w.Config, "approvals.txt")
	w.Write(rules, strings.ReplaceAll(w.Read(rules), oldDir, w.Dir))
}

// find gives the id of the one session in which a word was said.
func find(t *testing.T, w *harness.World, word string) string {
	t.Helper()
	var hits []struct {
		ID string `json:"id"`
	}
	result := w.Run("sessions", "search", word, "--json").OK()
	if result.Decode(&hits); len(hits) != 1 || hits[0].ID == "" {
		t.Fatalf("want one session with %q: %s", word, result)
	}
	return hits[0].ID
}

// resume adds a turn to a session, and returns the last request of it.
func resume(w *harness.World, model *fake.Server, id string, script ...fake.Step) string {
	model.Then(script...)
	w.Run("run", "Go on", "-a", "Code", "-s", id, "-C", w.Dir, "--approval", "manual").OK()
	requests := model.Requests()
	return string(requests[len(requests)-1].Body)
}
