package run

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestAnotherModelOnAProfilesServerKeepsItsKeyAndPrivacy(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("One."), fake.Say("Two."), fake.Say("Three."))
	w.Profile("fake", model.URL, fake.Chat, "name: My Lab", "api_key: ''", "api_key_command: echo test-key",
		"chat_options: {seed: 7, store: false, extra_headers: {X-Team: red}}")

	id := w.Run(e2e.Task("Go", "-m", "my lab@org/big@2", "--json")...).OK().Answer().SessionID
	w.Run(e2e.Task("On", "-s", id)...).OK()

	for _, request := range model.Requests() {
		harness.Contains(t, string(request.Body), `"model":"org/big@2"`, `"store":false`)
		harness.Lacks(t, string(request.Body), `"seed"`)
		harness.List(t, "headers",
			[]string{request.Header.Get("Authorization"), request.Header.Get("X-Team")}, "Bearer test-key", "red")
	}
	w.Run(e2e.Task("Back", "-s", id, "-m", "fake@fake-model")...).OK()
	harness.Contains(t, string(e2e.LastRequest(model).Body), `"seed":7`)
}

func TestDenyingAProfileDeniesTheOtherModelsThatItsKeyOpens(t *testing.T) {
	f := e2e.NewMenuFamily(t, "subagent.deny_models: [deep, huge@big]")
	on := func(model string) fake.Step { return e2e.Delegate("General", fake.Args{"model_alias": model}) }

	results := f.Results(nil, on("deep@other"), on("huge@big"), on("huge@other"))

	harness.Contains(t, results[0], "subagent.deny_models")
	harness.Contains(t, results[1], "subagent.deny_models")
	harness.List(t, "models", modelsAsked(f.Child), "other")
}
