//go:build unix

package run

import (
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func typedPatch(body string) fake.Step {
	return e2e.Bash("apply_patch <<'EOF'\n" + e2e.Envelope(body) + "\nEOF")
}

func patchable(w *harness.World) string {
	var found []string
	for _, name := range []string{"a.txt", "from.txt", "to.txt", "old.txt", "new.txt"} {
		if w.Exists(name) {
			found = append(found, name+"="+strings.TrimSpace(w.Read(name)))
		}
	}
	return strings.Join(found, " ")
}

const (
	unpatched = "a.txt=one from.txt=moving old.txt=stale"
	patched   = "a.txt=two to.txt=moving new.txt=fresh"
)

func TestAPatchTypedIntoTheShellIsAppliedAndRollsBack(t *testing.T) {
	w := harness.New(t)
	e2e.WritePatchable(w)
	model := w.Model(fake.Chat, fake.Say("Hello."), typedPatch(e2e.EveryChange), fake.Say("Done."))
	id := w.Run(e2e.Task("Hi", "--json")...).Answer().SessionID

	w.Run(e2e.Task("Go", "-s", id)...).OK()

	harness.Lacks(t, strings.Join(e2e.LastRequest(model).Tools, " "), "apply_patch")
	harness.Contains(t, e2e.ToolResults(t, model, 1)[0], "Moved from.txt to to.txt")
	harness.Equal(t, "files", patchable(w), patched)
	w.Run("sessions", "rollback", id, "1").OK()
	harness.Equal(t, "files after a rollback", patchable(w), unpatched)
}

func TestWhatGuardsAnEditGuardsAPatch(t *testing.T) {
	hook := func(answer, match string) func(*harness.World) {
		return func(w *harness.World) {
			e2e.UserHooks(w, e2e.ShellHook("guard", "before_tool_call", hookAnswer(answer), "match: "+match, e2e.BlockingHook))
		}
	}
	agent := func(file, text string) func(*harness.World) {
		return func(w *harness.World) { w.WriteConfig("agents/"+file, text) }
	}
	const block = `{"action":"block","reason":"Not that."}`
	for name, c := range map[string]struct {
		guard       func(*harness.World)
		agent, want string
	}{
		"hook on an edit":    {hook(block, "{tool_name: edit_file, args: {new_string: {equals: two}}}"), "Code", "Not that."},
		"hook on a deletion": {hook(block, "{tool_name: write_file, args: {path: {equals: old.txt}}}"), "Code", "Not that."},
		"hook on a move":     {hook(block, "{args: {path: {equals: to.txt}}}"), "Code", "Not that."},
		"hook on patches":    {hook(block, "{tool_name: apply_patch}"), "Code", "Not that."},
		"hook that rewrites": {
			hook(`{"action":"modify","args_override":{"path":"b"}}`, "{tool_name: edit_file}"), "Code", "A hook rewrites",
		},
		"denied path": {
			func(w *harness.World) { e2e.AddSettings(w, "approval: {deny_paths: [to.txt]}") }, "Code", "refused",
		},
		"asks about edits": {agent("own.md", "---\npermission: {edit: ask}\n---\nEdit."), "own", "needs approval"},
		"no write_file":    {agent("own.md", "---\ntools: Edit, Bash\n---\nEdit."), "own", "not add, delete or move"},
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			e2e.WritePatchable(w)
			model := w.Model(fake.Chat, e2e.ApplyPatch(e2e.EveryChange), typedPatch(e2e.EveryChange), fake.Say("Done."))
			c.guard(w)

			w.Run("run", "Go", "-a", c.agent, "--approval", "manual").OK()

			for _, result := range e2e.ToolResults(t, model, 2) {
				harness.Contains(t, result, c.want)
			}
			harness.Equal(t, "files", patchable(w), unpatched)
		})
	}
}

func TestAnApprovalLevelForEitherFileToolHoldsForAPatch(t *testing.T) {
	for tool, want := range map[string]string{"edit_file": "needs approval", "write_file": "needs approval", "grep": "Added"} {
		t.Run(tool, func(t *testing.T) {
			w := harness.New(t)
			model := w.Model(fake.Chat, e2e.ApplyPatch("*** Add File: ../outside.txt\n+x"), fake.Say("Done."))
			w.WriteConfig("agents/Own.yaml", "name: Own\ntools: {builtins: [filesystem.write]}\n"+
				"approval: {overrides: {filesystem.write: auto, "+tool+": require}}\n")

			w.Run("run", "Go", "-a", "Own", "--approval", "manual").OK()

			harness.Contains(t, e2e.ToolResults(t, model, 1)[0], want)
		})
	}
}

func TestGPTIsOfferedPatchesAndItsHistoryMovesToAnyModel(t *testing.T) {
	w := harness.New(t)
	e2e.WritePatchable(w)
	gpt := w.Model(fake.Responses, fake.Reply(fake.Think("Hm."), e2e.ApplyPatch(e2e.EveryChange)), fake.Say("Done."), fake.Say("No."))
	w.Profile("fake", gpt.URL, fake.Responses, "model_id: gpt-5.6-sol")

	id := w.Run(e2e.Task("Go", "--json")...).Answer().SessionID

	harness.Equal(t, "files", patchable(w), patched)
	harness.Contains(t, string(e2e.LastRequest(gpt).Body), `"type":"custom","name":"apply_patch"`, `"syntax":"lark"`,
		`"type":"custom_tool_call"`, `"input":"*** Begin Patch\n`, `"type":"custom_tool_call_output"`)
	w.Run("run", "May you edit?", "-a", "QA").OK()
	harness.Lacks(t, string(e2e.LastRequest(gpt).Body), "apply_patch")
	for _, format := range fake.Formats() {
		other := w.Serve(fake.Say("Seen."))
		w.Profile("other", other.URL, format)
		w.Run(e2e.Task("More", "-s", id, "-m", "other")...).OK()
		harness.Contains(t, e2e.LastRequest(other).Calls()[0].Arguments, `{"input":"*** Begin Patch\n`)
		harness.Lacks(t, string(e2e.LastRequest(other).Body), "custom")
	}
}

func TestPatchesAreAFunctionWhereThereAreNoFreeformTools(t *testing.T) {
	refusal := fake.Fail(400, "invalid_request_error", "Invalid value: 'custom'. Supported values are: 'function'.")
	for format, script := range map[fake.Format][]fake.Step{fake.Chat: nil, fake.Responses: {refusal}} {
		t.Run(string(format), func(t *testing.T) {
			w := harness.New(t)
			e2e.WritePatchable(w)
			model := w.Model(format, append(script, e2e.ApplyPatch(e2e.EveryChange), fake.Say("Done."))...)
			w.Profile("fake", model.URL, format, "model_id: gpt-5.6-sol")

			w.Run(e2e.Task("Go")...).OK()

			harness.Contains(t, strings.Join(e2e.LastRequest(model).Tools, " "), "apply_patch")
			harness.Lacks(t, string(e2e.LastRequest(model).Body), `"custom`)
			harness.Equal(t, "files", patchable(w), patched)
		})
	}
}

func TestAnEditOrPatchThatMissesQuotesOnlyWhatMayBeRead(t *testing.T) {
	w := harness.New(t)
	var calls []fake.Step
	for _, name := range []string{"a.denied", ".env", "plain"} {
		w.Write(name, "password = lemon\n")
		calls = append(calls, e2e.EditFile(name, "password = guess", "x"), e2e.ApplyPatch("*** Update File: "+name+"\n-password = guess"))
	}
	model := w.Model(fake.Chat, fake.Reply(calls...), fake.Say("Done."))
	e2e.AddSettings(w, "approval: {deny_paths: ['*.denied']}")

	w.Run(e2e.Task("Go", "--approval", "manual")...).OK()

	for i, result := range e2e.ToolResults(t, model, len(calls)) {
		harness.Contains(t, result, []string{"refused", "needs approval", "was not found"}[i/2])
		harness.Equal(t, "quoted", strings.Contains(result, "lemon"), i/2 == 2)
	}
}

func TestHooksAfterAPatchHearOfEachFileThatIsLeft(t *testing.T) {
	w := harness.New(t)
	e2e.WritePatchable(w)
	e2e.UserHooks(w, e2e.LogHooks("after_tool_call"))
	w.Model(fake.Chat, e2e.ApplyPatch(e2e.EveryChange), fake.Say("Done."))

	w.Run(e2e.Task("Go")...).OK()

	lines, _ := e2e.Payloads(t, w)
	harness.Equal(t, "calls", len(lines), 3)
	harness.Contains(t, lines[0], `"name":"edit_file"`, `"path":"a.txt"`, `"via":"apply_patch"`)
	harness.Contains(t, lines[1], `"name":"write_file"`, `"content":"fresh\n"`)
	harness.Contains(t, lines[2], `"path":"to.txt"`)
}
