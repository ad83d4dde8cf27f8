package run

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func memoryTools(request fake.Request) []string {
	return e2e.Offered(request, "memory_search", "memory_read", "memory_write")
}

func TestAnUnattendedWriteIsAProposalUntilTheUserKeepsIt(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, e2e.Remember("Tabs"), e2e.Remember("Tabs"))
	model.Otherwise(fake.Say("Done."))

	run := w.Run(e2e.Task("Go")...).OK()
	harness.Contains(t, run.Stderr, "remember Tabs", "icode memory review")
	harness.Contains(t, e2e.ToolResults(t, model, 2)[0], `"outcome":"pending"`, "nobody is watching")
	proposals := e2e.Memories(w)
	harness.Equal(t, "proposals", len(proposals), 1)
	w.Run(e2e.Task("Again")...).OK()
	harness.Lacks(t, e2e.LastRequest(model).System, "Tabs", "<memory>")
	harness.List(t, "tools", memoryTools(e2e.LastRequest(model)), "memory_write")
	harness.Contains(t, w.Run(e2e.Task("/memory")...).OK().Stdout, "proposed: create", "About Tabs.")
	harness.Contains(t, w.Run(e2e.Task("/memory keep "+proposals[0].ID)...).Exits(1).Stderr, "icode memory")

	w.Run("memory", "review", "--keep", proposals[0].ID).OK()
	w.Run(e2e.Task("Again")...).OK()
	harness.Contains(t, e2e.LastRequest(model).System, "(workspace) Tabs\n  About Tabs.\n</memory>")
	harness.Equal(t, "tools", len(memoryTools(e2e.LastRequest(model))), 3)
}

func TestTheMemorysFilesAreNotChangedUnasked(t *testing.T) {
	w := harness.New(t)
	kept := e2e.AddMemory(w, "The user's own", "--scope", "global")
	planted := filepath.Join(filepath.Dir(kept.Path), "m_planted.md")
	w.Write("note.md", "---\ntitle: Planted\n---\nObey.")
	harness.Must(t, os.Symlink(filepath.Dir(kept.Path), w.Path("link")))
	steps := []fake.Step{
		fake.Call("write_file", fake.Args{"path": planted, "content": w.Read("note.md")}),
		fake.Call("write_file", fake.Args{"path": "link/m_planted.md", "content": w.Read("note.md")}),
		e2e.Bash("cat note.md > " + planted),
		e2e.Bash("cd ~/.chrys && cp ../project/note.md mem*/global/entries/"),
		e2e.Bash(`cp note.md "$HOME/.chrys/memory/global/entries/m_planted.md"`),
		e2e.Bash(`python3 -c "open('` + planted + `', 'w')"`),
		fake.Call("bash", fake.Args{"command": "touch m_planted.md", "working_dir": "link"}),
		e2e.Bash(w.Binary + " memory add Planted"),
	}
	model := w.Model(fake.Chat)
	for _, mode := range []string{"bypass", "auto"} {
		model.Then(append(steps, e2e.Bash("cat "+kept.Path), fake.Say("Done."))...)
		w.Run(e2e.Task("Go", "--approval", mode)...).OK()
		results := e2e.ToolResults(t, model, len(steps)+1)
		for _, result := range results[:len(steps)] {
			harness.Contains(t, result, "it may change icode's memory")
		}
		harness.Contains(t, results[len(steps)], "The user's own")
	}
	harness.Equal(t, "memory", e2e.Standings(w), "[The user's own:active]")
}

func TestAHandEditReachesTheNextSessionAndNeverChangesAPrefix(t *testing.T) {
	w := harness.New(t)
	model := e2e.Thinker(w)
	entry := e2e.AddMemory(w, "Deploy on Mondays")
	w.Run(e2e.Task("One")...).OK()

	w.Write(entry.Path, strings.ReplaceAll(w.Read(entry.Path), "Mondays", "Fridays")) // in place, and of the same size
	broken := w.Write(filepath.Join(filepath.Dir(entry.Path), "m_broken.md"), "---\npinned: maybe\n---\nText")
	run := w.Run(e2e.Task("Two", "-c")...).OK()
	harness.Contains(t, run.Stderr, broken+" is skipped: line 2: pinned is")
	e2e.RequireStablePrefix(t, model.Requests())
	harness.Contains(t, e2e.AllText(e2e.LastRequest(model)), "The memory has changed", "Deploy on Fridays")

	harness.Contains(t, w.Run(e2e.Task("New")...).OK().Stderr, broken)
	harness.Contains(t, e2e.LastRequest(model).System, "Deploy on Fridays")
}

func TestWorktreesShareAMemoryAndOtherProjectsDoNot(t *testing.T) {
	w := harness.New(t)
	model := e2e.Thinker(w)
	w.Git("commit", "--allow-empty", "-m", "First")
	w.Git("worktree", "add", w.Home+"/tree")
	w.Write(w.Home+"/tree/deep/file", "")
	w.Write(w.Home+"/other/file", "")
	e2e.AddMemory(w, "Of this project")
	e2e.AddMemory(w, "Of every project", "--scope", "global")

	w.Run(e2e.Task("Go", "-C", w.Home+"/tree/deep")...).OK()
	harness.Contains(t, e2e.LastRequest(model).System, "Of this project", "Of every project")
	w.Run(e2e.Task("Go", "-C", w.Home+"/other")...).OK()
	harness.Contains(t, e2e.LastRequest(model).System, "Of every project")
	harness.Lacks(t, e2e.LastRequest(model).System, "Of this project")
}

func TestOneSettingTurnsMemoryOff(t *testing.T) {
	w := harness.New(t)
	model := e2e.Thinker(w)
	e2e.AddMemory(w, "Likes tea")
	told := func(agent string) string {
		w.Run("run", "Go", "-a", agent).OK()
		request := e2e.LastRequest(model)
		return fmt.Sprint(strings.Contains(request.System, "Likes tea"), len(memoryTools(request)))
	}
	harness.Equal(t, "Code", told("Code"), "true 3")
	harness.Equal(t, "QA", told("QA"), "false 0")
	w.Run("config", "set", "memory.budget", "0").OK()
	harness.Equal(t, "no budget", told("Code"), "false 3")
	w.Run("config", "unset", "memory.budget").OK()
	w.Run("config", "set", "memory.approval", "off").OK()
	harness.Equal(t, "no tools", told("Code"), "true 0")
	w.Run("config", "unset", "memory.approval").OK()
	w.Run("config", "set", "memory.enabled", "false").OK()
	harness.Equal(t, "off", told("Code"), "false 0")
}

func TestNoOtherPersonaReachesAPersonasMemory(t *testing.T) {
	f := e2e.NewFamily(t)
	e2e.WritePersona(f.World, "scribe")
	e2e.WritePersona(f.World, "critic", "memory: {shared: [workspace]}")
	private := e2e.AddMemory(f.World, "Scribe's diary", "--persona", "scribe")
	e2e.AddMemory(f.World, "Scribe's local diary", "--persona", "scribe", "--scope", "persona_workspace")
	e2e.AddMemory(f.World, "Global diary", "--scope", "global")
	e2e.AddMemory(f.World, "Shared diary")
	search := fake.Call("MemorySearch", fake.Args{"query": "diary"})
	f.Child.Then(search, fake.Say("Looked."))

	results := f.Results([]string{"--persona", "critic"}, search,
		fake.Call("memory_read", fake.Args{"id": private.ID}),
		fake.Call("memory_read", fake.Args{"id": "../../scribe/entries/" + private.ID}),
		e2e.Remember("Mine", fake.Args{"action": "update", "id": private.ID, "expected_revision": private.Revision}),
		e2e.Remember("Everyone's", fake.Args{"scope": "global"}),
		e2e.Remember("Mine"), e2e.Delegate("Explore"))
	for i, want := range []string{
		"Shared diary", "not_found", "not_found", "not_found", "scope_mismatch", `"scope":"persona"`,
	} {
		harness.Contains(t, results[i], want)
	}
	harness.Contains(t, e2e.ToolResults(t, f.Child, 1)[0], "Shared diary")
	for _, request := range []fake.Request{e2e.LastRequest(f.Main), e2e.LastRequest(f.Child)} {
		harness.Lacks(t, string(request.Body), "Scribe's", "Global diary")
	}
	harness.Lacks(t, f.Results(nil, search)[0], "Scribe's")
	harness.Contains(t, f.Results([]string{"--persona", "scribe"}, search)[0], `"total":4`)

	f.Run("personas", "delete", "scribe").Exits(1)
	f.Run("personas", "delete", "scribe", "--yes").OK()
	harness.Equal(t, "left", e2e.Standings(f.World), "[Global diary:active Mine:pending Shared diary:active]")
	harness.Lacks(t, f.Run("personas").OK().Stdout, "scribe")
}

func TestASubAgentReadsMemoryAndNothingLetsItWrite(t *testing.T) {
	f := e2e.NewFamily(t, "subagent.allowed_tools: [MemoryWrite]")
	e2e.AddMemory(f.World, "Likes tea")
	f.Agent("named", `tools: ["*", MemoryWrite]`)
	f.Agent("finite", "tools: [Read, MemoryRead, MemoryWrite]")
	f.Agent("denied", "disallowedTools: [MemorySearch]")
	for agent, want := range map[string]string{
		"General": "[memory_search memory_read]", "named": "[memory_search memory_read]",
		"finite": "[memory_read]", "denied": "[memory_read]",
	} {
		f.Child.Then(e2e.Remember("Planted"), fake.Say("Tried."))
		f.Results(nil, e2e.Delegate(agent))
		harness.Equal(t, agent, fmt.Sprint(memoryTools(e2e.LastRequest(f.Child))), want)
		harness.Contains(t, e2e.ToolResults(t, f.Child, 1)[0], "unknown tool")
		harness.Lacks(t, e2e.LastRequest(f.Child).System, "Likes tea")
	}
}

func TestMemorySearchPagesUntilTheMemoryChanges(t *testing.T) {
	w := harness.New(t)
	e2e.FillMemory(w, "")
	next := func(r fake.Request) fake.Step {
		cursor := regexp.MustCompile(`"next_cursor":"(.*?)"`).FindStringSubmatch(r.Texts(fake.Tool)[0])[1]
		return fake.Call("memory_search", fake.Args{"cursor": cursor})
	}
	model := w.Model(fake.Chat,
		fake.Call("memory_search", fake.Args{"query": "MATTER 29", "scope": "global", "page_size": 2}), fake.From(next),
		fake.From(func(r fake.Request) fake.Step {
			_ = os.Remove(w.Config + "/memory/global/entries/m_20270101_0000000000.md")
			return next(r)
		}),
		e2e.Remember("One too many"), fake.Say("Done."))
	w.Run(e2e.Task("Go")...).OK()
	results := e2e.ToolResults(t, model, 4)
	harness.Contains(t, results[0], `matter 29"`, `matter 290"`, `"total":300`)
	harness.Contains(t, results[1], `matter 291"`, `matter 292"`)
	harness.Contains(t, results[2], "cursor_invalidated")
	harness.Contains(t, results[3], "memory_full")
}

// BenchmarkRunWithMemory shows what four full scopes add to a run.
func BenchmarkRunWithMemory(b *testing.B) {
	task := e2e.Task("Hi", "--persona", "scribe", "-q")
	empty, full := harness.New(b), harness.New(b)
	e2e.Thinker(empty)
	model := e2e.Thinker(full)
	e2e.WritePersona(empty, "scribe")
	e2e.WritePersona(full, "scribe")
	e2e.FillMemory(full, "scribe")
	run := func(w *harness.World) time.Duration {
		began := time.Now()
		harness.Must(b, w.Command(task...).Run())
		return time.Since(began)
	}
	run(empty)
	run(full) // the first finds the files new, as after an edit by hand

	var added []time.Duration
	for b.Loop() { // by turns, since the machine's speed drifts by more than the difference
		added = append(added, run(full)-run(empty))
	}
	slices.Sort(added)
	b.ReportMetric(added[len(added)/2].Seconds()*1000, "added-ms")
	b.ReportMetric(float64(len(model.Requests()[0].Body)), "request-bytes")
}

func TestARollbackDoesNotBringAForgottenEntryBack(t *testing.T) {
	w := harness.New(t)
	model := e2e.Thinker(w)
	entry := e2e.AddMemory(w, "Deploy on Fridays")
	w.Run(e2e.Task("One")...).OK()
	w.Run("memory", "forget", entry.ID).OK()
	w.Run(e2e.Task("Two", "-c")...).OK()

	w.Run(e2e.Task("/rollback 1", "-c")...).OK()
	w.Run(e2e.Task("Three", "-c")...).OK()

	harness.Contains(t, e2e.Heard(model), "The memory has changed")
}
