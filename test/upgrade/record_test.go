package upgrade

import (
	"bytes"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// A fixture is recorded here, so that its paths say nothing of who recorded it.
const (
	recordedHome = "/tmp/icode-upgrade"
	recordedDir  = recordedHome + "/project"
)

func TestMain(m *testing.M) {
	flag.String("record", "", "add this build's home folder to testdata, under this `version`")
	harness.Main(m)
}

// Without -record, this keeps the recorder in step with the checks.
func TestThisBuildCanUseWhatItRecords(t *testing.T) {
	version, fixture, home := flag.Lookup("record").Value.String(), filepath.Join(t.TempDir(), "new"), ""
	if version != "" {
		fixture, home = filepath.Join("testdata", version), recordedHome
	}
	w := harness.New(t)
	if home != "" {
		harness.Must(t, os.Mkdir(home, 0o700))
		t.Cleanup(func() { _ = os.RemoveAll(home) })
		harness.Must(t, os.CopyFS(home, os.DirFS(w.Home)))
		w.Home, w.Config, w.Dir = home, home+"/.chrys", recordedDir
		w.Setenv("HOME", home)
	}
	configure(w)
	work(t, w)
	workOfSecondRelease(w)
	w.Run("mcp", "add", "almanac", "--", "almanac-server", "--stdio").OK() // last, so that no session starts it
	harness.Must(t, os.Mkdir(fixture, 0o755))
	save(t, w.Config, fixture)
	t.Run("check", func(t *testing.T) { check(t, fixture, w.Dir) })
}

func configure(w *harness.World) {
	w.Profile("local", "", fake.Chat, `base_url: "{{MODEL_URL}}/v1"`, `api_key: "{{MODEL_KEY}}"`)
	w.WriteConfig("agents/surveyor.md", "---\ndescription: Surveys an orchard\n---\nYou count trees.\n")
	w.Run("config", "set", "model.profile.active", "local").OK()
	w.Run("config", "set", "sandbox.allow_network", "true").OK()
	w.Run("trust").OK()
}

// work leaves two sessions: one with tools, a sub-agent and a rollback, and one with a saved rule and a compaction.
func work(t *testing.T, w *harness.World) {
	w.Write("orchard.txt", "three quinces\n")
	edit := func(old, replacement string) fake.Step {
		return fake.Call("edit_file", fake.Args{"path": "orchard.txt", "old_string": old, "new_string": replacement})
	}
	model := serve(w,
		fake.Reply(fake.Think("Look first."), fake.Call("read_file", fake.Args{"path": "orchard.txt"})),
		edit("three", "four"),
		fake.Call("agent_run", fake.Args{"profile": "surveyor", "description": "count trees", "prompt": "Count the medlars"}),
		fake.Say("There are no medlars."),
		fake.Say("Planted a quince."),
		edit("four", "no"), fake.Say("Felled them all."))
	id := w.Run("run", "Plant a tree", "-a", "Code", "--json").Answer().SessionID
	w.Run("run", "Use the chainsaw", "-a", "Code", "-s", id).OK()
	w.Run("sessions", "rollback", id, "1").OK()
	harness.Equal(t, "rolled back", w.Read("orchard.txt"), "four quinces\n")

	model.Then(fake.Call("bash", fake.Args{"command": "git commit -q --allow-empty -m Harvest"}),
		fake.Say(strings.Repeat("The damsons are in. ", 200)), fake.Say("Summary: the harvest is committed."))
	editor := w.ACP(nil)
	editor.Permit("allow_project")
	id = editor.NewSession()
	editor.Prompt(id, "Commit the harvest")
	editor.Prompt(id, "/compact")
	editor.Quit().OK()
}

func serve(w *harness.World, script ...fake.Step) *fake.Server {
	model := w.Serve(script...)
	w.Setenv("MODEL_URL", model.URL)
	w.Setenv("MODEL_KEY", "test-key")
	return model
}

// save copies a home, less its caches, its locks and the WAL's index, which hold nothing lasting.
func save(t *testing.T, home, fixture string) {
	checkout, err := filepath.Abs("../..")
	harness.Must(t, err)
	harness.Must(t, fs.WalkDir(os.DirFS(home), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == "cache" || name == "locks" {
			return fs.SkipDir
		}
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "lock") || strings.HasSuffix(name, "-shm") {
			return err
		}
		content, err := os.ReadFile(filepath.Join(home, name))
		harness.Must(t, err)
		if bytes.Contains(content, []byte(checkout+string(filepath.Separator))) {
			t.Errorf("%s holds the path of the checkout", name)
		}
		path := filepath.Join(fixture, name)
		harness.Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		return os.WriteFile(path, content, 0o644)
	}))
}
