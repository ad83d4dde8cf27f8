package acp

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestMCPSignInReachesARunningSession(t *testing.T) {
	w := harness.New(t)
	remote := e2e.Offering("query").Serve(t)
	remote.Revoke()
	w.Run("mcp", "add", "web", remote.URL).OK()
	model := w.Model(fake.Chat)
	model.Otherwise(fake.Say("Done."))
	editor := w.ACP(nil)
	session := editor.NewSession()
	harness.Contains(t, awaitServers(t, editor, session, "mcpFailures.web"), "icode mcp login web")

	e2e.SignIn(t, w, "web")

	harness.Eventually(t, "the tool to be offered", func() bool {
		editor.Prompt(session, "Go")
		return len(e2e.Offered(e2e.LastRequest(model), "query")) == 1
	})
}
