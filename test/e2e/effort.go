package e2e

import (
	"encoding/json"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// Thinker is a model that takes three efforts, and thinks at medium unless asked.
func Thinker(w *harness.World) *fake.Server {
	model := w.Model(fake.Chat)
	model.Otherwise(fake.Say("Thought about it."))
	w.Profile("fake", model.URL, fake.Chat, "support_efforts: [low, medium, high]", "default_effort: medium")
	return model
}

func EffortsSent(t *testing.T, model *fake.Server) (efforts []string) {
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
