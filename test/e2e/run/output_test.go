package run

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const hostileText = "a\x1b]0;title\ab\x1b[2Jc"

func requireMatch(t *testing.T, text, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(text) {
		t.Errorf("want a match for:\n%s\nin:\n%s", pattern, text)
	}
}

func TestProgressGoesToStderrAndTheAnswerToStdout(t *testing.T) {
	w := harness.New(t)
	w.Write("README.md", "# Demo\n")
	w.Model(fake.Chat,
		fake.Reply(fake.Think("Private."), fake.Say("I'll start with the layout."), e2e.Bash("ls")),
		e2e.ReadFile("README.md"),
		e2e.Bash("exit 1"),
		fake.Call("todo_write", fake.Args{"todos": []fake.Args{
			{"content": "Read", "status": "completed"},
			{"content": "Run tests", "status": "in_progress", "active_form": "Running tests"},
			{"content": "Report"},
		}}),
		fake.Say("A demo."), fake.Say("It is a demo."))

	run := w.Run(e2e.Task("Summarize")...).OK()

	harness.Equal(t, "stdout", run.Stdout, "It is a demo.\n")
	requireMatch(t, run.Stderr, `^• Code Agent ready · fake · session [0-9a-f]{12} · ~/project
I'll start with the layout\.
→ shell  ls
  ✓ \d+\.\ds
→ read   README\.md
  ✓ \d+\.\ds
→ shell  exit 1
  ✗ exit 1 · \d+\.\ds
Todo 1/3 · → Running tests

✓ Done · \d+\.\ds · 4 tool calls · session [0-9a-f]{12}
$`)
}

func TestQuietAndJSONShowWarningsButNoProgress(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat)
	for flag, stderr := range map[string]string{
		"-q": `^Warning: .*\n$`, "--quiet": `^Warning: .*\n$`, "--json": `^\{"warning":.*\}\n$`,
	} {
		model.Then(e2e.Bash("true"), fake.Reply(fake.Say("Cut sho"), fake.OutOfTokens()))

		run := w.Run(e2e.Task("Go", flag)...).OK()

		harness.Contains(t, run.Stdout, "Cut sho")
		requireMatch(t, run.Stderr, stderr)
	}
}

func TestJSONResultAndErrorShapes(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("Hello!"), fake.Fail(http.StatusBadRequest, "invalid_request_error", "No"))

	requireMatch(t, w.Run(e2e.Task("Hi", "--json")...).OK().Stdout,
		`^\{"session_id":"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}","result":"Hello!","duration":[0-9.]+,`+
			`"usage":\{"input_tokens":\d+,"output_tokens":\d+\}\}\n$`)
	requireMatch(t, w.Run(e2e.Task("Hi", "--json")...).Fails(ports.CodeTurnFailed).SessionID, `^[0-9a-f-]{36}$`)
	harness.Equal(t, "an error before any session", w.Run("run", "--task", "missing.md", "-a", "QA", "--json").Exits(1).Stderr,
		`{"error":"Task file does not exist: missing.md","code":"task_file_not_found"}`+"\n")
}

func TestControlCharactersAreKeptInAPipedAnswerButNotInProgress(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Reply(fake.Say(hostileText), e2e.ReadFile(hostileText)), fake.Say(hostileText), fake.Say(hostileText))

	run := w.Run(e2e.Task("Go")...).OK()

	harness.Equal(t, "stdout", run.Stdout, hostileText+"\n")
	harness.Lacks(t, run.Stderr, "\x1b", "\a")
	harness.Equal(t, "result", w.Run(e2e.Task("Go", "--json")...).Answer().Result, hostileText)
}

func TestEventsTellTheWholeTurn(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Responses, fake.Reply(fake.Usage(9000, 7), e2e.Bash("echo hi")), fake.Reply(fake.Usage(9100, 3), fake.Say("The command said hi.")))

	run := w.Run(e2e.Task("Go", "--events")...).OK()

	var types []string
	for _, event := range run.Events() {
		if !slices.Contains([]string{"delta", "call_output", "usage", "waiting"}, event.Type) {
			types = append(types, event.Type)
		}
	}
	harness.List(t, "events", slices.Compact(types), "session", "turn_started", "item", "call_started", "item", "turn_ended")
	harness.Equal(t, "folder", run.Session().Dir, w.Dir)
	harness.Equal(t, "stderr", run.Stderr, "")
	var streamed strings.Builder
	for _, delta := range harness.EventsOf[ports.Delta](run) {
		streamed.WriteString(delta.Text)
	}
	end := harness.EventsOf[ports.TurnEnded](run)[0]
	harness.List(t, "answers", []string{streamed.String(), end.Answer}, "The command said hi.", "The command said hi.")
	harness.Equal(t, "usage", end.Usage, ports.Usage{Input: 18100, Output: 10})
}
