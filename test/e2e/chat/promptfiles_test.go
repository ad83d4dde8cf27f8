//go:build unix

package chat

import (
	"fmt"
	"strings"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestPromptCommandAddedDuringASessionIsOfferedByTheNextMessage(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat).Otherwise(fake.Say("Done."))
	editor, chat := w.ACP(nil), w.Chat()
	session := editor.NewSession()
	editor.AwaitUpdate("available_commands_update")
	chat.See("Code")
	chat.Type("First", harness.Enter)
	chat.See("Done.")

	w.WriteConfig("commands/mend.md", "Repair what is broken")

	editor.Prompt(session, "Hello")
	harness.Eventually(t, "the editor is offered the command", func() bool {
		return strings.Contains(fmt.Sprint(editor.Updates("available_commands_update")), "Repair what is broken")
	})
	chat.Type("Second", harness.Enter)
	chat.Until("the second reply", func() bool { return strings.Count(chat.Screen(), "Done.") == 2 })
	chat.Type("/men")
	chat.See("Repair what is broken")

	w.WriteConfig("commands/zqx.md", "Sent at the first try")
	chat.Type("\x7f\x7f\x7f", "zqx", harness.Enter)
	chat.See("Sent at the first try")
}
