//go:build unix

package chat

import (
	"os"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestLeavingAsksBeforeLosingEditsTypedWhileTheScreenLoaded(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	chat := openChat(w)
	chat.Type(keyF4 + harness.Enter + harness.Ctrl('e') + "-early")
	chat.See("-early", "not saved")
	chat.Type(harness.Ctrl('q'))
	chat.See("Leave icode?")
	chat.Type("n")
	chat.SeeNo("Leave icode?")
	chat.Type(harness.Ctrl('q'), harness.Ctrl('q'))
	chat.Wait().OK()
}

func TestLeavingAsksBeforeLosingThemeEdits(t *testing.T) {
	chat := openChat(inTrueColour(t))
	chat.Type(themesKey)
	chat.Click("Edit themes")
	chat.Click("secondary")
	chat.Click("#7fb4e8")
	retype(chat, "#123456")
	chat.Click("Confirm")
	chat.See("Reset all")
	chat.Type(harness.Ctrl('q'))
	chat.See("Leave icode?")
	chat.Type("y")
	chat.Wait().OK()
}

func TestAModelsHeadersAreHiddenUntilAskedFor(t *testing.T) {
	w := harness.New(t)
	w.Profile("fake", w.Serve().URL, fake.Chat, `http_headers: {X-Token: hunter2}`)
	w.Activate("fake")
	chat := chatAt(w, keyF4)
	chat.Click("Requests")
	chat.See("Headers")
	harness.Lacks(t, chat.Raw(), "hunter2")
	chat.Click("Headers")
	chat.See("hunter2")
}

func TestAProjectsAgentStaysReadableWhenItIsSaved(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	path := w.Write(".chrys/agents/team.md", e2e.MarkdownAgent("name: team\ndescription: Ours", "Help."))
	harness.Must(t, os.Chmod(path, 0o644))
	w.Run("config", "set", "project.agents_enabled", "true").OK()
	chat := chatAt(w, keyF2)
	chat.Click("team")
	chat.Click("Ours")
	retype(chat, "Shared")
	saveProfile(chat)
	harness.Contains(t, w.Read(path), "Shared")
	info, err := os.Stat(path)
	harness.Must(t, err)
	harness.Equal(t, "mode", info.Mode().Perm(), 0o644)
}
