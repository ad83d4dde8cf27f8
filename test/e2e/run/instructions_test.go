package run

import (
	"reflect"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestASubfoldersInstructionsAreAttachedOnce(t *testing.T) {
	w := harness.New(t)
	w.Write("AGENTS.md", "ROOT-RULE")
	w.Write("web/AGENTS.md", "USE-PNPM @style.md")
	w.Write("web/style.md", "USE-TABS")
	w.Write("web/ui/a.ts", "x\n")
	w.Write("api/CLAUDE.md", "API-RULE")
	w.Write("web/node_modules/p/AGENTS.md", "FOREIGN-RULE")
	read := fake.Call("read_file", fake.Args{"path": "web/ui/a.ts"})
	model := w.Model(fake.Chat, fake.Say(strings.Repeat("Hello. ", 200)))
	id := w.Run("run", "Hi", "-a", "Code", "--json").Answer().SessionID
	turn := func(what string, want int, steps ...fake.Step) {
		t.Helper()
		model.Then(append(steps, fake.Say("Done."))...)
		w.Run("run", "Go", "-a", "Code", "-s", id).OK()
		sent := string(e2e.LastRequest(model).Body)
		harness.Equal(t, what, strings.Count(sent, "USE-PNPM"), want)
		harness.Equal(t, what+", its import", strings.Count(sent, "USE-TABS"), want)
		harness.Equal(t, what+", the root's", strings.Count(sent, "ROOT-RULE"), 1)
		harness.Lacks(t, sent, "API-RULE", "FOREIGN-RULE")
	}

	turn("at the first touch", 1, read, fake.Call("read_file", fake.Args{"path": "web/node_modules/p"}))
	turn("after a resume", 1, read)
	requests := model.Requests()
	for i, before := range requests[:len(requests)-1] {
		after := requests[i+1]
		if after.System != before.System || !reflect.DeepEqual(after.Messages[:len(before.Messages)], before.Messages) {
			t.Errorf("request %d does not start with the one before it", i+2)
		}
	}
	w.Run("sessions", "rollback", id, "to", "1").OK()
	turn("after a rollback", 0)
	turn("at the next touch", 1, read)
	model.Then(fake.Say("A summary."))
	w.Run("run", "/compact", "-a", "Code", "-s", id).OK()
	turn("after a compaction", 1)
	harness.Contains(t, string(e2e.LastRequest(model).Body), "A summary.")
	turn("at a touch after that", 1, read)
}

func TestASubfoldersInstructionsObeyTheGuards(t *testing.T) {
	w := harness.New(t)
	w.Write("a/AGENTS.md", "leaked")
	w.Write("b/AGENTS.md", "caf\xe9")
	w.Write("c/AGENTS.md", strings.Repeat("long ", 30_000))
	var script []fake.Step
	for _, folder := range []string{"a", "b", "c", "a"} {
		script = append(script, fake.Call("read_file", fake.Args{"path": folder}))
	}
	model := w.Model(fake.Chat, append(script, fake.Say("Done."))...)
	w.WriteConfig("settings.yaml", "model: {profile: {active: fake}}\napproval: {deny_paths: [a/AGENTS.md]}\n")

	run := w.Run("run", "Go", "-a", "Code").OK()

	harness.Lacks(t, string(e2e.LastRequest(model).Body), "leaked", "long long")
	harness.Contains(t, e2e.AllText(e2e.LastRequest(model)), "1 name withheld", "save it as UTF-8", "may total")
	harness.Contains(t, run.Stderr, "save it as UTF-8", "may total")
	harness.Equal(t, "warnings of the denied file", strings.Count(run.Stderr, "denies"), 1)
}

func TestATaskInAnotherEncodingIsRefused(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	w.Write("task.txt", "\xcc\xe1\xbd\xbb")
	run := w.Run("run", "--task", "task.txt", "-a", "Code", "--json")
	run.Fails(ports.CodeTaskFileUnreadable)
	harness.Contains(t, run.Stderr, "task.txt", "save it as UTF-8")
}
