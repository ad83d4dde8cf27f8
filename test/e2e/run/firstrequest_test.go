//go:build unix

package run

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestAgentRunOffersAChoiceOfModelOnlyWhereThereIsOne(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("One."), fake.Say("Two."))
	offered := func(name string) bool {
		_, found := e2e.ParametersOf(t, e2e.LastRequest(model))["agent_run"].Properties[name]
		return found
	}

	w.Run(e2e.Task("Go")...).OK()
	harness.List(t, "with one model",
		[]bool{offered("profile"), offered("model_alias"), offered("route")}, true, false, false)

	w.Profile("second", model.URL, fake.Chat)
	w.Run(e2e.Task("Go")...).OK()
	harness.List(t, "with two", []bool{offered("model_alias"), offered("route")}, true, false)
}

func TestThePromptKeepsTheRepositoryAsItWasAtTheStart(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, e2e.Bash("git checkout -qb other && touch later"), fake.Say("One."), fake.Say("Two."))

	session := w.Run(e2e.Task("Go", "--json")...).Answer().SessionID
	w.Run(e2e.Task("Again", "-s", session)...).OK()

	harness.Contains(t, model.Requests()[0].System, "Branch at the start: main\nAlready changed at the start: not")
	harness.Equal(t, "system prompt", e2e.LastRequest(model).System, model.Requests()[0].System)
}

func TestAnUnattendedRunIsRemindedOnceOfOpenTodos(t *testing.T) {
	w := harness.New(t)
	list := fake.Call("todo_write",
		fake.Args{"todos": []fake.Args{{"content": "A", "status": "completed"}, {"content": "B"}}})
	model := w.Model(fake.Chat, list, fake.Say("Shall I go on?"), fake.Say("B is blocked."),
		list, fake.Say("At the limit."))

	harness.Equal(t, "answer", w.Run(e2e.Task("Go")...).OK().Stdout, "B is blocked.\n")
	harness.Contains(t, e2e.LastRequest(model).Texts(fake.User)[1], "1 item open")

	harness.Equal(t, "with no step left", w.Run(e2e.Task("Go", "--max-steps", "2")...).OK().Stdout, "At the limit.\n")
}

func TestARefusedCommandNamesOtherWaysToRead(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"plan", "manual"} {
		t.Run(mode, func(t *testing.T) {
			w := harness.New(t)
			model := w.Model(fake.Chat, e2e.Bash(`python3 show.py notes.txt`), fake.Say("Done."))

			w.Run(e2e.Task("Go", "--approval", mode)...).OK()

			harness.Contains(t, e2e.ToolResults(t, model, 1)[0], "only meant to read", "read_file")
			harness.Lacks(t, e2e.ToolResults(t, model, 1)[0], "another way")
		})
	}
}
