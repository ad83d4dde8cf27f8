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

func usersFiles() []string {
	return []string{"node_modules/lib/i.js", "dist/notes.txt", "dist/reports/q1.txt", "target/a", "src/__pycache__/a"}
}

// withBuildFolders is a repository with a person's work in folders that snapshots leave out.
func withBuildFolders(t *testing.T) *harness.World {
	w := harness.New(t)
	w.Git("init", "-q")
	w.Write(".gitignore", "dist\ntarget\n")
	for _, name := range usersFiles() {
		earlier := time.Now().Add(-time.Hour)
		harness.Must(t, os.Chtimes(w.Write(name, "mine\n"), earlier, earlier))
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

func TestARollbackTakesBackWhatCommandsNameInABuildFolder(t *testing.T) {
	for commands, want := range map[string]string{
		"sed -i.bak s/mine/new/ node_modules/lib/i.js":      "restored node_modules/lib/i.js",
		"cd node_modules/lib && echo new > i.js":            "restored node_modules/lib/i.js",
		"bash -c 'rm dist/*.txt'":                           "restored dist/notes.txt",
		"mv dist/notes.txt dist/old.txt":                    "restored dist/notes.txt, removed dist/old.txt",
		"mv dist/notes.txt src/notes.txt":                   "restored dist/notes.txt, removed src/notes.txt",
		"cp .gitignore ./src/../target/a\necho > target/a":  "restored target/a",
		"echo x > dist/tmp\nrm dist/tmp":                    "",
		"mkdir .venv; echo x > .venv/t\nrm -r .venv/t":      "",
		"mkdir -p dist/a/b; touch dist/a/b/c\nrm -r dist/a": "",
		"mkdir .venv; echo x > .venv/t; git add -f .venv":   "removed .venv/t",
	} {
		t.Run(commands, func(t *testing.T) {
			w := withBuildFolders(t)
			var script []fake.Step
			for command := range strings.Lines(commands) {
				script = append(script, afterATick(t, w, command))
			}
			w.Model(fake.Chat, append(script, fake.Say("Done."))...)

			var report ports.RollbackReport
			w.Run("sessions", "rollback", e2e.StoreSession(w, "Change it"), "1", "--json").OK().Decode(&report)

			var outcomes []string
			for _, file := range report.Files {
				outcomes = append(outcomes, string(file.Outcome)+" "+file.Name)
				harness.Equal(t, "inferred", file.Inferred, true)
				harness.Equal(t, file.Name+" exists", w.Exists(file.Name), file.Outcome == ports.FileRestored)
			}
			harness.Equal(t, "files", strings.Join(outcomes, ", "), want)
			for _, name := range usersFiles() {
				harness.Equal(t, name, w.Read(name), "mine\n")
			}
		})
	}
}

func TestARollbackNamesWhatItCannotRestoreInABuildFolder(t *testing.T) {
	const stay = "other changes in them stay: "
	for _, c := range []struct {
		command, want string
		status        int
	}{
		{"rm -r dist/reports", "it is not restored: dist/reports\n", 1},
		{"rm -r dist/reports; mkdir dist/reports", "it is not restored: dist/reports\n", 1},
		{"rm -r target; mkdir target", "it is not restored: target\n", 1},
		{"rm dist/big", "left      dist/big: ", 1},
		{"sh clean.sh", stay + "dist, node_modules\n", 0},
		{"mkdir .venv; echo new > src/__pycache__/a", stay + ".venv\n", 0},
		{"touch new.txt", "", 0},
	} {
		t.Run(c.command, func(t *testing.T) {
			w := withBuildFolders(t)
			w.Write("clean.sh", "rm dist/reports/*; echo new > node_modules/lib/i.js\n")
			harness.Must(t, os.Truncate(w.Write("dist/big", ""), 51<<20))
			w.Model(fake.Chat, afterATick(t, w, c.command), fake.Say("Done."))

			output := w.Run("sessions", "rollback", e2e.StoreSession(w, "Clean up"), "1").Exits(c.status).Stdout

			harness.Contains(t, output, c.want)
			harness.Equal(t, "names folders", strings.Contains(output, stay), c.want != "")
		})
	}
}
