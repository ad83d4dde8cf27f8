//go:build unix

package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// metered is an evaluation of icode through a meter, with a limit of two steps.
func metered(t *testing.T, w *harness.World, url string) evaluation {
	e := scripted(t, w, "")
	e.server = &server{
		url: url + "/v1", model: "served", window: 32000, reply: 100, steps: 2, temperature: 0.5, patience: time.Minute,
	}
	return e
}

// checkMetered runs an agent on a script that solves one task and runs out of steps on the other.
func checkMetered(t *testing.T, w *harness.World, a agent) {
	used := fake.Usage(2000, 10)
	shell := func(command string) fake.Step {
		args := fake.Args{"command": command}
		if _, wantsReason := a.(chrys); wantsReason {
			args["reason"] = "To see."
		}
		return fake.Reply(fake.Call("bash", args), used)
	}
	model := w.Serve(
		shell("echo node_modules > .gitignore"), fake.Reply(fake.Say("Done."), used),
		shell("exit 3"), fake.Reply(fake.Call("invented", fake.Args{}), used),
		shell("true"), fake.Reply(fake.Say("It is 7341."), used))
	e := metered(t, w, model.URL)
	question, err := loadTasks("go-answer-port")
	harness.Must(t, err)
	e.agent, e.tasks = a, append(e.tasks, question...)

	var table strings.Builder
	harness.Must(t, e.run(t.Context(), &table))

	harness.Contains(t, table.String(),
		"| js-add-ignore | 1/1 | 2 | 0/1 | 4000 | 20 | $0.0000 | answered |",
		"| js-answer-header | 0/1 | 2 | 2/2 | 4000 | 20 | $0.0000 | max_steps |",
		"| go-answer-port | 1/1 | 2 | 0/1 | 4000 | 20 | $0.0000 | answered |",
		"Solved 2 of 3, with a 95% interval of 21% to 94%", "| Failed calls | 0 | 0.0 | 2 |")
	for _, request := range model.Requests() {
		var sent completion
		harness.Must(t, json.Unmarshal(request.Body, &sent))
		if sent.Model != "served" || sent.MaxTokens != 100 || sent.Temperature != 0.5 || sent.Seed != 1 {
			t.Errorf("the server was asked for %s", request.Body)
		}
		harness.Lacks(t, string(request.Body), "max_completion_tokens")
	}
}

func TestTheMeterSetsTheTermsAndCounts(t *testing.T) {
	w := harness.New(t)
	checkMetered(t, w, icode{binary: w.Binary, sandbox: "off"})
}

func TestARequestThatFillsTheWindowGetsNoScore(t *testing.T) {
	w := harness.New(t)
	model := w.Serve(fake.Reply(fake.Say("Done."), fake.Usage(31901, 1)))
	checkUnscored(t, metered(t, w, model.URL), "request 1 does not fit: 31901 tokens")
}

func TestAServerThatIsDownGetsNoScore(t *testing.T) {
	gone := httptest.NewServer(http.NotFoundHandler())
	gone.Close()
	checkUnscored(t, metered(t, harness.New(t), gone.URL), "connection refused")
}

func checkUnscored(t *testing.T, e evaluation, why string) {
	var table strings.Builder
	err := e.run(t.Context(), &table)
	if err == nil || !strings.Contains(err.Error(), why) {
		t.Errorf("got %v, want %q", err, why)
	}
	harness.Lacks(t, table.String(), "/1 |")
}
