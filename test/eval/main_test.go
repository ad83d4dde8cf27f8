//go:build unix

package main

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func scripted(t *testing.T, w *harness.World, model string) evaluation {
	tasks, err := loadTasks("js-add-ignore", "js-answer-header")
	harness.Must(t, err)
	return evaluation{
		agent: icode{binary: w.Binary, model: model, sandbox: "off", maxSteps: 2, home: w.Config},
		tasks: tasks, repeats: 1, limit: time.Minute, keep: t.TempDir(),
	}
}

func TestTheReportCountsWhatHappened(t *testing.T) {
	w := harness.New(t)
	used := fake.Usage(2000, 10)
	look := fake.Reply(fake.Call("read_file", fake.Args{"path": "missing"}), used)
	model := w.Serve(
		fake.Reply(fake.Call("write_file", fake.Args{"path": ".gitignore", "content": "node_modules\n"}), used),
		fake.Reply(fake.Say("Done."), used),
		look, look)
	w.Profile("priced", model.URL, fake.Chat, "price: {input: 1, output: 100}")
	e := scripted(t, w, "priced")

	var table strings.Builder
	harness.Must(t, e.run(t.Context(), &table))

	harness.Contains(t, table.String(),
		"| js-add-ignore | 1/1 | 2 | 0/1 | 4000 | 20 | $0.0060 | answered |",
		"| js-answer-header | 0/1 | 2 | 2/2 | 4000 | 20 | $0.0060 | max_steps |",
		"| **All open** | 1/1 |", "| **All held** | 0/1 |")
	harness.Contains(t, w.Read(filepath.Join(e.keep, "held", "js-answer-header.1.jsonl")), `"turn_ended"`)
	harness.Lacks(t, model.Requests()[0].System, w.Home)
}

func TestWithCheckTheAgentIsHeldToTheVisibleCheckAlone(t *testing.T) {
	w := harness.New(t)
	model := w.Serve(
		fake.Say("Done."),
		fake.Call("write_file", fake.Args{"path": ".gitignore", "content": "node_modules\n"}), fake.Say("Done now."),
		fake.Say("X-Lantern-Pass"))
	w.Profile("plain", model.URL, fake.Chat)
	e := scripted(t, w, "plain")
	e.agent, e.checked = icode{binary: w.Binary, model: "plain", sandbox: "off", maxSteps: 3, home: w.Config}, true

	var table strings.Builder
	harness.Must(t, e.run(t.Context(), &table))

	harness.Contains(t, table.String(), "| js-add-ignore | 1/1 | 3 |", "| js-answer-header | 1/1 | 1 |")
	told := func(request int) string { return strings.Join(model.Requests()[request].Texts(fake.User), "\n") }
	harness.Contains(t, told(2), e.tasks[0].visible, "The check failed")
	harness.Lacks(t, told(2), strings.Split(strings.TrimSpace(e.tasks[0].check), "\n")...)
	harness.Lacks(t, told(3), "check")
}

func TestAModelThatCannotBeUsedGetsNoScore(t *testing.T) {
	checkUnscored(t, scripted(t, harness.New(t), "misspelt"), "model_profile_not_found")
}

func TestFlagsThatWouldDoNothingAreRefused(t *testing.T) {
	const served = "-server http://localhost/v1 -window 8192 "
	for flags, want := range map[string]string{
		"-pi pi":                       "-pi needs -server",
		"-temperature 1":               "-temperature needs -server",
		"-server http://localhost/v1":  "needs the model's -window",
		served + "-reply 8192":         "a -reply that is shorter",
		served + "-pi pi -check":       "only icode takes a check",
		served + "-pi pi -chrys icode": "a run measures one agent",
	} {
		_, err := parse(strings.Fields("-m model " + flags))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", flags, err, want)
		}
	}
}
