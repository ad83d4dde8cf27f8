//go:build unix

package acp

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestEveryParameterIsDescribedInAtMost12KB(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("Hello."))
	w.Write("cart.toy", "def total = 1\n")
	e2e.ToyServer(w, "pull", "project: {lsp_enabled: true}")

	editor := w.ACP(fake.Args{"elicitation": fake.Args{"form": fake.Args{}}})
	editor.Prompt(editor.NewSession(), "Hi")

	schemas := e2e.ParametersOf(t, e2e.LastRequest(model))
	harness.Equal(t, "ask_user is offered", len(schemas["ask_user"].Properties) > 0, true)
	harness.Equal(t, "code_intel is offered", len(schemas["code_intel"].Properties) > 0, true)
	for tool, schema := range schemas {
		schema.RequireDescriptions(t, tool)
	}
	if size := len(e2e.LastRequest(model).Body); size > 12<<10 {
		t.Errorf("the first request has %d bytes", size)
	}
}
