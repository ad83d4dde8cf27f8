//go:build interop && unix

package interop

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// underWine is a world whose icode is the Windows build. Wine shows the whole disk as Z:.
func underWine(t *testing.T) *harness.World {
	t.Helper()
	binary := os.Getenv("ICODE_WINDOWS_BINARY")
	if binary == "" {
		t.Skip(".ci/wine runs this test")
	}
	w := harness.New(t)
	w.Binary = w.Write(filepath.Join(w.Home, "icode"), "#!/bin/sh\nexec wine \"$ICODE_WINDOWS_BINARY\" \"$@\"\n")
	harness.Must(t, os.Chmod(w.Binary, 0o755))
	for _, name := range []string{"ICODE_WINDOWS_BINARY", "WINEPREFIX", "WINEDEBUG"} {
		w.Setenv(name, os.Getenv(name))
	}
	w.Setenv("CHRYS_HOME", onDriveZ(w.Config))
	return w
}

func onDriveZ(path string) string { return "Z:" + strings.ReplaceAll(path, "/", `\`) }

// exchange is a call, and a part of the result that it must get.
type exchange struct {
	call fake.Step
	want string
}

// play runs one turn of calls, and returns its session.
func play(t *testing.T, w *harness.World, settings string, exchanges []exchange, flags ...string) string {
	t.Helper()
	var script []fake.Step
	for _, e := range exchanges {
		script = append(script, e.call)
	}
	model := w.Model(fake.Chat, append(script, fake.Say("Done."))...)
	w.WriteConfig("settings.yaml", w.Read(filepath.Join(w.Config, "settings.yaml"))+settings)
	run := w.Run(append([]string{"run", "Go", "-a", "Code", "--json"}, flags...)...).OK()
	results := model.Requests()[len(script)].Texts(fake.Tool)
	harness.Equal(t, "results", len(results), len(exchanges))
	for i, result := range results {
		if !strings.Contains(result, exchanges[i].want) {
			t.Errorf("call %d: want %q in %q", i+1, exchanges[i].want, result)
		}
	}
	_, after, _ := strings.Cut(run.Stdout, `"session_id":`)
	return strings.Split(after, `"`)[1]
}

func inCmd(command string) fake.Step { return fake.Call("cmd", fake.Args{"command": command}) }

func readFile(path string) fake.Step { return fake.Call("read_file", fake.Args{"path": path}) }

func writeFile(path string) fake.Step {
	return fake.Call("write_file", fake.Args{"path": path, "content": "new"})
}

func TestTheMainJobAndItsRollbackUnderWine(t *testing.T) {
	w := underWine(t)
	w.Write("src/a.go", "one\r\n")
	w.Write("old.txt", "kept")
	w.Write("Button.tsx", "work")

	session := play(t, w, "", []exchange{
		{readFile(`src\a.go`), "one"},
		{fake.Call("edit_file", fake.Args{"path": "src/a.go", "old_string": "one", "new_string": "two"}), "Edited"},
		{inCmd(`type src\a.go`), "two"},
		{writeFile("My Dir/新.md"), "Created"},
		{fake.Call("grep", fake.Args{"pattern": "two"}), "src/a.go"},
		{inCmd("echo héllo 新"), "héllo 新"},
		{inCmd("del old.txt & exit /b 3"), "[exit_code: 3]"},
		{inCmd("ren Button.tsx t & ren t button.tsx"), "[exit_code: 0]"},
		{fake.Call("cmd", fake.Args{"command": "for /l %i in (1,0,2) do @rem", "timeout": 1}), "timed out"},
	})
	harness.Equal(t, "the edited file", w.Read("src/a.go"), "two\r\n")

	w.Run("sessions", "rollback", session, "1").OK()
	harness.Equal(t, "the files", w.Read("src/a.go")+w.Read("old.txt")+w.Read("Button.tsx"), "one\r\nkeptwork")
	harness.Equal(t, "new files", w.Exists("My Dir/新.md") || w.Exists("button.tsx"), false)
	w.Run("sessions", "delete", session).OK()
}

func TestEverySpellingMeansTheSameUnderWine(t *testing.T) {
	w := underWine(t)
	w.Write("src/a.go", "source")
	w.Write("migrations/1.sql", "")
	w.Write("npm.cmd", "@echo published\r\n")
	secret := w.Write(filepath.Join(w.Home, "private", "plan.txt"), "plan")
	w.WriteConfig("hooks/hooks.yaml", `hooks:
  - id: keep
    event: before_tool_call
    match: {args: {path: {regex: '^migrations/'}}}
    execution: {mode: blocking}
    run: {type: shell, shell: 'echo geschützt& exit /b 1'}
`)
	settings := "approval:\n  deny_commands: [npm publish]\n  deny_paths: ['/z" + filepath.Dir(secret) + "']\n"
	glob := func(pattern string) fake.Step { return fake.Call("glob", fake.Args{"pattern": pattern}) }

	play(t, w, settings, []exchange{
		{readFile("/z" + w.Path("src/a.go")), "source"},
		{readFile(onDriveZ(w.Path("src/a.go"))[2:]), "source"},
		{writeFile("/z" + w.Path("made.txt")), "Created"},
		{glob(`src\*.go`), "a.go"},
		{glob(`SRC/*.GO`), "a.go"},
		{glob(onDriveZ(w.Dir) + `\src\*.go`), "a.go"},
		{glob("/z" + w.Dir + "/src/*.go"), "a.go"},
		{readFile(`\\?\` + strings.ToUpper(onDriveZ(secret))), "denies"},
		{inCmd("type " + onDriveZ(secret)[2:]), "denies"},
		{inCmd("NPM.cmd publish"), "denies"},
		{writeFile(`migrations\2.sql`), "geschützt"},
		{writeFile(`MIGRATIONS.\2.sql`), "geschützt"},
		{writeFile("/z" + w.Path("migrations/2.sql")), "geschützt"},
	})
	harness.Equal(t, "the file named as Git Bash does", w.Read("made.txt"), "new")
}

func TestADetachedHookGetsItsArgumentsUnderWine(t *testing.T) {
	w := underWine(t)
	w.Write("note.cmd", "@echo %1>said.tmp\r\n@ren said.tmp said.txt\r\n")
	w.WriteConfig("hooks/hooks.yaml", `hooks:
  - id: note
    event: after_tool_call
    execution: {mode: fire_and_forget, detach: true}
    run: {type: command, argv: ['.\note', 'a=1&b=2']}
`)

	play(t, w, "", []exchange{{writeFile("made.txt"), "Created"}})

	harness.Eventually(t, "the hook's file", func() bool { return w.Exists("said.txt") })
	harness.Contains(t, w.Read("said.txt"), `"a=1&b=2"`)
}

func TestPlanModeReadsWithCmdUnderWine(t *testing.T) {
	w := underWine(t)
	w.Write("note.txt", "lemons")
	play(t, w, "", []exchange{
		{inCmd("dir /b"), "note.txt"},
		{inCmd("type note.txt"), "lemons"},
		{inCmd("del note.txt"), "plan mode allows only reading"},
	}, "--approval", "plan")
}

func TestMemoryAndAPersonaReachTheModelUnderWine(t *testing.T) {
	w := underWine(t)
	model := w.Model(fake.Chat, fake.Say("Done."))
	w.Run("memory", "add", "Indent with tabs.", "--pin").OK()
	w.Run("personas", "add", "scribe", "You keep notes short.").OK()

	w.Run("run", "Go", "--persona", "scribe").OK()

	harness.Contains(t, string(model.Requests()[0].Body), "Indent with tabs.", "You keep notes short.")
}
