package e2e

import (
	"encoding/json"
	"testing"

	"icode/ports"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// thinker is a model that takes three efforts, and thinks at medium unless asked.
func thinker(w *harness.World) *fake.Server {
	model := w.Model(fake.Chat)
	model.Otherwise(fake.Say("Thought about it."))
	w.Profile("fake", model.URL, fake.Chat, "support_efforts: [low, medium, high]", "default_effort: medium")
	return model
}

func effortsSent(t *testing.T, model *fake.Server) (efforts []string) {
	t.Helper()
	for _, request := range model.Requests() {
		var body struct {
			Effort string `json:"reasoning_effort"`
		}
		if err := json.Unmarshal(request.Body, &body); err != nil {
			t.Fatal(err)
		}
		efforts = append(efforts, body.Effort)
	}
	return efforts
}

func TestEffortFlagIsKeptWithTheSession(t *testing.T) {
	w := harness.New(t)
	model := thinker(w)

	id := w.Run(task("Go", "--effort", "High", "--json")...).Answer().SessionID
	w.Run(task("On", "-s", id)...).OK()
	w.Run(task("On", "-s", id, "--effort", "default")...).OK()
	w.Run(task("On", "-s", id, "--effort", "off")...).OK()
	refused := w.Run(task("On", "--effort", "max", "--json")...).Fails(ports.CodeInvalidInput)

	harness.List(t, "efforts", effortsSent(t, model), "high", "high", "medium", "low")
	harness.Contains(t, refused.Error, `no effort "max"`, "low, medium, high")
}

func TestEffortThatTheNextModelLacksIsDropped(t *testing.T) {
	w := harness.New(t)
	model := thinker(w)
	w.Profile("quick", model.URL, fake.Chat, "support_efforts: [low]", "default_effort: low")
	id := w.Run(task("Go", "--effort", "high", "--json")...).Answer().SessionID

	run := w.Run(task("On", "-s", id, "-m", "quick")...).OK()

	harness.List(t, "efforts", effortsSent(t, model), "high", "low")
	harness.Contains(t, run.Stderr, "has no effort high")
}

func TestACPOffersTheEffortAsAConfigOption(t *testing.T) {
	w := harness.New(t)
	model := thinker(w)
	e := w.ACP(nil, "--effort", "low")
	session := e.NewSession()
	e.Prompt(session, "Go")

	set := e.Call("session/set_config_option", harness.Object{"sessionId": session, "configId": "effort", "value": "high"})
	e.Prompt(session, "On")

	harness.Contains(t, set.String(), `"category":"thought_level"`, `"currentValue":"high"`)
	harness.List(t, "efforts", effortsSent(t, model), "low", "high")
}
