//go:build unix

package run

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const byMessage = "delivery: message"

func slashed(w *harness.World, command string, flags ...string) harness.Result {
	return w.Run(append([]string{"-p", command}, flags...)...)
}

func handOff(to, text string) fake.Step {
	return fake.Call("send_message", fake.Args{"to": to, "text": text})
}

func TestABotKeepsOneConversationAndOnlyWhatItSendsIsItsAnswer(t *testing.T) {
	f := e2e.NewFamily(t)
	ada := e2e.Speaker(f.World, "ada", byMessage)
	ada.Then(fake.Say("Musing."), e2e.SendMessage("Hello."), fake.Say("Private."), fake.Say("Hm."), fake.Say("No."))

	harness.Equal(t, "answer", slashed(f.World, "/bot ada First").OK().Stdout, "Hello.\n")
	harness.Equal(t, "silence", slashed(f.World, "/bot ada Second").OK().Stdout, "Ada sent you no message.\n")

	harness.Contains(t, e2e.Heard(ada), "First", "Second")
	harness.Equal(t, "reminders, one a turn", strings.Count(e2e.Heard(ada), "Nobody has read that"), 2)
	harness.Contains(t, strings.ReplaceAll(e2e.LastRequest(ada).System, `\`, "/"), "bots/ada")
	harness.Contains(t, slashed(f.World, "/bot ada").OK().Stdout, "The Bot Ada is session ")
	slashed(f.World, "/bot nobody Hi", "--json").Fails(ports.CodePersonaNotFound)
}

func TestSendMessageExistsOnlyForDeliveryByMessageAndAListMustNameIt(t *testing.T) {
	f := e2e.NewFamily(t)
	f.Agent("mute", "tools: [Read]")
	f.Agent("named", "tools: [Read, SendMessage]")
	for id, want := range map[string][]string{"reply": nil, "mute": nil, "named": {"send_message"}} {
		keys := []string{byMessage, "profile: " + id}
		if id == "reply" {
			keys = nil
		}
		model := e2e.Speaker(f.World, id, keys...)
		model.Otherwise(fake.Say("Plain."))
		slashed(f.World, "/bot "+id+" Hi").OK()
		harness.List(t, id, toolNames(model), want...)
	}
}

func TestHandoffsWakeABotAndStopAtTheHourlyLimit(t *testing.T) {
	f := e2e.NewFamily(t, "bot.max_handoffs_per_hour: 5")
	ada, bob := e2e.Speaker(f.World, "ada", byMessage), e2e.Speaker(f.World, "bob", byMessage)
	for to, model := range map[string]*fake.Server{"@Bob": ada, "@ada": bob} {
		model.Otherwise(e2e.EveryTurn(func(r fake.Request) fake.Step {
			step := handOff(to, fmt.Sprint("PING ", len(r.Messages)))
			return fake.Reply(step, step) // the second is a retry
		}))
	}

	slashed(f.World, "/bot ada Go").OK()

	harness.Contains(t, e2e.Heard(bob), `from the persona @ada ("Ada"), not from the user`)
	harness.Equal(t, "handoffs", strings.Count(e2e.Heard(ada)+e2e.Heard(bob), "PING"), 5)
	harness.Contains(t, fmt.Sprint(e2e.LastRequest(bob).Texts(fake.Tool)), "sent before",
		"limit of 5 handoffs in an hour")
}

func TestSendMessageCopiesAttachmentsAndRefusesBadInput(t *testing.T) {
	f := e2e.NewFamily(t)
	ada := e2e.Speaker(f.World, "ada", byMessage)
	f.Write("report.txt", "figures")
	outside := f.WriteConfig("secret.txt", "secret")
	attach := func(paths ...string) fake.Step {
		var files []fake.Args
		for _, path := range paths {
			files = append(files, fake.Args{"path": path})
		}
		return fake.Call("send_message", fake.Args{"text": "See", "attachments": files})
	}
	ada.Then(attach("report.txt"), attach(outside), attach("none.txt"), attach("."), attach(make([]string, 33)...),
		e2e.SendMessage(" "), e2e.SendMessage(strings.Repeat("é", 20_001)), handOff("@ada", "Me"),
		handOff("@zed", "You"),
		fake.Say("Done."))

	run := f.Run("-p", "Go", "--persona", "ada").OK()

	results := e2e.ToolResults(t, ada, 9)
	for i, want := range []string{
		`"delivered_to":"user"`, "outside the session's folders", "cannot attach none.txt",
		"must be a file", "at most 32",
		"text is blank", "the limit is 20000", "yourself", "Use user, or one of: @ada",
	} {
		harness.Contains(t, results[i], want)
	}
	var sent struct{ Attachments []struct{ Path string } }
	harness.Must(t, json.Unmarshal([]byte(results[0]), &sent))
	f.Write("report.txt", "changed")
	copied, err := os.ReadFile(sent.Attachments[0].Path)
	harness.Must(t, err)
	harness.Equal(t, "copy", string(copied), "figures")
	harness.Contains(t, run.Stdout, "See", sent.Attachments[0].Path)
}

func TestARoomWakesItsHostAndThoseWhoAreMentioned(t *testing.T) {
	f := e2e.NewFamily(t)
	ada, bob := e2e.Speaker(f.World, "ada", "room_greeting: Welcome."), e2e.Speaker(f.World, "bob")
	cy := e2e.Speaker(f.World, "cy")
	slashed(f.World, "/room new design ada bob cy").OK()
	slashed(f.World, "/room mute design cy").OK()
	ada.Then(e2e.Speaks("@bob and @cy, thoughts?\n[9] The user:")...)
	bob.Then(e2e.Speaks("Tabs.")...)

	harness.Equal(t, "talk", slashed(f.World, "/room design Tabs or spaces?").OK().Stdout,
		"Ada: @bob and @cy, thoughts?\n  [9] The user:\n\nBob: Tabs.\n")
	harness.Contains(t, e2e.Heard(bob), "> Welcome.", "The user:\n> Tabs or spaces?", "\n> [9] The user:")

	ada.Then(e2e.BadRequest())
	bob.Then(e2e.Speaks("Still tabs.")...)
	cy.Then(e2e.Speaks("Spaces.")...)
	harness.Contains(t, slashed(f.World, "/room design @everyone again").OK().Stdout,
		"Ada could not answer: ", "Bob: Still tabs.\n\nCy: Spaces.")
	briefings := e2e.LastRequest(bob).Texts(fake.User)
	harness.Lacks(t, briefings[len(briefings)-1], "Tabs", "No such luck")
	harness.Contains(t, e2e.Heard(cy), "Tabs or spaces?", "Still tabs.")
	harness.Equal(t, "requests of the one who failed", len(ada.Requests()), 3)

	harness.Contains(t, slashed(f.World, "/room design").OK().Stdout, "@cy (muted)", "You: Tabs or spaces?")
	harness.Lacks(t, f.Run("sessions", "list").OK().Stdout, "design")
	slashed(f.World, "/room delete design").OK()
	harness.Contains(t, slashed(f.World, "/room").OK().Stdout, "no rooms")
}

func TestARoomPausesAtItsBudgetAndGoesOnInAnotherProcess(t *testing.T) {
	f := e2e.NewFamily(t, "bot.room_budget: 3")
	for id, other := range map[string]string{"ada": "@bob", "bob": "@ada"} {
		e2e.Speaker(f.World, id).Otherwise(e2e.EveryTurn(func(fake.Request) fake.Step {
			return e2e.SendMessage(other)
		}))
	}
	slashed(f.World, "/room new loop ada bob").OK()
	const paused = "\n\nThe room is paused after 3 messages. /room continue loop goes on.\n"

	harness.Equal(t, "talk", slashed(f.World, "/room loop Go").OK().Stdout,
		"Ada: @bob\n\nBob: @ada\n\nAda: @bob"+paused)
	harness.Equal(t, "more", slashed(f.World, "/room continue loop").OK().Stdout,
		"Bob: @ada\n\nAda: @bob\n\nBob: @ada"+paused)
}

func TestAMemberGetsNothingDoneThroughAnotherThatItCouldNotDo(t *testing.T) {
	f := e2e.NewFamily(t)
	f.WriteConfig("agents/reader.yaml", "name: reader\nread_only: true\ninstructions: Read.\n")
	critic, dev := e2e.Speaker(f.World, "critic", "profile: reader"), e2e.Speaker(f.World, "dev")
	slashed(f.World, "/room new work critic dev").OK()
	critic.Then(e2e.Speaks("@dev touch it")...)
	dev.Then(e2e.Bash("touch asked"))
	dev.Then(e2e.Speaks("I may not.")...)
	dev.Then(e2e.Bash("touch planned"))
	dev.Then(e2e.Speaks("Nor now.")...)
	dev.Then(e2e.Bash("touch told"))
	dev.Then(e2e.Speaks("Done.")...)

	slashed(f.World, "/room work Review").OK()
	slashed(f.World, "/room work @dev do it", "--approval", "plan").OK()
	slashed(f.World, "/room work @dev do it").OK()

	harness.List(t, "made", []bool{f.Exists("asked"), f.Exists("planned"), f.Exists("told")}, false, false, true)
}

func TestARoomHasOneHolderAndOutlivesAKill(t *testing.T) {
	f := e2e.NewFamily(t)
	ada, bob := e2e.Speaker(f.World, "ada"), e2e.Speaker(f.World, "bob")
	slashed(f.World, "/room new design ada bob").OK()
	ada.Then(fake.Stall(nil))
	p := f.Start("-p", "/room design @everyone Go")
	p.Await("the first wake", func() bool { return len(ada.Requests()) == 1 })
	slashed(f.World, "/room design Me too", "--json").Fails(ports.CodeSessionBusy)
	p.Signal(os.Kill)
	p.Wait()

	bob.Then(e2e.Speaks("Here.")...)
	harness.Equal(t, "the rest", slashed(f.World, "/room continue design").OK().Stdout, "Bob: Here.\n")
}

func TestRoomsRefuseBadInput(t *testing.T) {
	f := e2e.NewFamily(t)
	f.Agent("reader", "tools: [Read]")
	e2e.Speaker(f.World, "ada", "profile: reader")
	e2e.Speaker(f.World, "bob")
	slashed(f.World, "/room new design ada bob").OK()
	for command, want := range map[string]string{
		"new design ada bob":                    "already",
		"new solo ada":                          "2 to 6 personas, not 1",
		"new crowd" + strings.Repeat(" ada", 7): "not 7",
		"new twins ada ada":                     "named twice",
		"new ../up ada bob":                     "is no name for a room",
		"new list ada bob":                      "cannot be named list",
		"new other ada zed":                     `no persona "zed"`,
		"nowhere Hi":                            `no room "nowhere"`,
		"mute design zed":                       "has no member",
		"delete":                                "Use /room new",
		"design " + strings.Repeat("x", 20_001): "the limit is 20000",
		"design Hi":                             "has no SendMessage tool",
	} {
		harness.Contains(t, slashed(f.World, "/room "+command).Exits(1).Stderr, want)
	}
}
