//go:build unix

package chat

import (
	"os"
	"testing"

	"icode/test/e2e"
	"icode/test/fakemcp"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestChatStartsInTheModeOfItsFlagAndSavesNothing(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	w.Chat("--approval", "plan").See("● plan")
	openChat(w).See("● manual")
}

func TestChatTakesTypingAndATurnWhileAnMCPServerHangs(t *testing.T) {
	w := harness.New(t)
	w.WriteConfig("mcp.json", e2e.MCPFile(harness.Object{"mute": e2e.StdioServer(fakemcp.Config{HangIn: "initialize"}, harness.Object{"timeout": 600})}))
	w.Model(fake.Chat, fake.Say("Without it."))
	chat := openChat(w)

	chat.Type("Go")
	chat.See("› Go")
	chat.Type(enter)

	chat.See("mute is still starting", "Without it.")
}

func TestChatCopiesIntoTheBufferOfTmux(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("Finished."))
	harness.Must(t, os.Chmod(w.Write("../bin/tmux", "#!/bin/sh\n{ echo \"$@\"; cat; } >"+w.Path("part")+" && mv "+w.Path("part")+" "+w.Path("buffer")+"\n"), 0o755))
	w.Setenv("PATH", w.Path("../bin")+":"+os.Getenv("PATH"))
	w.Setenv("TMUX", "1")
	w.Setenv("SSH_TTY", "/dev/pts/9")
	chat := openChat(w)
	converse(chat, "Go", "Finished.")

	slash(chat, "/copy")

	chat.Until("the buffer", func() bool { return w.Exists("buffer") })
	harness.Contains(t, w.Read("buffer"), "load-buffer", "Finished.")
}

func TestChatSendsThePromptOfItsCommandLine(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("On it."))

	w.Chat("fix the bug", "-a", "QA").See("On it.")

	harness.List(t, "messages", model.Requests()[0].Texts(fake.User), "fix the bug")
}
