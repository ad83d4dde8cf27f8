//go:build unix

package chat

import (
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestLanguageAppliesAtOnceAndOnlyToTheInterface(t *testing.T) {
	w := harness.New(t)
	w.Write("notes.txt", "one\ntwo\n")
	server := w.Model(fake.Chat, fake.Call("read_file", fake.Args{"path": "notes.txt"}), fake.Say("Two notes."), fake.Say("Still two."))
	chat := openChat(w)
	converse(chat, "Count them", "Two notes.")
	chat.See("read notes.txt  2 lines")

	chat.Type("/language zh-hans", harness.Enter)
	chat.See("读取 notes.txt  2 行", "随便问", "手动", "Two notes.")
	harness.Contains(t, w.Run("config", "get", "ui.locale").OK().Stdout, "zh-Hans")
	chat.Type("Again", harness.Enter)
	chat.See("Still two.")
	requests := server.Requests()
	harness.Equal(t, "the system prompt", requests[2].System, requests[0].System)

	chat.Type("/language klingon", harness.Enter)
	chat.See("的参数可以是")
	chat.Type("/language en", harness.Enter)
	chat.See("read notes.txt  2 lines", "Ask anything")
}

func TestLanguageFollowsTheSystemAndTheSettingsScreen(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	w.Setenv("LC_ALL", "zh_CN.UTF-8")
	chat := w.Chat()
	chat.See("今天要做点什么？", "手动")
	harness.Lacks(t, chat.Raw(), "What shall")

	chat.Click("F10")
	chat.See("界面语言", "跟随系统")
	chat.Type(harness.Down, harness.Enter)
	chat.See("简体中文")
	chat.Type("English", harness.Enter)
	chat.See("UI Language", "Notifications")
}

func TestGuideOpensFromTheBinary(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	chat := openChat(w)
	chat.Type("\x1b[19~") // F8
	chat.See("Search the guide", "Getting started")
	chat.Type(harness.Esc)
	chat.SeeNo("Search the guide")
	chat.Type("/help buddy", harness.Enter)
	chat.See("Guide › Buddy")
	chat.Type(harness.Tab, harness.Enter)
	chat.See("Guide › Language")
}
