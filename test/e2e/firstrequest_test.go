//go:build unix

package e2e

import (
	"encoding/json"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

type parameter struct {
	Description string
	Properties  map[string]parameter
	Items       *parameter
}

// parametersOf gives the schema of each tool in a Chat Completions request.
func parametersOf(t *testing.T, request fake.Request) map[string]parameter {
	var body struct {
		Tools []struct {
			Function struct {
				Name       string
				Parameters parameter
			}
		}
	}
	harness.Must(t, json.Unmarshal(request.Body, &body))
	schemas := map[string]parameter{}
	for _, tool := range body.Tools {
		schemas[tool.Function.Name] = tool.Function.Parameters
	}
	return schemas
}

func (p parameter) requireDescriptions(t *testing.T, place string) {
	for name, property := range p.Properties {
		if property.Description == "" {
			t.Errorf("%s.%s has no description", place, name)
		}
		if property.Items != nil {
			property.Items.requireDescriptions(t, place+"."+name)
		}
	}
}

func TestEveryParameterIsDescribedInAtMost12KB(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("Hello."))

	editor := w.ACP(fake.Args{"elicitation": fake.Args{"form": fake.Args{}}})
	editor.Prompt(editor.NewSession(), "Hi")

	schemas := parametersOf(t, lastRequest(model))
	harness.Equal(t, "ask_user is offered", len(schemas["ask_user"].Properties) > 0, true)
	for tool, schema := range schemas {
		schema.requireDescriptions(t, tool)
	}
	if size := len(lastRequest(model).Body); size > 12<<10 {
		t.Errorf("the first request has %d bytes", size)
	}
}

func TestAgentRunOffersAChoiceOfModelOnlyWhereThereIsOne(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("One."), fake.Say("Two."))
	offered := func(name string) bool {
		_, found := parametersOf(t, lastRequest(model))["agent_run"].Properties[name]
		return found
	}

	w.Run(task("Go")...).OK()
	harness.List(t, "with one model",
		[]bool{offered("profile"), offered("model_alias"), offered("route")}, true, false, false)

	w.Profile("second", model.URL, fake.Chat)
	w.Run(task("Go")...).OK()
	harness.List(t, "with two", []bool{offered("model_alias"), offered("route")}, true, false)
}

func TestThePromptKeepsTheRepositoryAsItWasAtTheStart(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, bash("git checkout -qb other && touch later"), fake.Say("One."), fake.Say("Two."))

	session := w.Run(task("Go", "--json")...).Answer().SessionID
	w.Run(task("Again", "-s", session)...).OK()

	harness.Contains(t, model.Requests()[0].System, "Branch at the start: main\nAlready changed at the start: not")
	harness.Equal(t, "system prompt", lastRequest(model).System, model.Requests()[0].System)
}

func TestAnUnattendedRunIsRemindedOnceOfOpenTodos(t *testing.T) {
	w := harness.New(t)
	list := fake.Call("todo_write",
		fake.Args{"todos": []fake.Args{{"content": "A", "status": "completed"}, {"content": "B"}}})
	model := w.Model(fake.Chat, list, fake.Say("Shall I go on?"), fake.Say("B is blocked."),
		list, fake.Say("At the limit."))

	harness.Equal(t, "answer", w.Run(task("Go")...).OK().Stdout, "B is blocked.\n")
	harness.Contains(t, lastRequest(model).Texts(fake.User)[1], "1 item open")

	harness.Equal(t, "with no step left", w.Run(task("Go", "--max-steps", "2")...).OK().Stdout, "At the limit.\n")
}

func TestARefusedCommandNamesOtherWaysToRead(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"plan", "manual"} {
		t.Run(mode, func(t *testing.T) {
			w := harness.New(t)
			model := w.Model(fake.Chat, bash(`python3 show.py notes.txt`), fake.Say("Done."))

			w.Run(task("Go", "--approval", mode)...).OK()

			harness.Contains(t, toolResults(t, model, 1)[0], "only meant to read", "read_file")
			harness.Lacks(t, toolResults(t, model, 1)[0], "another way")
		})
	}
}
