package run

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func wantsSummary(request fake.Request) bool {
	return strings.Contains(request.Messages[len(request.Messages)-1].Text, "about to be replaced by a summary")
}

// windowed refuses, as a real server does, a request of more than window tokens at four bytes each.
func windowed(window int, answer func(fake.Request) fake.Step) fake.Step {
	return fake.From(func(request fake.Request) fake.Step {
		if len(request.Body)/4 > window {
			return fake.Fail(400, "invalid_request_error", fmt.Sprintf("prompt is too long: %d tokens > %d maximum", len(request.Body)/4, window))
		}
		return answer(request)
	})
}

// reader reads a different part of a file at each of its steps, and then answers.
func reader(w *harness.World, steps, lines int) func(fake.Request) fake.Step {
	var file strings.Builder
	for i := range steps + lines {
		fmt.Fprintf(&file, "line %d of a file that says little, at some length\n", i+1)
	}
	w.Write("long.txt", file.String())
	var step atomic.Int64
	return func(request fake.Request) fake.Step {
		if wantsSummary(request) {
			return fake.Say(fmt.Sprintf("I have read to step %d.", step.Load()))
		}
		n := int(step.Add(1))
		if n > steps {
			return fake.Say("Done.")
		}
		return fake.Reply(fake.Say("Reading on."), fake.Call("read_file", fake.Args{"path": "long.txt", "line_range": []int{n, n + lines}}))
	}
}

// repeatedShare is how much of all that was sent repeated the start of the request before.
func repeatedShare(requests []fake.Request) float64 {
	size := func(messages []fake.Message) (bytes int) {
		for _, message := range messages {
			bytes += len(fmt.Sprint(message))
		}
		return bytes
	}
	sent, repeated := 0, 0
	for i, request := range requests {
		sent += len(request.System) + size(request.Messages)
		if i == 0 || request.System != requests[i-1].System || !slices.Equal(request.Tools, requests[i-1].Tools) {
			continue
		}
		same, before := 0, requests[i-1].Messages
		for same < min(len(before), len(request.Messages)) && reflect.DeepEqual(before[same], request.Messages[same]) {
			same++
		}
		repeated += len(request.System) + size(before[:same])
	}
	return float64(repeated) / float64(sent)
}

func TestALongTurnStaysInASmallWindow(t *testing.T) {
	const request = "Read long.txt, and never touch vendor/."
	w := harness.New(t)
	model := w.Model(fake.Chat)
	w.Profile("fake", model.URL, fake.Chat, "max_context_tokens: 32000")
	model.Otherwise(fake.From(reader(w, 500, 20)))

	harness.Equal(t, "answer", w.Run(e2e.Task(request, "--json")...).Answer().Result, "Done.")

	for i, sent := range model.Requests() {
		if !slices.Contains(sent.Texts(fake.User), request) || len(sent.Body)/4 > 32000 {
			t.Fatalf("request %d, of %d bytes, is too long or has lost the task", i, len(sent.Body))
		}
	}
	share := repeatedShare(model.Requests())
	if t.Logf("%.1f%% of %d requests repeats the one before", share*100, len(model.Requests())); share < 0.9 {
		t.Error("the provider's cache would be of too little use")
	}
}

func TestTheTaskTodosAndChangesSurviveInA16kWindow(t *testing.T) {
	e2e.EachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
		model := w.Model(format,
			fake.Reply(fake.Think("Plan first."), fake.Call("todo_write", fake.Args{"todos": []fake.Args{{"content": "polish the brass"}}})),
			fake.Call("write_file", fake.Args{"path": "made.txt", "content": "the first draft"}),
			e2e.Bash("touch by-command-$((6*7))"),
			fake.Say("Started."), fake.Say("The brass must wait."))
		w.Profile("fake", model.URL, format, "max_context_tokens: 16000")
		id := w.Run(e2e.Task("The first request", "--json")...).Answer().SessionID
		model.Otherwise(windowed(16000, reader(w, 120, 40)))

		run := w.Run(e2e.Task("The second request", "-s", id)...).OK()

		harness.Contains(t, run.Stderr, "Compacting the conversation", "Compacted from about")
		harness.Lacks(t, run.Stderr, "Warning")
		harness.Contains(t, e2e.AllText(e2e.LastRequest(model)), "The first request", "The second request", "polish the brass", "made.txt", "I have read to step")
		harness.Contains(t, e2e.AllText(e2e.LastRequest(model)), "- "+w.Path("by-command-42"))
		harness.Contains(t, w.Run("sessions", "show", id).OK().Stdout, "Started.", "line 3 of a file")
	})
}

func TestCompactByHandThenRecall(t *testing.T) {
	e2e.EachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
		model := w.Model(format, e2e.Bash("echo the code is $((6*7))"), fake.Say(strings.Repeat("Noted. ", 100)))
		id := w.Run(e2e.Task("Find the code", "--json")...).Answer().SessionID
		if slices.Contains(e2e.LastRequest(model).Tools, "recall_context") {
			t.Error("recall_context is offered with nothing to recall")
		}

		model.Then(fake.Say("A code was found."))
		w.Run(e2e.Task("/compact the door", "-s", id)...).OK()
		harness.Contains(t, e2e.AllText(e2e.LastRequest(model)), "focus on: the door", "the code is 42")
		harness.Contains(t, w.Run(e2e.Task("/compact", "-s", id, "--json")...).Fails(ports.CodeInvalidInput).Error, "nothing to compact")

		recall := func(args fake.Args) fake.Step { return fake.Call("recall_context", args) }
		model.Then(fake.Reply(recall(fake.Args{"question": "Which code?"}), recall(fake.Args{"compressed_context_id": 1}),
			recall(fake.Args{"compressed_context_id": "99"})), fake.Say("42."))
		w.Run(e2e.Task("What was it?", "-s", id)...).OK()
		resumed := e2e.AllText(model.Requests()[3])
		harness.Contains(t, resumed, "Find the code", "A code was found.")
		harness.Lacks(t, resumed, "the code is 42")
		results := e2e.ToolResults(t, model, 3)
		harness.Contains(t, results[0], "the code is 42")
		harness.Contains(t, results[1], "Find the code")
		harness.Contains(t, results[2], "there is no item")
	})
}

func TestAnOverflowTeachesTheWindowAndIsSentAgain(t *testing.T) {
	e2e.EachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
		model := w.Model(format)
		model.Otherwise(windowed(20000, reader(w, 80, 60)))

		run := w.Run(e2e.Task("Read it all")...).OK()

		harness.Contains(t, run.Stderr, "max_context_tokens: 20000")
		refused := slices.DeleteFunc(model.Requests(), func(r fake.Request) bool { return len(r.Body)/4 <= 20000 })
		harness.Equal(t, "requests over the window", len(refused), 1)
	})
}

func TestASummaryThatOverflowsIsAskedForWithLess(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat)
	model.Otherwise(fake.From(reader(w, 30, 60)))
	id := w.Run(e2e.Task("Read it all", "--json")...).Answer().SessionID
	model.Otherwise(windowed(16000, func(fake.Request) fake.Step { return fake.Say("In short: it is long.") }))

	run := w.Run(e2e.Task("/compact", "-s", id, "--events")...).OK()

	stored := harness.EventsOf[ports.ItemStored](run)
	harness.Equal(t, "summary", stored[len(stored)-1].Item.Compaction.Summary, "In short: it is long.")
}

func TestAnOverflowThatCompactionCannotCureEndsTheTurn(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat)
	model.Otherwise(fake.From(reader(w, 10, 60)))
	id := w.Run(e2e.Task("Read it all", "--json")...).Answer().SessionID
	before := len(model.Requests())
	model.Otherwise(fake.Fail(400, "invalid_request_error", "context_length_exceeded"))

	failure := w.Run(e2e.Task("And again", "-s", id, "--json")...).Fails(ports.CodeTurnFailed)

	harness.Contains(t, failure.Error, "does not fit the context window", "Compacting did not")
	if sent := len(model.Requests()) - before; sent > 5 {
		t.Errorf("%d requests were sent", sent)
	}
}

func TestAProfileTunesItsProgressNotes(t *testing.T) {
	w := harness.New(t)
	w.WriteConfig("agents/Terse.yaml", `name: Terse
tools: {builtins: [filesystem.read]}
compaction: {last_words_template: Name the last line., last_words_max_output_tokens: 300, phase4_side_call_token_budget: 14000}`)
	model := w.Model(fake.Chat)
	w.Profile("fake", model.URL, fake.Chat, "max_context_tokens: 16000")
	model.Otherwise(fake.From(reader(w, 300, 30)))

	w.Run("run", "Read it all", "-a", "Terse").OK()

	notes := slices.DeleteFunc(model.Requests(), func(r fake.Request) bool { return !wantsSummary(r) })
	harness.Equal(t, "notes within the budget", len(notes), 1)
	harness.Contains(t, e2e.AllText(notes[0]), "at most 200 words", "Name the last line.")
}

func TestACompactionThatGainsNothingIsPaidForButNotApplied(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat,
		fake.Reply(fake.Say("Hello."), fake.Usage(2000, 2)),
		fake.Reply(fake.Say("We have greeted each other."), fake.Usage(2200, 7)),
		fake.Say("Goodbye."))
	id := w.Run(e2e.Task("Hi", "--json")...).Answer().SessionID

	run := w.Run(e2e.Task("/compact", "-s", id)...).OK()

	harness.Contains(t, run.Stderr, "There is nothing to gain")
	harness.Lacks(t, run.Stderr, "Compacted from")
	harness.Contains(t, w.Run(e2e.Task("/usage", "-s", id)...).OK().Stdout, "4200")
	w.Run(e2e.Task("Bye", "-s", id)...).OK()
	harness.List(t, "replies", e2e.LastRequest(model).Texts(fake.Assistant), "Hello.")
	harness.Lacks(t, e2e.AllText(e2e.LastRequest(model)), "greeted")
}

func TestAnAutomaticCompactionThatGainsNothingIsNotTriedAtEveryStep(t *testing.T) {
	w := harness.New(t)
	w.WriteConfig("agents/Terse.yaml", "name: Terse\ntools: {builtins: [filesystem.read]}")
	model := w.Model(fake.Chat, fake.Say(strings.Repeat("Ready. ", 1300)))
	w.Profile("fake", model.URL, fake.Chat, "max_context_tokens: 32000")
	id := w.Run("run", "First", "-a", "Terse", "--json").Answer().SessionID
	read := reader(w, 8, 1)
	model.Otherwise(fake.From(func(request fake.Request) fake.Step {
		usage := fake.Usage(len(request.Body)/2, 5) // with so fine a tokenizer, a summary is longer than planned
		if wantsSummary(request) {
			return fake.Reply(fake.Say(strings.Repeat("At great length. ", 2000)), usage)
		}
		return fake.Reply(read(request), usage)
	}))

	run := w.Run("run", strings.Repeat("Read it. ", 3600), "-a", "Terse", "-s", id).OK()

	harness.Equal(t, "answer", run.Stdout, "Done.\n")
	harness.Equal(t, "warnings", strings.Count(run.Stderr, "There is nothing to gain"), 1)
	harness.Lacks(t, run.Stderr, "Compacted from")
	summaries := slices.DeleteFunc(model.Requests(), func(r fake.Request) bool { return !wantsSummary(r) })
	harness.Equal(t, "requests for a summary", len(summaries), 1)
}
