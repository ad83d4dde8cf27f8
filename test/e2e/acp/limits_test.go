//go:build unix

package acp

import (
	"slices"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestToolArgumentsOverALimitAreRefused(t *testing.T) {
	w := harness.New(t)
	e2e.Sized(t, w.Write("large.png", ""), 32<<20+1)
	question := func(options int) fake.Args {
		return fake.Args{"question": "Which?", "options": slices.Repeat([]fake.Args{{"label": "a"}}, options)}
	}
	refusals := []struct {
		call fake.Step
		want string
	}{
		{fake.Call("todo_write", fake.Args{"todos": slices.Repeat([]fake.Args{{"content": "a"}}, 101)}), "the limit is 100"},
		{fake.Call("todo_write", fake.Args{"todos": []fake.Args{{"content": strings.Repeat("a", 2001)}}}), "1 to 2000 bytes"},
		{fake.Call("ask_user", fake.Args{"questions": slices.Repeat([]fake.Args{question(1)}, 6)}), "1 to 5 questions"},
		{fake.Call("ask_user", fake.Args{"questions": []fake.Args{question(21)}}), "more than 20 options"},
		{fake.Call("sleep", fake.Args{"seconds": 3601}), "0 to 3600"},
		{fake.Call("view_image", fake.Args{"path": "large.png"}), "32 MiB"},
		{fake.Call("agent_run", fake.Args{"description": "Go", "prompt": "Go", "name": strings.Repeat("a", 65)}), "at most 64"},
	}
	model := w.Serve()
	w.Profile("fake", model.URL, fake.Chat, "vision: true")
	w.Activate("fake")
	for _, refusal := range refusals {
		model.Then(refusal.call)
	}
	model.Then(fake.Say("Done."))
	e := w.ACP(harness.Object{"elicitation": harness.Object{"form": harness.Object{}}}, "--approval", "bypass")

	e.Prompt(e.NewSession(), "Go")

	for i, result := range e2e.ToolResults(t, model, len(refusals)) {
		harness.Contains(t, result, refusals[i].want)
	}
}
