package e2e

import (
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestVertexServesGeminiInItsOwnFormat(t *testing.T) {
	w := harness.New(t)
	malformed := fake.Raw(`data: {"candidates":[{"finishReason":"MALFORMED_FUNCTION_CALL"}]}` + "\n\n")
	model := w.Serve(malformed, fake.Reply(fake.Think("Hm."), bash("echo hi")), fake.Say("Done."))
	w.Setenv("VERTEX_BASE_URL", model.URL+"/v1/projects/p/locations/global")
	w.Setenv("VERTEX_ACCESS_TOKEN", "token")

	run := w.Run(task("Go", "-m", "vertex/gemini-3.8-flash")...).OK()

	last := lastRequest(model)
	harness.Equal(t, "answer", run.Stdout, "Done.\n")
	harness.Equal(t, "format", last.Format, fake.Gemini)
	harness.Equal(t, "token", last.Header.Get("Authorization"), "Bearer token")
	harness.Contains(t, string(last.Body), `"includeThoughts":true`)
	harness.Contains(t, toolResults(t, model, 1)[0], "hi")
}
