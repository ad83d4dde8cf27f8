//go:build unix

package chat

import (
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestMCPServersShowTheirStateAndToolsInTheChat(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, e2e.CallsOf("query"), fake.Say("Queried at last."))
	w.WriteConfig("mcp.json", e2e.MCPFile(harness.Object{"db": e2e.StdioServer(e2e.Offering("query", "vacuum")), "gone": harness.Object{"command": "no-such-server"}}))
	chat := w.Chat()
	chat.See("Ask anything")
	chat.Type("Go", harness.Enter)
	chat.See("Approval Required", "any call of query")
	chat.Until("the answer", func() bool {
		chat.ClickIfShown("For session") // a click too soon after the dialog opens is ignored
		return strings.Contains(chat.Screen(), "Queried at last.")
	})
	chat.Type("/runtime", harness.Enter)
	chat.See("Runtime Details")
	chat.Type(harness.Right, harness.Right)
	chat.See("vacuum", "gone")
}
