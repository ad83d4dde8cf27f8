package harness

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"icode/ports"
)

// Result is a finished run.
type Result struct {
	Status         int // -1 after a fatal signal
	Stdout, Stderr string

	t    testing.TB
	args []string
}

func (r Result) String() string {
	return fmt.Sprintf("icode %q exited with %d\nstdout: %s\nstderr: %s", r.args, r.Status, brief(r.Stdout), brief(r.Stderr))
}

// OK ends the test unless the run succeeded.
func (r Result) OK() Result {
	r.t.Helper()
	return r.Exits(0)
}

// Exits ends the test unless the run ended with the given status.
func (r Result) Exits(status int) Result {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("want exit status %d: %s", status, r)
	}
	return r
}

// Decode reads the standard output as one JSON value.
func (r Result) Decode(into any) {
	r.t.Helper()
	r.decode(r.Stdout, into)
}

func (r Result) decode(text string, into any) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		r.t.Fatalf("decode %q: %v\n%s", brief(text), err, r)
	}
}

// Answer is what a successful `run --json` prints.
type Answer struct {
	SessionID string      `json:"session_id"`
	Result    string      `json:"result"`
	Duration  float64     `json:"duration"`
	Usage     ports.Usage `json:"usage"`
}

// Answer reads the output of a `run --json` that must have succeeded.
func (r Result) Answer() Answer {
	r.t.Helper()
	var answer Answer
	r.OK().Decode(&answer)
	return answer
}

// Failure is what a failed `run --json` prints last on standard error.
type Failure struct {
	Error     string     `json:"error"`
	Code      ports.Code `json:"code"`
	Detail    string     `json:"detail"`
	SessionID string     `json:"session_id"`
}

// Fails ends the test unless a `--json` run failed with the given code, and its exit status.
func (r Result) Fails(code ports.Code) Failure {
	r.t.Helper()
	switch code {
	case ports.CodeInterrupted:
		r.Exits(130)
	case ports.CodeTimeout:
		r.Exits(124)
	default:
		r.Exits(1)
	}
	var failure Failure
	for line := range strings.Lines(r.Stderr) {
		failure = Failure{}
		r.decode(line, &failure)
	}
	if failure.Code != code || failure.Error == "" {
		r.t.Fatalf("want an error with code %s: %s", code, r)
	}
	return failure
}

// Event is a line of `run --events`.
type Event struct {
	Type string `json:"type"`
	Line string `json:"-"`
}

// Events reads the output of `run --events`. A last line that a kill cut short is left out.
func (r Result) Events() []Event {
	r.t.Helper()
	var events []Event
	for line := range strings.Lines(r.Stdout) {
		if r.Status == -1 && !strings.HasSuffix(line, "\n") {
			break
		}
		event := Event{Line: line}
		r.decode(line, &event)
		events = append(events, event)
	}
	return events
}

// EventsOf decodes the events of one type from the output of `run --events`.
func EventsOf[E ports.Event](r Result) []E {
	r.t.Helper()
	var all []E
	for _, event := range r.Events() {
		var decoded E
		if event.Type == ports.EventName(decoded) {
			r.decode(event.Line, &decoded)
			all = append(all, decoded)
		}
	}
	return all
}

// Session reads the event that opens the output of `run --events`.
func (r Result) Session() ports.SessionInfo {
	r.t.Helper()
	events := r.Events()
	if len(events) == 0 || events[0].Type != "session" {
		r.t.Fatalf("want a session event first: %s", r)
	}
	var info ports.SessionInfo
	r.decode(events[0].Line, &info)
	return info
}

// Contains fails the test unless the text holds every part.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, brief(text))
		}
	}
}

// Lacks fails the test if the text holds any part.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("want no %q in:\n%s", part, brief(text))
		}
	}
}

// Equal fails the test unless two values are the same.
func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %s, want %s", what, brief(fmt.Sprintf("%#v", got)), brief(fmt.Sprintf("%#v", want)))
	}
}

// List ends the test unless a list holds exactly the wanted values.
func List[T comparable](t testing.TB, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("%s: got %s, want %#v", what, brief(fmt.Sprintf("%#v", got)), want)
	}
}

// brief keeps the ends of a long text.
func brief(text string) string {
	const end = 1500
	if len(text) <= 2*end {
		return text
	}
	return text[:end] + "\n[...]\n" + text[len(text)-end:]
}
