//go:build unix

package run

import (
	"os"
	"strings"
	"testing"
	"time"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// withOutputs is a repository with a person's work in folders that snapshots leave out.
func withOutputs(t *testing.T) *harness.World {
	w := harness.New(t)
	w.Git("init", "-q")
	w.Write(".gitignore", "dist\ntarget\n")
	for _, name := range []string{"node_modules/lib/i.js", "dist/notes.txt", "dist/reports/q1.txt", "target/a", "src/__pycache__/a"} {
		w.Write(name, "mine\n")
	}
	return w
}

// afterATick lets the disk's clock, which is coarse, pass the time of the prompt.
func afterATick(t *testing.T, w *harness.World, command string) fake.Step {
	return fake.From(func(fake.Request) fake.Step {
		asked := time.Now()
		harness.Eventually(t, "a later time on the disk", func() bool {
			info, err := os.Stat(w.WriteConfig("tick", "x"))
			return err == nil && info.ModTime().After(asked)
		})
		return fake.Call("bash", fake.Args{"command": command})
	})
}

func TestARollbackRestoresWhatACommandNamesInALeftOutFolder(t *testing.T) {
	for command, name := range map[string]string{
		"sed -i.bak s/mine/new/ node_modules/lib/i.js":  "node_modules/lib/i.js",
		"cd node_modules/lib && echo new > i.js":        "node_modules/lib/i.js",
		"bash -c 'rm dist/*.txt'":                       "dist/notes.txt",
		"mv dist/notes.txt dist/old.txt":                "dist/notes.txt",
		"cp .gitignore ./src/../target/a":               "target/a",
		"rm target/a; mkdir -p dist/x; echo > target/a": "target/a",
	} {
		t.Run(command, func(t *testing.T) {
			w := withOutputs(t)
			w.Model(fake.Chat, fake.Call("bash", fake.Args{"command": command}), fake.Say("Done."))
			id := e2e.StoreSession(w, "Change it")
			changed := !w.Exists(name) || w.Read(name) != "mine\n"

			var report ports.RollbackReport
			w.Run("sessions", "rollback", id, "1", "--json").OK().Decode(&report)

			harness.Equal(t, "changed by the command", changed, true)
			harness.List(t, "files", report.Files,
				ports.RestoredFile{Path: report.Files[0].Path, Name: name, Outcome: ports.FileRestored, Inferred: true})
			harness.Equal(t, "content", w.Read(name), "mine\n")
		})
	}
}

func TestARollbackNamesWhatItCannotRestoreInALeftOutFolder(t *testing.T) {
	const stay = "other changes in them stay: "
	for _, c := range []struct {
		command, want string
		status        int
	}{
		{"rm -r dist/reports", "it is not restored: dist/reports\n", 1},
		{"rm dist/big", "left      dist/big: ", 1},
		{"sh clean.sh", stay + "dist, node_modules\n", 0},
		{"mkdir .venv; echo new > src/__pycache__/a", stay + ".venv\n", 0},
		{"touch new.txt", "", 0},
	} {
		t.Run(c.command, func(t *testing.T) {
			w := withOutputs(t)
			w.Write("clean.sh", "rm dist/reports/*; echo new > node_modules/lib/i.js\n")
			harness.Must(t, os.Truncate(w.Write("dist/big", ""), 51<<20))
			w.Model(fake.Chat, afterATick(t, w, c.command), fake.Say("Done."))

			output := w.Run("sessions", "rollback", e2e.StoreSession(w, "Clean up"), "1").Exits(c.status).Stdout

			harness.Contains(t, output, c.want)
			harness.Equal(t, "names folders", strings.Contains(output, stay), c.want != "")
		})
	}
}
