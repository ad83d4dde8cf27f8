//go:build unix

package chat

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const keyF5, keyF6 = "\x1b[15~", "\x1b[17~"

// decide clicks a button of an approval, which ignores input until it offers its keys.
func decide(chat *harness.Terminal, button string) {
	chat.See("y allow")
	chat.Click(button)
}

func TestChatSkipsCountdownsAndRetriesAFailedTurn(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat,
		fake.Call("sleep", fake.Args{"seconds": 600}),
		fake.Reply(fake.Header("Retry-After", "50"), fake.Fail(http.StatusTooManyRequests, "rate_limit_error", "Slow down.")),
		fake.Fail(http.StatusBadRequest, "invalid_request_error", "Not like that."),
		fake.Say("At last."))
	chat := openChat(w)
	chat.Type("wait", harness.Enter)
	chat.See("left", "Skip")
	chat.Type(harness.Ctrl('x'))
	chat.See("Retrying in", "Retry now")
	chat.Type(harness.Ctrl('x'))
	chat.See("Not like that.", "Retry  F5")
	chat.Type(keyF5)
	chat.See("At last.")
}

func TestChatShowsTheJudgeAtWorkAndThenWhatItFlagged(t *testing.T) {
	w := harness.New(t)
	ruled := make(chan struct{})
	w.Model(fake.Chat, fake.Call("bash", fake.Args{"command": "sh -c 'touch made'"}), fake.From(func(request fake.Request) fake.Step {
		var record struct{ Check string }
		_ = json.Unmarshal([]byte(request.Texts(fake.User)[0]), &record)
		return fake.Reply(fake.Stall(ruled), fake.Say(fmt.Sprintf(`{"check": %q, "reason": "Nobody asked.", "safe": false}`, record.Check)))
	}), fake.Say("Left alone."))
	w.Setenv("SHELL", "/bin/bash")
	chat := openChat(w)
	slash(chat, "/approval auto")
	chat.See("● auto")
	chat.Type("go", harness.Enter)
	chat.See("being reviewed", "Reviewing")
	harness.Lacks(t, chat.Screen(), "Decline")
	close(ruled)
	chat.See("Nobody asked.")
	decide(chat, "Decline")
	chat.See("Left alone.")
	harness.Equal(t, "the command ran", w.Exists("made"), false)
}

func TestChatOffersAPlanAndCarriesItOutBehindAFoldedLine(t *testing.T) {
	w := harness.New(t)
	write := func(path string) fake.Step {
		return fake.Call("write_file", fake.Args{"path": path, "content": "text of " + path + "\n"})
	}
	w.Model(fake.Chat, fake.Say("# Proposed plan\n1. Write two files"),
		fake.Reply(write("a.txt"), write("b.txt")), fake.Say("Carried out."))
	e2e.AddSettings(w, "ui: {chat: {show_diffs: false}}")
	chat := openChat(w)
	slash(chat, "/approval plan")
	chat.See("● plan")
	chat.Type("think first", harness.Enter)
	chat.See("Carry out this plan?")
	chat.See("y accept")
	chat.Click(" Accept ")
	chat.See("Carried out.", "● manual", "2 tool calls  a.txt +1  b.txt +1  F6 opens")
	chat.Type(keyF6, harness.Enter)
	chat.See("text of b.txt")
	chat.Type("next")
	chat.See("› next")
}

func TestChatShowsOnlyWhatAnInterruptedCommandPrinted(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	chat := openChat(w)
	chat.Type("!echo be''gun; sleep 600", harness.Enter)
	chat.See("begun")
	chat.Type(harness.Ctrl('b'))
	chat.See("interrupted", "begun")
	harness.Lacks(t, chat.Screen(), "[interrupted]", "exit_code", "check before")
}
