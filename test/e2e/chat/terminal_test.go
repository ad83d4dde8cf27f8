//go:build unix

package chat

import (
	"encoding/base64"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// shellWith runs a script with job control, in which "$0" is icode. The shell outlives it, as a user's does.
func shellWith(w *harness.World, script string) *harness.Terminal {
	icode := w.Command()
	shell := exec.Command("/bin/sh", "-mc", script, icode.Path)
	shell.Dir, shell.Env = icode.Dir, icode.Env
	return w.OnTerminal(shell, 80, 24)
}

func TestChatRestoresTheTerminalAfterASignal(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		t.Run(signal.String(), func(t *testing.T) {
			w := harness.New(t)
			w.Model(fake.Chat, fake.Reply(fake.Say("Half"), fake.Stall(nil)))
			chat := openChat(w)
			chat.Type("Go", enter, "my draft")
			chat.See("Half", "my draft")

			chat.Signal(signal)

			chat.Wait().Exits(130)
			chat.Restored()
			chat.See("my draft")
			openChat(w, "--continue").See("Half")
		})
	}
}

func TestChatEndsOnSIGTERMWhileTheTerminalIsStalled(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("Started."))
	e2e.UserHooks(w, e2e.LogHooks("session_end"))
	chat := openChat(w)
	converse(chat, "Go", "Started.")
	chat.Stall()

	chat.Signal(syscall.SIGTERM)

	chat.Wait().Exits(130)
	_, events := e2e.Payloads(t, w)
	harness.List(t, "hooks, which a forced exit skips", events, "session_end")
}

func TestChatRestoresTheTerminalAfterACrash(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("Started."))
	chat := shellWith(w, `"$0"; read line`)
	chat.See(ready)
	converse(chat, "Go", "Started.")
	harness.Must(t, syscall.Kill(chat.Foreground(), syscall.SIGABRT))
	chat.Until("the modes to be undone", func() bool { return strings.Contains(chat.Raw(), "\x1b[?1049l") })
	chat.Until("the report", func() bool {
		_, after, _ := strings.Cut(chat.Raw(), "\x1b[?1049l")
		return strings.Contains(after, "SIGABRT")
	})
}

func TestChatLeavesOnASecondCtrlC(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	chat := openChat(w)
	chat.Type(harness.Ctrl('c'), harness.Ctrl('c'))
	chat.Wait().OK()
	chat.Restored()
}

func TestChatSuspendsAndComesBack(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("Back again."))
	chat := shellWith(w, `"$0"; echo in the shell; read line; fg`)
	chat.See(ready)
	chat.Type("draft", harness.Ctrl('z'))
	chat.See("in the shell")
	chat.Restored()

	chat.Type(enter)
	chat.See("› draft")
	converse(chat, "", "Back again.")
	leave(chat)
}

func TestChatEditsTheDraftInTheUsersEditor(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	w.Setenv("EDITOR", "sh "+w.Write("edit.sh", `echo editing; read more && [ -n "$more" ] && echo " $more" >>"$1"`))
	chat := openChat(w)

	chat.Type("first", harness.Ctrl('o'))
	chat.See("editing")
	chat.Type("second", enter)
	chat.See("› first second")

	chat.Type(harness.Ctrl('o'))
	chat.SeeNo(ready)
	chat.Until("the editor", func() bool { return strings.Count(chat.Raw(), "editing") == 2 })
	chat.Type(enter)
	chat.See("failed", "› first second")
}

func TestChatLineBreaksAndPastesSendNothing(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("Read."), fake.Say("Read it all."))
	chat := openChat(w)
	chat.Paste("a\r\nb\rc")
	chat.Type(harness.ShiftEnter, "d", "\x1b\r", "e", harness.Ctrl('j'))
	converse(chat, "f", "Read.")
	harness.Contains(t, e2e.UserTexts(model), "a\nb\nc\nd\ne\nf")

	large := strings.Repeat("行 of\ttext\n", 5000) + "end"
	chat.Paste(large)
	converse(chat, "", "Read it all.")
	harness.Contains(t, e2e.UserTexts(model), large)
}

func TestChatCursorFollowsWideCharacters(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	chat := openChat(w)
	chat.Type("你好，", harness.Left)
	chat.See("你好，")
	chat.Until("the cursor after two wide characters", func() bool {
		x, _ := chat.Cursor()
		return x == 4+4
	})
}

func TestChatKeepsEscapeSequencesFromTheTerminal(t *testing.T) {
	w := harness.New(t)
	const hostile = "\x1b]0;owned\a\x1b[9;9;9z"
	w.Write("a"+hostile+".txt", hostile)
	w.Model(fake.Chat, fake.Reply(fake.Say(hostile), e2e.Bash("ls; cat a*")), fake.Say("Finished."))
	chat := openChat(w)
	converse(chat, "Go", "Finished.")
	chat.Type("@a")
	chat.See(".txt")
	harness.Lacks(t, chat.Raw(), "\x1b]0;owned", "\x1b[9;9;9z")
}

func TestChatSendsOnlyWhatChanged(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("Unmistakable."))
	chat := openChat(w)
	converse(chat, "Go", "Unmistakable.")
	chat.Type("q")
	chat.See("› q")
	before := len(chat.Raw())
	chat.Type("z")
	chat.See("› qz")
	harness.Lacks(t, chat.Raw()[before:], "Unmistakable", "\x1b[2J", "manual")
}

func TestChatSaysWhenTheTerminalIsTooSmall(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	chat := w.OnTerminal(w.Command(), 59, 15)
	chat.See("59×15", "60×15")
	chat.Resize(60, 15)
	chat.See("Ask anything", ready)
}

func TestChatUsesTheColoursThatTheTerminalHas(t *testing.T) {
	t.Parallel()
	depths := []*regexp.Regexp{regexp.MustCompile(`\x1b\[[39][0-7]m`), regexp.MustCompile(`38;5;\d`), regexp.MustCompile(`38;2;\d`)}
	for setting, depth := range map[string]int{"NO_COLOR=1": -1, "TERM=xterm": 0, "TERM=tmux-256color": 1, "COLORTERM=truecolor": 2} {
		t.Run(setting, func(t *testing.T) {
			w := harness.New(t)
			w.Model(fake.Chat)
			name, value, _ := strings.Cut(setting, "=")
			w.Setenv(name, value)
			raw := openChat(w).Raw()
			for i, pattern := range depths {
				harness.Equal(t, pattern.String(), pattern.MatchString(raw), i == depth)
			}
		})
	}
}

func TestChatCopiesThroughTheTerminalWhenNoToolWorks(t *testing.T) {
	w := harness.New(t)
	answer := "```\n" + strings.Repeat("long ", 40) + "\n```\nFinished."
	w.Model(fake.Chat, fake.Say(answer))
	w.Setenv("SSH_TTY", "/dev/pts/9")
	chat := openChat(w)
	converse(chat, "Go", "Finished.")
	slash(chat, "/copy 1")
	chat.See("Asked the terminal")
	harness.Contains(t, chat.Raw(), "\x1b]52;c;"+base64.StdEncoding.EncodeToString([]byte(answer)))
}

func TestChatCopiesWithTheSystemsTool(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("Finished."))
	for _, tool := range []string{"wl-copy", "pbcopy"} {
		harness.Must(t, os.Chmod(w.Write("bin/"+tool, "#!/bin/sh\ncat >copied\n"), 0o755))
	}
	w.Setenv("PATH", w.Path("bin")+":"+os.Getenv("PATH"))
	w.Setenv("WAYLAND_DISPLAY", "test")
	chat := openChat(w)
	converse(chat, "Go", "Finished.")
	slash(chat, "/copy all")
	chat.See("Copied.")
	harness.Equal(t, "clipboard", w.Read("copied"), "## User\n\nGo\n\n## Agent\n\nFinished.")
}
