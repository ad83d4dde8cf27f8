package run

import (
	"slices"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func lastWindow(run harness.Result) int {
	totals := harness.EventsOf[ports.UsageTotals](run)
	return totals[len(totals)-1].ContextWindow
}

func warningCodes(run harness.Result) (codes []string) {
	for _, warning := range harness.EventsOf[ports.Warning](run) {
		codes = append(codes, warning.Code)
	}
	return codes
}

func TestALocalServersWindowIsAdopted(t *testing.T) {
	for name, c := range map[string]struct {
		keys           string
		stated, window int
		warnings       []string
	}{
		"smaller than assumed":     {"", 32768, 32768, nil},
		"larger than assumed":      {"", 262144, 262144, nil},
		"cramped":                  {"", 8192, 8192, []string{"window_small"}},
		"smaller than the profile": {"max_context_tokens: 65536", 32768, 32768, []string{"window_smaller"}},
		"larger than the profile":  {"max_context_tokens: 20000", 32768, 20000, nil},
		"larger than the budget":   {"context_budget: 20000", 32768, 20000, nil},
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			model := w.Serve(fake.Say("Hello."))
			model.Load("qwen3:latest", c.stated)
			w.WriteConfig("models/m.yaml",
				"name: M\nprovider: ollama\nmodel_id: qwen3\nbase_url: "+model.URL+"/v1\n"+c.keys)

			run := w.Run("run", "Hi", "-a", "QA", "-m", "m", "--events").OK()

			harness.Equal(t, "the window", lastWindow(run), c.window)
			harness.List(t, "warnings", warningCodes(run), c.warnings...)
		})
	}
}

// cutAt answers as a server that reads no more than its window, and reads files until it is asked for a summary.
func cutAt(w *harness.World, window int) *fake.Server {
	for name := range strings.FieldsSeq("a b c d e f") {
		w.Write(name, strings.Repeat("a line of the file "+name+" with some words\n", 200))
	}
	model, unread := w.Serve(), strings.Fields("a b c d e f")
	model.Otherwise(fake.From(func(request fake.Request) fake.Step {
		step := fake.Say("Done.")
		if len(unread) > 0 && len(request.Tools) > 0 {
			step, unread = fake.Call("read_file", fake.Args{"path": unread[0]}), unread[1:]
		}
		return fake.Reply(step, fake.Usage(min(len(request.Body)/4, window), 10))
	}))
	w.Setenv("OLLAMA_BASE_URL", model.URL+"/v1")
	return model
}

func TestNoRequestOutgrowsTheWindowThatOllamaStates(t *testing.T) {
	w := harness.New(t)
	model := cutAt(w, 8192)
	model.Load("qwen3:8b", 8192)

	w.Run("run", "Read them all", "-a", "QA", "-m", "ollama/qwen3:8b").OK()

	for i, request := range model.Requests() {
		if tokens := len(request.Body) / 4; tokens > 8192 {
			t.Errorf("request %d has %d tokens", i, tokens)
		}
	}
}

func TestOneResultCannotFillTheWindowThatOllamaStates(t *testing.T) {
	w := harness.New(t)
	w.Write("long.txt", strings.Repeat("a line of a long file with some words\n", 1500))
	model := w.Serve(fake.Call("read_file", fake.Args{"path": "long.txt"}), fake.Say("Done."))
	model.Load("qwen3:8b", 16384)
	w.Setenv("OLLAMA_BASE_URL", model.URL+"/v1")

	w.Run("run", "Read it", "-a", "QA", "-m", "ollama/qwen3:8b").OK()

	if tokens := len(e2e.LastRequest(model).Texts(fake.Tool)[0]) / 4; tokens > 16384/3 {
		t.Errorf("the result has %d tokens", tokens)
	}
	harness.Lacks(t, e2e.LastRequest(model).Texts(fake.Tool)[0], "bytes of this result are left out")
}

func TestACountThatStopsGrowingIsTheWindow(t *testing.T) {
	w := harness.New(t)
	cutAt(w, 8192)

	run := w.Run("run", "Read them all", "-a", "QA", "-m", "ollama/qwen3:8b", "--events").OK()

	harness.Equal(t, "the window", lastWindow(run), 8192)
	harness.Equal(t, "the warning", slices.Contains(warningCodes(run), "prompt_truncated"), true)
}
