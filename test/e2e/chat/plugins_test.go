//go:build unix

package chat

import (
	"strings"
	"testing"

	"icode/test/fakemodel"
	"icode/test/harness"
)

func TestPromptCommandsWorkInEveryFrontEnd(t *testing.T) {
	w := harness.New(t)
	w.WriteConfig("commands/mend.md", "\ufeff---\r\ndescription: Mend a file\r\narguments: [file]\r\n---\r\nMend $file: $1, for $5\r\n")
	w.Write(".kiki/commands/mend.md", "Project text")
	model := w.Model(fakemodel.Chat)
	model.Otherwise(fakemodel.Say("Done."))
	sent := func() string {
		all := model.Requests()
		return strings.Join(all[len(all)-1].Texts(fakemodel.User), "\n")
	}
	harness.Contains(t, w.Run("run", `/mend a.go "the $0 case"`, "-a", "Code").OK().Stderr, "icode trust")
	harness.Contains(t, sent(), "Mend a.go: the $0 case, for $5")

	editor := w.ACP(nil)
	editor.Prompt(editor.NewSession(), "/command:mend b.go now")
	harness.Contains(t, sent(), "Mend b.go: now")
	harness.Contains(t, editor.AwaitUpdate("available_commands_update").String(), "Mend a file")

	w.Run("trust").OK()
	chat := w.Chat()
	chat.See("Code")
	chat.Type("/mend")
	chat.See("Prompt Commands", "Project text")
	chat.Type(" it", "\r")
	chat.See("ARGUMENTS: it", "Done.")
}
