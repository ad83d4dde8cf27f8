package acp

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestACPShowsEveryFileOfAPatch(t *testing.T) {
	w := harness.New(t)
	e2e.WritePatchable(w)
	w.Model(fake.Chat, e2e.ApplyPatch(e2e.EveryChange), fake.Say("Done."))
	e := w.ACP(nil, "--approval", "bypass")

	e.Prompt(e.NewSession(), "Go")

	end := e.Updates("tool_call_update")[0]
	harness.Equal(t, "kind", e.Updates("tool_call")[0].Text("kind"), "edit")
	harness.List(t, "places", harness.Texts(end.Get("locations").List(), "path"),
		w.Path("a.txt"), w.Path("new.txt"), w.Path("to.txt"), w.Path("old.txt"))
	harness.List(t, "texts", harness.Texts(end.Get("content").List(), "newText"), "two\n", "fresh\n", "", "moving\n", "")
	harness.Equal(t, "deleted", end.Text("content.4.oldText"), "stale\n")
}
