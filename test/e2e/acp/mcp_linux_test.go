package acp

import (
	"os"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestMCPServerBehindAWrapperLeavesNoDescendant(t *testing.T) {
	for name, end := range map[string]func(*harness.World, *harness.Editor, string){
		"exit": func(_ *harness.World, editor *harness.Editor, _ string) { editor.Quit().OK() },
		"reload": func(w *harness.World, editor *harness.Editor, session string) {
			w.WriteConfig("mcp.json", "{}")
			editor.Call("session/set_model", harness.Object{"sessionId": session, "modelId": "second"})
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			w.Profile("second", w.Model(fake.Chat).URL, fake.Chat)
			self, _ := os.Executable()
			args := append([]string{"-c", `trap '' TERM; ` + e2e.Sleeper + ` & "$@"; wait`, "wrapper", self}, e2e.Offering("query").Args()...)
			w.WriteConfig("mcp.json", e2e.MCPFile(harness.Object{"wrapped": harness.Object{"command": "sh", "args": args}}))
			editor := w.ACP(nil)
			session := editor.NewSession()
			awaitServers(t, editor, session, "mcpTools.wrapped")
			pid := e2e.SleeperID(t, w)

			end(w, editor, session)

			e2e.AwaitDeath(t, pid)
		})
	}
}
