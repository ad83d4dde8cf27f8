//go:build unix

package chat

import (
	"strings"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const (
	buddyFile = "extras/buddy/companion.json"
	pip       = `{"name": "Pip", "species": "owl", "rarity": "rare", "traits": ["shy", "bold"], "turns": 3}`
)

func TestBuddyHatchesSpeaksAndIsMuted(t *testing.T) {
	w := harness.New(t)
	server := w.Model(fake.Chat, fake.Say("Noted."), fake.Say("Hoot \x1b]0;x\x07hoot"))
	chat := openChat(w)
	converse(chat, "A secret plan", "Noted.")
	chat.Type("/buddy pet", harness.Enter)
	chat.See("You have no buddy yet")
	harness.Equal(t, "requests before it hatched", len(server.Requests()), 1)

	chat.Type("/buddy hatch", harness.Enter)
	chat.See("Level 1", "5 more successful turns")
	chat.Type(harness.Esc, "/buddy hatch", harness.Enter)
	chat.See("has hatched already")
	chat.Type("/buddy name "+strings.Repeat("x", 25), harness.Enter)
	chat.See("1 to 24 characters")
	chat.Type("/buddy name Sir Hoots", harness.Enter)
	chat.See("now called Sir Hoots")

	chat.Type("/buddy pet", harness.Enter)
	chat.See("Hoot ", "hoot")
	harness.Lacks(t, chat.Raw(), "\x1b]0;x")
	harness.Contains(t, server.Requests()[1].System, "Sir Hoots")
	harness.Lacks(t, string(server.Requests()[1].Body), "secret")

	chat.Type("/buddy mute", harness.Enter)
	chat.See("is muted")
	chat.Type("/buddy pet", harness.Enter)
	chat.See("wiggles happily")
	harness.Equal(t, "requests", len(server.Requests()), 2)
}

func TestBuddyGrowsWithSuccessfulTurnsOfAnyFrontEnd(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("One."), fake.Fail(400, "invalid_request_error", "No."), fake.Say("Two."))
	w.WriteConfig(buddyFile, "\ufeff"+pip+"\r\n")
	w.Run("run", "Go", "-a", "Code").OK()
	w.Run("run", "Go", "-a", "Code").Exits(1)
	chat := openChat(w)
	chat.Resize(130, 30)
	chat.See("Pip", "rare owl", "Level 1")
	chat.Type("Go", harness.Enter)
	chat.See("Level 2")
}

func TestBuddyModelIsAProfileOrAModelID(t *testing.T) {
	for setting, elsewhere := range map[string]bool{"other": true, "tiny-1": false} {
		t.Run(setting, func(t *testing.T) {
			w := harness.New(t)
			server, other := w.Model(fake.Chat, fake.Say("Hoot!")), w.Serve(fake.Say("Hoot!"))
			w.Profile("other", other.URL, fake.Chat)
			w.WriteConfig(buddyFile, pip)
			w.Run("config", "set", "model.role.buddy_model_id", setting).OK()
			chat := openChat(w)
			chat.Type("/buddy pet", harness.Enter)
			chat.See("Hoot!")
			if elsewhere {
				harness.Equal(t, "requests to the buddy model", len(other.Requests()), 1)
			} else {
				harness.Equal(t, "the model", server.Requests()[0].Model, setting)
			}
		})
	}
}

func TestBuddyFileThatCannotBeReadIsKept(t *testing.T) {
	for content, cause := range map[string]string{`{"name": "Pip",`: "JSON", `{"name": "Pip"}`: "species", pip + strings.Repeat(" ", 16<<10): "larger"} {
		t.Run(cause, func(t *testing.T) {
			w := harness.New(t)
			w.Model(fake.Chat, fake.Say("Noted."))
			path := w.WriteConfig(buddyFile, content)
			chat := openChat(w)
			converse(chat, "Go", "Noted.")
			chat.Type("/buddy hatch", harness.Enter)
			chat.See(cause)
			harness.Equal(t, "the file", w.Read(path), content)
		})
	}
}
