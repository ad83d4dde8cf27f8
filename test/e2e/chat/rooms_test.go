//go:build unix

package chat

import (
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestARoomInTheChatAsksPausesAndStops(t *testing.T) {
	f := e2e.NewFamily(t, "bot.room_budget: 2")
	ada, bob := e2e.Speaker(f.World, "ada"), e2e.Speaker(f.World, "bob")
	ada.Then(e2e.Speaks("@bob, make it")...)
	bob.Then(e2e.Bash("touch made"))
	bob.Then(e2e.Speaks("It is **made**, @ada")...)
	release := make(chan struct{})
	ada.Then(fake.Reply(fake.Stall(release), e2e.SendMessage("Thanks, @bob")), fake.Say("Sent."))
	bob.Then(fake.Stall(nil))
	c := f.Chat()
	c.See("Ask anything")

	c.Type("/room new design ada bob", harness.Enter)
	c.See("Room design", "Ada @ada host", "Nothing has been said")
	c.Type("Go", harness.Enter)
	c.See("@bob, make it", "touch made")
	decide(c, " Allow ")
	c.See("It is made, @ada", "2 of 2 messages", "Paused at the message limit", "next: Ada")
	harness.Equal(t, "made", f.Exists("made"), true)
	c.Type(dashboardKey)
	c.See("Dashboard")
	c.SeeNo("2 of 2 messages")
	c.Type(dashboardKey)
	c.See("2 of 2 messages")

	c.Type(harness.Ctrl('p'))
	c.See("Ada is at work", "0 of 2 messages")
	c.Type(harness.Ctrl('p'))
	c.See("Paused")
	close(release)
	c.See("Thanks, @bob")
	c.SeeNo("is at work")
	harness.Equal(t, "requests of one mentioned in a pause", len(bob.Requests()), 3)

	c.Type("@b", harness.Tab, "more", harness.Enter)
	c.See("@bob more", "Bob is at work")
	c.Type(harness.Esc)
	c.See("Paused", "Esc leave")
	c.Type(harness.Esc)
	c.SeeNo("Room design")
	harness.Eventually(t, "the room's release", func() bool { return f.Run("-p", "/room mute design bob").Status == 0 })
}

func TestTheChatGoesToABotAndShowsWhatItSends(t *testing.T) {
	f := e2e.NewFamily(t)
	ada := e2e.Speaker(f.World, "ada", "delivery: message")
	ada.Then(e2e.Speaks("First line.\n\nSecond **line**.")...)
	bob := e2e.Speaker(f.World, "bob", "delivery: message")
	bob.Then(fake.Call("send_message", fake.Args{"to": "@ada", "text": "Over to you"}), fake.Say("Sent."))
	ada.Then(e2e.Speaks("Taken over.")...)
	c := f.Chat()
	c.See("Ask anything")

	c.Type("/bot ada Hello", harness.Enter)
	c.See("Ada (Bot)", "Hello", "Second line.")

	f.Run("-p", "/bot bob Hand it over").OK()
	c.See("From the persona @bob", "Over to you", "Taken over.")
	c.SeeNo("not from the user")
}

func TestAThreadThatTheChatStartsAsksThere(t *testing.T) {
	f := e2e.NewFamily(t, "thread_communication.enabled: true")
	f.Main.Then(fake.Call("thread_create", fake.Args{"prompt": "Side job", "model_alias": "small"}), fake.Say("Started."))
	f.Child.Then(e2e.Bash("touch made"), fake.Say("It is made."))
	c := f.Chat("Go ahead")
	c.See("Started.")
	harness.Eventually(t, "the thread's request", func() bool { return len(f.Child.Requests()) == 1 })

	c.Type("/resume "+strings.Fields(e2e.ToolResults(t, f.Main, 1)[0])[1], harness.Enter)
	c.See("touch made")
	decide(c, " Allow ")
	c.See("From thread", "It is made.")
	harness.Equal(t, "made", f.Exists("made"), true)
}
