package e2e

import (
	"fmt"
	"regexp"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// Task is the command line that gives the Code agent a prompt.
func Task(prompt string, flags ...string) []string {
	return append([]string{"run", prompt, "-a", "Code"}, flags...)
}

func Bash(command string) fake.Step { return fake.Call("bash", fake.Args{"command": command}) }

func ReadFile(path string) fake.Step { return fake.Call("read_file", fake.Args{"path": path}) }

func EditFile(path, old, replacement string) fake.Step {
	return fake.Call("edit_file", fake.Args{"path": path, "old_string": old, "new_string": replacement})
}

func LastRequest(model *fake.Server) fake.Request {
	requests := model.Requests()
	return requests[len(requests)-1]
}

// ToolResults returns the results that the model was last sent, of which there must be count.
func ToolResults(t *testing.T, model *fake.Server, count int) []string {
	t.Helper()
	results := LastRequest(model).Texts(fake.Tool)
	if len(results) != count {
		t.Fatalf("want %d tool results, got %q", count, results)
	}
	return results
}

// EachFormat runs a test once for each wire format.
func EachFormat(t *testing.T, test func(*testing.T, *harness.World, fake.Format)) {
	t.Parallel()
	for _, format := range fake.Formats() {
		t.Run(string(format), func(t *testing.T) { test(t, harness.New(t), format) })
	}
}

// EachWire runs a test for each wire format, streamed and not, with the model active.
func EachWire(t *testing.T, test func(*testing.T, *harness.World, *fake.Server)) {
	t.Parallel()
	for _, format := range fake.Formats() {
		for _, stream := range []bool{true, false} {
			t.Run(fmt.Sprintf("%s stream=%t", format, stream), func(t *testing.T) {
				w := harness.New(t)
				model := w.Serve()
				w.Profile("fake", model.URL, format, fmt.Sprint("stream: ", stream))
				w.Activate("fake")
				test(t, w, model)
				for _, request := range model.Requests() {
					harness.Equal(t, "format", request.Format, format)
					harness.Equal(t, "stream", request.Stream, stream)
				}
			})
		}
	}
}

// WithoutChanges is a system prompt less its line on changed files, which differs between sessions.
func WithoutChanges(system string) string {
	return regexp.MustCompile(`Already changed at the start: .*`).ReplaceAllString(system, "")
}
