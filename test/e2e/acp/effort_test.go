package acp

import (
	"testing"

	"icode/test/e2e"
	"icode/test/harness"
)

func TestACPOffersTheEffortAsAConfigOption(t *testing.T) {
	w := harness.New(t)
	model := e2e.Thinker(w)
	e := w.ACP(nil, "--effort", "low")
	session := e.NewSession()
	e.Prompt(session, "Go")

	set := e.Call("session/set_config_option", harness.Object{"sessionId": session, "configId": "effort", "value": "high"})
	e.Prompt(session, "On")

	harness.Contains(t, set.String(), `"category":"thought_level"`, `"currentValue":"high"`)
	harness.List(t, "efforts", e2e.EffortsSent(t, model), "low", "high")
}
