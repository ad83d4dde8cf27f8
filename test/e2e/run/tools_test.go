//go:build unix

package run

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestEditsChangeOnlyWhatWasAsked(t *testing.T) {
	w := harness.New(t)
	files := []struct{ name, before, old, replacement, after string }{
		{"windows.txt", "\uFEFFa\r\nb\r\nc\n", "a\nb", "a\nx\nb", "\uFEFFa\r\nx\r\nb\r\nc\n"},
		{"latin1.txt", "caf\xe9\nold\n", "old", "new", "caf\xe9\nnew\n"},
		{"tabs.go", "{\n\tif a {\n\t\tb()\n\t}\n}\n", "    if a {\n        b()", "    if a {\n        c()", "{\n\tif a {\n\t\tc()\n\t}\n}\n"},
		{"link.sh", "echo old\n", "old", "new", "echo new\n"},
	}
	harness.Must(t, os.Chmod(w.Write("script.sh", ""), 0o755))
	harness.Must(t, os.Symlink("script.sh", w.Path("link.sh")))
	model := w.Model(fake.Chat)
	for _, file := range files {
		w.Write(file.name, file.before)
		model.Then(e2e.ReadFile(file.name), e2e.EditFile(file.name, file.old, file.replacement))
	}
	model.Then(fake.Say("Done."))

	w.Run(e2e.Task("Go")...).OK()

	for _, file := range files {
		harness.Equal(t, file.name, w.Read(file.name), file.after)
	}
	harness.Equal(t, "the link's target", w.Read("script.sh"), "echo new\n")
	script, err := os.Stat(w.Path("script.sh"))
	harness.Must(t, err)
	harness.Equal(t, "mode", script.Mode(), fs.FileMode(0o755))
}

func TestSixEditsInOneReplyLandInOrder(t *testing.T) {
	w := harness.New(t)
	w.Write("count.txt", "0")
	var edits []fake.Step
	for i := range 6 {
		edits = append(edits, e2e.EditFile("count.txt", fmt.Sprint(i), fmt.Sprint(i, i+1)))
	}
	w.Model(fake.Messages, e2e.ReadFile("count.txt"), fake.Reply(edits...), fake.Say("Done."))

	w.Run(e2e.Task("Go")...).OK()

	harness.Equal(t, "file", w.Read("count.txt"), "0 1 2 3 4 5 6")
}

func TestOverwriteIsRefusedOnlyWhenTheUserChangedTheContent(t *testing.T) {
	w := harness.New(t)
	w.Write("changed.txt", "old\n")
	w.Write("touched.txt", "old\n")
	overwrite := func(path string) fake.Step {
		return fake.Call("write_file", fake.Args{"path": path, "content": "agent\n", "overwrite": true})
	}
	model := w.Model(fake.Chat,
		fake.Reply(e2e.ReadFile("changed.txt"), e2e.ReadFile("touched.txt")), fake.Say("Read."),
		fake.Reply(overwrite("changed.txt"), overwrite("touched.txt")), fake.Say("Written."))
	id := w.Run(e2e.Task("Read", "--json")...).Answer().SessionID
	w.Write("changed.txt", "user\n")
	harness.Must(t, os.Chtimes(w.Path("touched.txt"), time.Time{}, time.Now().Add(time.Hour)))

	w.Run(e2e.Task("Write", "-s", id)...).OK()

	harness.Equal(t, "changed file", w.Read("changed.txt"), "user\n")
	harness.Equal(t, "touched file", w.Read("touched.txt"), "agent\n")
	harness.Contains(t, strings.ToLower(e2e.ToolResults(t, model, 4)[2]), "read")
}

func TestBadCallsGoBackToTheModelAsErrors(t *testing.T) {
	e2e.EachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
		harness.Must(t, syscall.Mkfifo(w.Path("fifo"), 0o600))
		w.Write("folder/program", "\x7fELF\x00\x00\x01")
		harness.Must(t, os.Truncate(w.Write("huge", ""), 1<<30))
		calls := []fake.Step{
			fake.Call("no such.tool", nil),
			fake.Call("read_file", fake.Args{"path": []int{1}}),
			fake.CallText("bash", "[1]"),
			e2e.EditFile("folder", "a", "b"),
		}
		for _, path := range []string{"fifo", os.DevNull, "folder/program", "huge", "missing"} {
			calls = append(calls, e2e.ReadFile(path), e2e.EditFile(path, "a", "b"))
		}
		model := w.Model(format, fake.Reply(calls...), fake.Say("Sorry."))

		run := w.Run(e2e.Task("Go", "--events")...).OK()

		harness.Contains(t, e2e.ToolResults(t, model, len(calls))[0], "unknown tool", "read_file")
		for _, event := range harness.EventsOf[ports.ItemStored](run) {
			if result := event.Item.Result; result != nil && result.Status != ports.CallFailed {
				t.Errorf("want a failure: %+v", result)
			}
		}
	})
}

func TestCommandsThatWaitForAPersonDoNotHang(t *testing.T) {
	w := harness.New(t)
	w.Setenv("EDITOR", "sleep 600 #")
	w.Setenv("PAGER", "sleep 600 #")
	model := w.Model(fake.Chat,
		e2e.Bash(`cat; read -r key </dev/tty; git commit --allow-empty; git commit -q --allow-empty -m first; git --paginate log; echo "went on"`),
		fake.Say("Done."))

	w.Run(e2e.Task("Go")...).OK()

	harness.Contains(t, e2e.ToolResults(t, model, 1)[0], "first", "went on")
}

func TestFloodsOfOutputAreClippedAndSpilled(t *testing.T) {
	w := harness.New(t)
	w.Write("minified.js", "needle"+strings.Repeat("x", 2<<20))
	model := w.Model(fake.Chat,
		fake.Reply(e2e.Bash("echo HEAD; yes 'a line of some length, again and again' | head -c 40000000; echo TAIL"), fake.Call("grep", fake.Args{"pattern": "needle"})),
		fake.Say("Done."))

	w.Run(e2e.Task("Go")...).OK()

	results := e2e.ToolResults(t, model, 2)
	harness.Contains(t, results[0], "HEAD", "TAIL")
	harness.Contains(t, results[1], "minified.js", "needle")
	if size := len(e2e.LastRequest(model).Body); size > 100_000 {
		t.Errorf("the request has %d bytes", size)
	}
	spill, err := os.Stat(regexp.MustCompile(regexp.QuoteMeta(w.Config) + `\S*\w`).FindString(results[0]))
	harness.Must(t, err)
	if spill.Size() > 33<<20 {
		t.Errorf("the spill file has %d bytes", spill.Size())
	}
}

func TestOnlyTheCodeAgentCanWriteAndNeitherCanAsk(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("Hello."), fake.Call("write_file", fake.Args{"path": "new.txt", "content": "x"}), fake.Say("I cannot."))

	w.Run(e2e.Task("Hi")...).OK()
	w.Run("run", "Write", "-a", "QA").OK()

	code, qa := strings.Join(model.Requests()[0].Tools, " "), strings.Join(e2e.LastRequest(model).Tools, " ")
	harness.Contains(t, code, "read_file", "write_file", "edit_file", "grep", "glob", "bash", "todo_write")
	harness.Contains(t, qa, "read_file", "grep", "bash")
	harness.Lacks(t, qa, "write_file", "edit_file")
	harness.Lacks(t, code+qa, "ask_user", "view_image")
	harness.Equal(t, "file written", w.Exists("new.txt"), false)
}

func TestTwoProcessesEditingOneFileLoseNothing(t *testing.T) {
	const each = 25
	w := harness.New(t)
	var before, want strings.Builder
	var runs []*harness.Process
	for _, name := range []string{"a", "b"} {
		var script []fake.Step
		for i := range each {
			old, edited := fmt.Sprintf("old %s%d;\n", name, i), fmt.Sprintf("new %s%d;\n", name, i)
			before.WriteString(old)
			want.WriteString(edited)
			script = append(script, e2e.EditFile("f", old, edited))
		}
		w.Profile(name, w.Serve(append(script, fake.Say("Done."))...).URL, fake.Chat)
	}
	w.Write("f", before.String())

	for _, name := range []string{"a", "b"} {
		runs = append(runs, w.Start("run", "Edit", "-a", "Code", "-m", name))
	}
	for _, run := range runs {
		run.Wait().OK()
	}

	harness.Equal(t, "file", w.Read("f"), want.String())
}
