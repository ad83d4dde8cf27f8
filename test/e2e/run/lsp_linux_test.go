package run

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func toyProject(w *harness.World) {
	w.Write("cart.toy", "def total = 1\nuse old_mistake\n")
	w.Write("my shop/till.toy", "import cart\nuse total\n")
	w.Run("trust").OK()
}

// warm has the server started, so that no edit has to wait for that.
func warm() fake.Step { return e2e.CodeIntel("definition", "total") }

func awaitServersDeath(t *testing.T, w *harness.World) {
	for _, id := range e2e.ToyStarts(w) {
		pid, err := strconv.Atoi(id)
		harness.Must(t, err)
		e2e.AwaitDeath(t, pid)
	}
}

func TestAnEditListsOnlyTheErrorsThatItIntroduced(t *testing.T) {
	t.Parallel()
	for _, habit := range []string{"push", "pull"} {
		t.Run(habit, func(t *testing.T) {
			w := harness.New(t)
			toyProject(w)
			w.Setenv("OPENAI_API_KEY", "sk-not-for-servers")
			model := w.Model(fake.Chat, warm(),
				e2e.EditFile("cart.toy", "def total", "\n\ndef sum"),
				e2e.Bash("echo 'def extra = 2' > extra.toy"),
				fake.Call("write_file",
					fake.Args{"path": "new.toy", "content": "import extra\nuse extra\nuse nothing\n"}),
				e2e.ApplyPatch("*** Delete File: extra.toy\n"+
					"*** Update File: cart.toy\n*** Move to: bag.toy\n@@\n-def sum = 1\n+def sum = 2"),
				fake.Say("Done."))
			e2e.ToyServer(w, habit)

			w.Run(e2e.Task("Edit")...).OK()

			results := e2e.ToolResults(t, model, 5)
			harness.Contains(t, results[1],
				"This edit introduced 1 error (", "):\nmy shop/till.toy:2: undefined: total")
			harness.Contains(t, results[3], "introduced 1 error (", "new.toy:3: undefined: nothing")
			harness.Contains(t, results[4], "introduced 1 error (", "new.toy:2: undefined: extra")
			harness.Lacks(t, results[1]+results[3]+results[4], "undefined: old_mistake", "only a warning")
			harness.Equal(t, "starts", len(e2e.ToyStarts(w)), 1)
			harness.Contains(t, w.Read("../env"), "HOME=")
			harness.Lacks(t, w.Read("../env"), "sk-not-for-servers")
			awaitServersDeath(t, w)
		})
	}
}

func TestLateErrorsComeAsANoticeUnlessTheyWereMended(t *testing.T) {
	w := harness.New(t)
	toyProject(w)
	model := w.Model(fake.Chat, e2e.EditFile("cart.toy", "def total = 1", "def sum = 1\nuse typo"),
		e2e.EditFile("cart.toy", "use typo", ""), e2e.Bash("touch ../go"))
	model.Otherwise(fake.From(func(r fake.Request) fake.Step {
		if strings.Contains(string(r.Body), "Your earlier edit") {
			return fake.Say("Done.")
		}
		return e2e.PassTime(r)
	}))
	e2e.ToyServer(w, "slow")

	w.Run(e2e.Task("Edit")...).OK()

	last := e2e.LastRequest(model)
	harness.Contains(t, last.Texts(fake.Tool)[0], "is still checking this edit")
	harness.Contains(t, string(last.Body),
		"Your earlier edit of cart.toy introduced 1 error", "till.toy:2: undefined: total")
	harness.Lacks(t, string(last.Body), "undefined: typo", "undefined: old_mistake")
}

func TestAnAnswerWaitsForTheCheckOfAnEdit(t *testing.T) {
	t.Parallel()
	for edited, want := range map[string]string{"def sum = 1": "Mended.\n", "def total = 2": "Done.\n"} {
		t.Run(edited, func(t *testing.T) {
			w := harness.New(t)
			toyProject(w)
			answer := fake.From(func(fake.Request) fake.Step {
				w.Write("../go", "")
				return fake.Say("Done.")
			})
			model := w.Model(fake.Chat, e2e.EditFile("cart.toy", "def total = 1", edited), answer)
			model.Otherwise(fake.Say("Mended."))
			e2e.ToyServer(w, "slow")

			harness.Equal(t, "answer", w.Run(e2e.Task("Edit")...).OK().Stdout, want)

			told := strings.Contains(string(e2e.LastRequest(model).Body), "till.toy:2: undefined: total")
			harness.Equal(t, "told of the error", told, want == "Mended.\n")
		})
	}
}

func TestAPatchOrARenameBringsTheFoldersInstructions(t *testing.T) {
	t.Parallel()
	for name, edit := range map[string]fake.Step{
		"patch":  e2e.ApplyPatch("*** Update File: cart.toy\n*** Move to: my shop/cart.toy"),
		"rename": e2e.CodeIntel("rename", "total", "new_name", "sum"),
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			w.Write("my shop/AGENTS.md", "Prices are in cents.\n")
			toyProject(w)
			model := w.Model(fake.Chat, edit)
			model.Otherwise(fake.Say("Done."))
			e2e.ToyServer(w, "pull")

			w.Run(e2e.Task("Edit")...).OK()

			harness.Lacks(t, string(model.Requests()[0].Body), "Prices are in cents.")
			harness.Contains(t, string(model.Requests()[1].Body), "Prices are in cents.")
		})
	}
}

func TestAServerThatMisbehavesCostsOnlyItself(t *testing.T) {
	t.Parallel()
	for habit, cause := range map[string]string{
		"crash": "exited with status 2", "flood": "flooded", "huge": "over 32 MiB", "garbage": "not JSON-RPC",
	} {
		t.Run(habit, func(t *testing.T) {
			w := harness.New(t)
			toyProject(w)
			model := w.Model(fake.Chat, warm(), warm(), warm(), warm(),
				e2e.EditFile("cart.toy", "1", "2"), fake.Say("Done."))
			e2e.ToyServer(w, habit)

			w.Run(e2e.Task("Edit")...).OK()

			results := e2e.ToolResults(t, model, 5)
			harness.Contains(t, results[0], "failed: ", cause)
			harness.Contains(t, results[3], "failed 3 times, and stays off")
			harness.Contains(t, w.Read("cart.toy"), "total = 2")
			harness.Equal(t, "starts", len(e2e.ToyStarts(w)), 3)
			awaitServersDeath(t, w)
		})
	}
}

func TestAHungServerHoldsUpNoEditAndDiesWithAKilledRun(t *testing.T) {
	w := harness.New(t)
	toyProject(w)
	model := w.Model(fake.Chat, e2e.EditFile("cart.toy", "1", "2"), e2e.EditFile("cart.toy", "2", "3"), fake.Stall(nil))
	e2e.ToyServer(w, "hang")

	run := w.Start(e2e.Task("Edit")...)
	run.Await("both edits", func() bool { return len(model.Requests()) == 3 && len(e2e.ToyStarts(w)) == 1 })
	run.Signal(os.Kill)

	harness.Contains(t, e2e.ToolResults(t, model, 2)[1], "Edited cart.toy", "is still checking")
	awaitServersDeath(t, w)
}

func TestServersWaitForTrustAndForANeed(t *testing.T) {
	w := harness.New(t)
	w.Write("cart.toy", "def total = 1\n")
	model := w.Model(fake.Chat,
		e2e.EditFile("cart.toy", "1", "2"), e2e.EditFile("cart.toy", "2", "3"), fake.Say("Done."),
		e2e.ReadFile("cart.toy"), fake.Say("Read."), fake.Say("Nothing here."))
	e2e.ToyServer(w, "pull")
	offered := func() bool { return strings.Contains(string(e2e.LastRequest(model).Body), "code_intel") }

	harness.Equal(t, "notices", strings.Count(w.Run(e2e.Task("Edit")...).OK().Stderr, "Run `icode trust`"), 1)
	harness.Equal(t, "offered without trust", offered(), false)
	harness.Contains(t, w.Run(e2e.Task("/runtime")...).OK().Stdout, "Language servers: ", "(untrusted)")
	harness.Contains(t, w.Run("doctor", "--offline").Stdout, "off until you run `icode trust`")

	w.Run("trust").OK()
	w.Run(e2e.Task("Read")...).OK()
	harness.Equal(t, "offered with trust", offered(), true)
	harness.Contains(t, w.Run(e2e.Task("/runtime")...).OK().Stdout, "(idle)")
	harness.Equal(t, "starts", len(e2e.ToyStarts(w)), 0)
	harness.Contains(t, w.Run("doctor").Stdout, "works, for .toy.")

	harness.Must(t, os.Remove(w.Path("cart.toy")))
	w.Run(e2e.Task("Look")...).OK()
	harness.Equal(t, "offered without a file to serve", offered(), false)
}

func TestAnUntrustedProjectCannotNameAServer(t *testing.T) {
	w := harness.New(t)
	w.Write("cart.toy", "def total = 1\n")
	w.Write(".chrys/settings.yaml", "project: {lsp_enabled: true}\nlsp: {servers: ['.toy = touch ran']}\n")
	w.Model(fake.Chat, e2e.EditFile("cart.toy", "1", "2"), fake.Say("Done."))
	w.Run("config", "set", "project.config_enabled", "true").OK()

	harness.Contains(t, w.Run(e2e.Task("Edit")...).OK().Stderr, "not checked by your language servers")

	harness.Equal(t, "it ran", w.Exists("ran"), false)
}

func TestAServerRunsInTheSandbox(t *testing.T) {
	w := e2e.SandboxWorld(t)
	toyProject(w)
	model := w.Model(fake.Chat, warm(), fake.Say("Done."))
	e2e.ToyServer(w, "pull")

	w.Run(e2e.Task("Look", "--sandbox", "read-only")...).OK()

	harness.Contains(t, e2e.ToolResults(t, model, 1)[0], "cart.toy:1: def total = 1")
	harness.Equal(t, "starts that it could write down", len(e2e.ToyStarts(w)), 0)
}

func TestCodeIntelAnswersByName(t *testing.T) {
	w := harness.New(t)
	toyProject(w)
	w.Write("twins.toy", "def twin = 1\ndef twin = 2\n")
	model := w.Model(fake.Chat, warm(), e2e.CodeIntel("references", "cart.total"), e2e.CodeIntel("symbols", "tot"),
		e2e.CodeIntel("symbols", "", "path", "twins.toy"), e2e.CodeIntel("hover", "twin"),
		e2e.CodeIntel("hover", "twin", "path", "twins.toy", "line", 2), e2e.CodeIntel("hover", "absent"),
		e2e.CodeIntel("rename", "total", "new_name", "sum"), fake.Say("Done."))
	e2e.ToyServer(w, "pull")

	w.Run("run", "Look", "-a", "QA").OK()

	results := e2e.ToolResults(t, model, 8)
	harness.List(t, "answers", results[:4],
		"1 definition\ncart.toy:1: def total = 1",
		"2 references\ncart.toy:1: def total = 1\nmy shop/till.toy:2: use total",
		"1 symbol\ncart.toy:1: constant total",
		"2 symbols\ntwins.toy:1: constant twin\ntwins.toy:2: constant twin")
	harness.Contains(t, results[4], "more than one symbol", "twins.toy:1", "twins.toy:2")
	harness.Equal(t, "hover", results[5], "twin = 2")
	harness.Contains(t, results[6], "no symbol named absent")
	harness.Contains(t, results[7], "may not edit files")
}

func TestARenameKeepsEachFilesFormAndRollsBack(t *testing.T) {
	e2e.EachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
		toyProject(w)
		const windows, latin = "\uFEFF😀é use total use total\r\n# the total\r\nuse total", "caf\xe9\nuse total\n"
		w.Write("windows.toy", windows)
		w.Write("latin.toy", latin)
		model := w.Model(format, e2e.CodeIntel("rename", "total", "new_name", "sum"), fake.Say("Done."))
		e2e.ToyServer(w, "pull")

		id := w.Run(e2e.Task("Rename", "--json")...).OK().Answer().SessionID

		result := e2e.ToolResults(t, model, 1)[0]
		harness.Contains(t, result,
			"Renamed total to sum.", "Updated my shop/till.toy", "may be partial", "windows.toy:2")
		harness.Lacks(t, result, "introduced")
		harness.Equal(t, "CRLF", w.Read("windows.toy"), "\uFEFF😀é use sum use sum\r\n# the total\r\nuse sum")
		harness.Equal(t, "Latin-1", w.Read("latin.toy"), "caf\xe9\nuse sum\n")
		w.Run("sessions", "rollback", id, "1").OK()
		harness.Equal(t, "rolled back", w.Read("windows.toy")+w.Read("latin.toy"), windows+latin)
	})
}

func TestAHookOnEditsHoldsForARename(t *testing.T) {
	w := harness.New(t)
	toyProject(w)
	e2e.UserHooks(w, e2e.ShellHook("no-edits", "before_tool_call", "exit 1",
		"execution: {mode: blocking, on_error: block}", "match: {tool_name: edit_file}"))
	model := w.Model(fake.Chat, e2e.CodeIntel("rename", "total", "new_name", "sum"), fake.Say("Done."))
	e2e.ToyServer(w, "pull")

	w.Run(e2e.Task("Rename")...)

	harness.Contains(t, e2e.ToolResults(t, model, 1)[0], "no-edits")
	harness.Contains(t, w.Read("cart.toy"), "def total")
}

func TestWithheldFilesDoNotReachTheModelThroughAServer(t *testing.T) {
	w := harness.New(t)
	toyProject(w)
	const vault = "def key = \"hunter2-hunter2\"\nuse total\n"
	w.Write("private/vault.toy", vault)
	w.Write(".gitignore", "private\n")
	w.Write("app.toy", "use key\n")
	harness.Must(t, os.Symlink(filepath.Join("private", "vault.toy"), w.Path("link.toy")))
	model := w.Model(fake.Chat,
		e2e.CodeIntel("hover", "key"), e2e.CodeIntel("definition", "key"), e2e.CodeIntel("references", "total"),
		e2e.CodeIntel("symbols", "", "path", "link.toy"), e2e.CodeIntel("symbols", "ke"),
		e2e.EditFile("app.toy", "use", "bad"), e2e.CodeIntel("rename", "total", "new_name", "sum"), fake.Say("Done."))
	e2e.ToyServer(w, "push", "approval: {deny_paths: [private]}")

	w.Run(e2e.Task("Look")...)

	results := e2e.ToolResults(t, model, 7)
	harness.Lacks(t, strings.Join(results, "\n"), "hunter2", "vault")
	harness.Contains(t, results[0], "withheld")
	harness.Contains(t, results[2], "2 references", "in files that you may not read")
	harness.Contains(t, results[5], `cannot use key = "[withheld]"`)
	harness.Contains(t, results[6], "The rename is partial", "in files that you may not read")
	harness.Equal(t, "the withheld file", w.Read("private/vault.toy"), vault)
}

func TestBrokenSyntaxIsReportedWithoutAServer(t *testing.T) {
	w := harness.New(t)
	w.Write("a.json", "{\n\"a\": 1\n}\n")
	w.Write("already.json", "{\"a\": 1")
	model := w.Model(fake.Chat, e2e.EditFile("a.json", "1", "1,"), e2e.EditFile("already.json", "1", "2"),
		fake.Call("write_file", fake.Args{"path": "a.go", "content": "package a\nfunc f() {\n"}),
		e2e.ApplyPatch("*** Add File: a.sh\n+if true; then"), fake.Say("Done."))

	w.Run(e2e.Task("Edit")...).OK()

	results := e2e.ToolResults(t, model, 4)
	harness.Contains(t, results[0], "This edit broke the syntax:\na.json:3: ")
	harness.Lacks(t, results[1], "broke")
	harness.Contains(t, results[2], "a.go:2: expected '}'")
	harness.Contains(t, results[3], "a.sh:1: ")
}
