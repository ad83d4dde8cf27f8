package run

import (
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestEffortFlagIsKeptWithTheSession(t *testing.T) {
	w := harness.New(t)
	model := e2e.Thinker(w)

	id := w.Run(e2e.Task("Go", "--effort", "High", "--json")...).Answer().SessionID
	w.Run(e2e.Task("On", "-s", id)...).OK()
	w.Run(e2e.Task("On", "-s", id, "--effort", "default")...).OK()
	w.Run(e2e.Task("On", "-s", id, "--effort", "off")...).OK()
	refused := w.Run(e2e.Task("On", "--effort", "max", "--json")...).Fails(ports.CodeInvalidInput)

	harness.List(t, "efforts", e2e.EffortsSent(t, model), "high", "high", "medium", "low")
	harness.Contains(t, refused.Error, `no effort "max"`, "low, medium, high")
}

func TestEffortThatTheNextModelLacksIsDropped(t *testing.T) {
	w := harness.New(t)
	model := e2e.Thinker(w)
	w.Profile("quick", model.URL, fake.Chat, "support_efforts: [low]", "default_effort: low")
	id := w.Run(e2e.Task("Go", "--effort", "high", "--json")...).Answer().SessionID

	run := w.Run(e2e.Task("On", "-s", id, "-m", "quick")...).OK()

	harness.List(t, "efforts", e2e.EffortsSent(t, model), "high", "low")
	harness.Contains(t, run.Stderr, "has no effort high")
}
