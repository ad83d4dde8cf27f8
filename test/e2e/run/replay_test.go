package run

import (
	"net/http"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// The fake refuses blank text, bad signatures and bare reasoning ids, so these
// tests also show that none is sent.

func TestBlankRepliesAndSilentToolsAreReplayedLegally(t *testing.T) {
	e2e.EachWire(t, func(t *testing.T, w *harness.World, model *fake.Server) {
		w.Write("empty.txt", "")
		model.Then(fake.Reply(fake.Say(" \n"), e2e.Bash("true"), e2e.ReadFile("empty.txt")))
		model.Otherwise(fake.Reply(fake.Think("Nothing to add."), fake.Say("\n")))
		id := w.Run(e2e.Task("First", "--events")...).Session().ID
		model.Otherwise(fake.Say("Here."))

		harness.Equal(t, "answer", w.Run(e2e.Task("Second", "--json", "-s", id)...).Answer().Result, "Here.")
		e2e.ToolResults(t, model, 2)
	})
}

func TestReasoningIsReplayedInOrderAlsoAfterResuming(t *testing.T) {
	e2e.EachWire(t, func(t *testing.T, w *harness.World, model *fake.Server) {
		model.Then(
			fake.Reply(fake.Think("First — <a> thought.\n"), fake.ThinkSecretly(), e2e.Bash("echo 1")),
			fake.Reply(fake.Think("Second."), e2e.Bash("echo 2")),
			fake.Say("Done."), fake.Say("Still done."))

		id := w.Run(e2e.Task("Go", "--json")...).Answer().SessionID
		w.Run(e2e.Task("Again", "-s", id)...).OK()

		for _, request := range model.Requests()[2:] {
			if request.Format == fake.Chat {
				harness.List(t, "reasoning", request.Reasoning(), "First — <a> thought.\n", "Second.")
			} else {
				harness.List(t, "reasoning", request.Reasoning(), "First — <a> thought.\n", "", "Second.")
			}
			if request.Format == fake.Responses {
				harness.Contains(t, string(request.Body), `"store":false`, `"encrypted_content"`)
			}
		}
	})
}

func TestThinkingIsDroppedForAnotherModel(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Messages, fake.Reply(fake.Think("Hm."), fake.ThinkSecretly(), fake.Say("One.")), fake.Say("Two."))
	w.Profile("other", model.URL, fake.Messages)

	id := w.Run(e2e.Task("Go", "--json")...).Answer().SessionID
	w.Run(e2e.Task("Again", "-s", id, "-m", "other")...).OK()

	harness.List(t, "reasoning", e2e.LastRequest(model).Reasoning())
}

func TestRefusedSignatureIsDroppedAndRetriedOnce(t *testing.T) {
	w := harness.New(t)
	refuse := fake.Fail(http.StatusBadRequest, "invalid_request_error", "messages.1.content.0: Invalid `signature` in `thinking` block")
	model := w.Model(fake.Messages, fake.Reply(fake.Think("Hm."), e2e.Bash("true")), refuse, refuse, refuse)

	w.Run(e2e.Task("Go")...).Exits(1)

	harness.Equal(t, "requests", len(model.Requests()), 4) // the last is the history as plain text
	harness.List(t, "reasoning", model.Requests()[2].Reasoning())
}

func TestThoughtSignatureIsEchoedOnItsCall(t *testing.T) {
	w := harness.New(t)
	const extra = `"extra_content":{"google":{"thought_signature":"c2ln"}}`
	model := w.Model(fake.Chat,
		chatCalls("tool_calls", `{"index":0,"id":"a","type":"function","function":{"name":"bash","arguments":"{\"command\":\"true\"}"},`+extra+`}`),
		fake.Say("One."), fake.Say("Two."))

	id := w.Run(e2e.Task("Go", "--json")...).Answer().SessionID
	w.Run(e2e.Task("Again", "-s", id)...).OK()

	for _, request := range model.Requests()[1:] {
		harness.Equal(t, "signatures", strings.Count(string(request.Body), extra), 1)
	}
}
