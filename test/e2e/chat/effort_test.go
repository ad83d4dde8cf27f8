//go:build unix

package chat

import (
	"path/filepath"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestChatShowsAndSwitchesTheEffort(t *testing.T) {
	w := harness.New(t)
	model := e2e.Thinker(w)
	chat := w.Chat()
	chat.See("· medium")

	chat.Type("/effort high", harness.Enter)
	chat.See("· high")
	chat.Type("Go", harness.Enter)
	chat.See("Thought about it.")

	harness.List(t, "efforts", e2e.EffortsSent(t, model), "high")
}

func TestDollarOffersTheServersOtherModels(t *testing.T) {
	w := harness.New(t)
	model := e2e.Thinker(w)
	model.Offer("second-model")
	chat := w.Chat()
	chat.See("· medium")

	chat.Type("$second")
	chat.See("on the same server")
	chat.Type(harness.Enter)
	chat.SeeNo("· medium")
	chat.Type("Go", harness.Enter)
	chat.See("Thought about it.")

	harness.Equal(t, "model", model.Requests()[0].Model, "second-model")
	harness.List(t, "efforts", e2e.EffortsSent(t, model), "")
}

func TestANewSessionKeepsTheModelAndTheEffort(t *testing.T) {
	w := harness.New(t)
	model := e2e.Thinker(w)
	w.Profile("deep", model.URL, fake.Chat, "support_efforts: [low, high]", "default_effort: low")
	chat := w.Chat()
	chat.See("· medium")
	chat.Type("/model deep", harness.Enter)
	chat.See("· low")
	chat.Type("/effort high", harness.Enter)
	chat.See("· high")
	chat.Type("Go", harness.Enter)
	chat.See("Thought about it.")

	chat.Type("/new", harness.Enter)
	chat.SeeNo("Thought about it.")
	chat.Type("Again", harness.Enter)
	chat.See("Thought about it.")

	harness.Equal(t, "model", e2e.LastRequest(model).Model, "deep-model")
	harness.List(t, "efforts", e2e.EffortsSent(t, model), "high", "high")
}

func TestTheModelsScreenShowsTheServerOfAModelWithoutAFile(t *testing.T) {
	w := harness.New(t)
	model := e2e.Thinker(w)
	w.Activate("fake@second-model")
	chat := w.Chat()
	chat.See("second-model")

	chat.Type("/models", harness.Enter)

	chat.See(model.URL)
}

func TestTheModelsScreenSavesAnEffort(t *testing.T) {
	w := harness.New(t)
	e2e.Thinker(w)
	chat := w.Chat()
	chat.See("· medium")

	chat.Type("/models", harness.Enter)
	chat.Click("Requests")
	chat.Click("Effort")
	chat.Click("high")
	chat.Click("Save")

	chat.Until("the effort to be saved", func() bool {
		return strings.Contains(w.Read(filepath.Join(w.Config, "models", "fake.yaml")), "default_effort: high")
	})
}
