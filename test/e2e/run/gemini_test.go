package run

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestVertexServesGeminiInItsOwnFormat(t *testing.T) {
	w := harness.New(t)
	malformed := fake.Raw(`data: {"candidates":[{"finishReason":"MALFORMED_FUNCTION_CALL"}]}` + "\n\n")
	model := w.Serve(malformed, fake.Reply(fake.Think("Hm."), e2e.Bash("echo hi")), fake.Say("Done."))
	w.Setenv("VERTEX_BASE_URL", model.URL+"/v1/projects/p/locations/global")
	w.Setenv("VERTEX_ACCESS_TOKEN", "token")

	run := w.Run(e2e.Task("Go", "-m", "vertex/gemini-3.8-flash")...).OK()

	last := e2e.LastRequest(model)
	harness.Equal(t, "answer", run.Stdout, "Done.\n")
	harness.Equal(t, "format", last.Format, fake.Gemini)
	harness.Equal(t, "token", last.Header.Get("Authorization"), "Bearer token")
	harness.Contains(t, string(last.Body), `"includeThoughts":true`)
	harness.Contains(t, e2e.ToolResults(t, model, 1)[0], "hi")
}
