package run

import (
	"os"
	"slices"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestASessionKilledDuringACallCanBeCompacted(t *testing.T) {
	e2e.EachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
		asleep := fake.Reply(fake.Say(strings.Repeat("So tired. ", 100)), fake.Call("sleep", fake.Args{"seconds": 600}))
		model := w.Model(format, asleep, fake.Say("It was asleep."), fake.Say("Back."))
		process := w.Start(e2e.Task("Go", "--events")...)
		process.AwaitOutput(`"call_started"`)
		process.Signal(os.Kill)
		id := process.Wait().Session().ID

		w.Run(e2e.Task("/compact", "-s", id)...).OK()
		w.Run(e2e.Task("Again", "-s", id)...).OK()

		harness.Contains(t, e2e.AllText(model.Requests()[1]), "interrupted")
		harness.Contains(t, e2e.AllText(e2e.LastRequest(model)), "It was asleep.")
	})
}

func TestAServerThatCountsNothingIsCompactedInTimeAndKeepsItsRules(t *testing.T) {
	w := harness.New(t)
	w.Write("AGENTS.md", "Indent with tabs.\n")
	model := w.Model(fake.Chat, fake.Say("Ready."))
	w.Profile("fake", model.URL, fake.Chat, "max_context_tokens: 16000")
	id := w.Run(e2e.Task("First", "--json")...).Answer().SessionID
	w.Write("AGENTS.md", "Indent with spaces.\n")
	read := reader(w, 40, 60)
	model.Otherwise(windowed(16000, func(request fake.Request) fake.Step { return fake.Reply(read(request), fake.Usage(0, 0)) }))

	run := w.Run(e2e.Task("Read it all", "-s", id, "--approval", "plan")...).OK()

	harness.Contains(t, run.Stderr, "Compacted from about")
	overflowed := slices.ContainsFunc(model.Requests(), func(r fake.Request) bool { return len(r.Body)/4 > 16000 })
	harness.Equal(t, "a request was over the window", overflowed, false)

	w.Run(e2e.Task("/compact", "-s", id, "--approval", "plan")...).OK()
	w.Run(e2e.Task("Go on", "-s", id, "--approval", "plan")...).OK()
	harness.Contains(t, e2e.AllText(e2e.LastRequest(model)), "Read it all", "Indent with spaces.", "lan mode")
}

func TestTheSizesAroundACompactionAreOnOneScale(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat)
	model.Otherwise(fake.From(reader(w, 2, 40)))
	id := w.Run(e2e.Task("Read", "--json")...).Answer().SessionID
	model.Then(fake.From(func(request fake.Request) fake.Step { // a tokenizer that is twice as fine
		return fake.Reply(fake.Say("It was read."), fake.Usage(len(request.Body)/2, 5))
	}))

	stored := harness.EventsOf[ports.ItemStored](w.Run(e2e.Task("/compact", "-s", id, "--events")...).OK())

	if c := stored[len(stored)-1].Item.Compaction; c.TokensAfter >= c.TokensBefore {
		t.Errorf("compacted from %d tokens to %d", c.TokensBefore, c.TokensAfter)
	}
}

func TestPrefixSurvivesEverySwitchOfMode(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Messages)
	model.Otherwise(fake.Say("Done."))
	id := w.Run(e2e.Task("First", "--json")...).Answer().SessionID

	for _, mode := range []string{"plan", "manual", "auto", "plan", "bypass"} {
		w.Run(e2e.Task("Next", "-s", id, "--approval", mode)...).OK()
	}

	e2e.RequireStablePrefix(t, model.Requests())
}
