package chat

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const focusIn, focusOut = "\x1b[I", "\x1b[O"

func awaitOutput(chat *harness.Terminal, text string) {
	chat.Until("writing "+text, func() bool { return strings.Contains(chat.Raw(), text) })
}

func TestNotificationsReachATerminalThatIsNotInFront(t *testing.T) {
	w := harness.New(t)
	held := make(chan struct{})
	w.Model(fake.Chat, fake.Say("Seen."), fake.Reply(fake.Stall(held), fake.Say("Unseen.")), fake.Fail(400, "invalid_request_error", "Refused"))
	chat := openChat(w)
	harness.Contains(t, chat.Raw(), "\x1b[?1004h")
	converse(chat, "1", "Seen.")

	chat.Type("2", enter, focusOut)
	chat.See("Esc interrupts")
	chat.Click("F8 Help") // input is read in order, so once this shows the focus is known
	chat.See("Esc close")
	close(held)
	awaitOutput(chat, "Agent finished\x1b\\\a")
	harness.Equal(t, "notifications", strings.Count(chat.Raw(), "\x1b]9;icode · "), 1)

	chat.Type(focusIn, harness.Esc)
	changeSetting(chat, "notifications.suppress_when_focused")
	converse(chat, "3", "Refused")
	awaitOutput(chat, "Agent error")
	leave(chat)
	harness.Contains(t, chat.Raw(), "\x1b[?1004l")
}

func TestNotificationTestReachesTheDesktop(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	e2e.AddSettings(w, "notifications: {enabled: false, delivery: {sound: false}}")
	tool := w.Write("bin/notify-send", "#!/bin/sh\necho \"$@\" >> \"$HOME/popups\"\n")
	harness.Must(t, os.Chmod(tool, 0o755))
	w.Setenv("PATH", filepath.Dir(tool)+":"+os.Getenv("PATH"))
	w.Setenv("WAYLAND_DISPLAY", w.Path("no-display"))
	w.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+w.Path("no-bus"))
	chat := openChat(w)
	slash(chat, "/settings notifications")
	chat.Click("Test")
	chat.See("Sent a test notification.")
	harness.Contains(t, w.Read(w.Home+"/popups"), "icode", "This is a test notification.")
	harness.Lacks(t, chat.Raw(), "\x1b]9;")
}
