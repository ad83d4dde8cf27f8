package acp

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestATitleIsWrittenWithoutThinking(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Responses, fake.Say("Done."), fake.Say("A title"))
	w.Profile("fake", model.URL, fake.Responses, "model_id: gpt-5.4")
	w.Setenv("CHRYS_SESSION_TITLE_AUTO", "1")
	editor := w.ACP(nil)

	editor.Prompt(editor.NewSession(), "Go")
	awaitTitle(t, w, "A title")

	harness.Contains(t, string(model.Requests()[0].Body), `"effort":"medium"`)
	harness.Contains(t, string(e2e.LastRequest(model).Body), `"effort":"none"`)
}
