//go:build unix

package session_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"icode/ports"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func command(line string) fake.Step {
	return fake.From(func(request fake.Request) fake.Step {
		for _, name := range request.Tools {
			if name == "bash" || name == "sh" {
				return fake.Call(name, fake.Args{"command": line})
			}
		}
		return fake.Say("There is no shell.")
	})
}

func (b *bench) has(name string) bool {
	_, err := os.Stat(filepath.Join(b.dir, name))
	return err == nil
}

// finishUnasked waits for the end of the turn.
func (b *bench) finishUnasked() {
	b.t.Helper()
	for {
		switch event, ok := b.next(); event := event.(type) {
		case ports.QuestionOpened:
			b.t.Fatalf("asked about %+v", event.Approval)
		case ports.TurnEnded:
			return
		default:
			if !ok {
				b.t.Fatal("the session closed")
			}
		}
	}
}

func TestApprovalCanBeDeclinedEditedOrGivenOnce(t *testing.T) {
	b := open(t, ports.OpenOptions{}, command("touch a"), command("touch a"), command("touch c"), command("touch c"), fake.Say("Done."))
	b.do(ports.Prompt{Text: "Go"})
	for _, answer := range []ports.Answer{
		{Reason: "not that name"},
		{Verdict: ports.AllowOnce, Arguments: `{"command": "touch b"}`},
		{Verdict: ports.AllowOnce},
		{},
	} {
		question := await[ports.QuestionOpened](b).Question
		harness.Equal(t, "id", question.ID, question.Approval.Call.ID)
		answer.QuestionID = question.ID
		b.do(answer)
	}
	b.finishUnasked()

	harness.List(t, "a, b and c", []bool{b.has("a"), b.has("b"), b.has("c")}, false, true, true)
	harness.Contains(t, b.sent(fake.Tool), "not that name", "changed the arguments")
}

func TestApprovalRulesOutliveAReconfigure(t *testing.T) {
	for _, verdict := range []ports.Verdict{ports.AllowForSession, ports.AllowForProject} {
		t.Run(string(verdict), func(t *testing.T) {
			b := open(t, ports.OpenOptions{}, command("ls && touch a"), fake.Say("Done."), command("touch a"), fake.Say("Done."))
			b.do(ports.Prompt{Text: "Go"})
			question := await[ports.QuestionOpened](b).Question
			harness.List(t, "rules", question.Approval.Rules, "touch a")
			b.do(ports.Answer{QuestionID: question.ID, Verdict: verdict})
			b.finishUnasked()
			harness.Must(t, os.Remove(filepath.Join(b.dir, "a")))

			b.do(ports.Reconfigure{Model: "openai/second"})
			b.do(ports.Prompt{Text: "Again"})
			b.finishUnasked()
			harness.Equal(t, "it ran again", b.has("a"), true)
		})
	}
}

func TestApprovalsComeOneAtATime(t *testing.T) {
	read := func(name string) fake.Step { return fake.Call("read_file", fake.Args{"path": name}) }
	b := open(t, ports.OpenOptions{}, fake.Reply(read(".env"), read(".netrc"), read(".npmrc")), fake.Say("Done."))
	b.do(ports.Prompt{Text: "Go"})
	for range 3 {
		id := await[ports.QuestionOpened](b).ID
		b.do(ports.Answer{QuestionID: id})
		harness.Equal(t, "closed", await[ports.QuestionClosed](b).ID, id)
	}
	b.finishUnasked()
}

func TestApprovalInAutoModeShowsTheReview(t *testing.T) {
	hold := make(chan struct{})
	ruling := func(safe bool) fake.Step {
		return fake.From(func(request fake.Request) fake.Step {
			var record struct{ Check string }
			_ = json.Unmarshal([]byte(request.Texts(fake.User)[0]), &record)
			return fake.Reply(fake.Stall(hold), fake.Say(fmt.Sprintf(`{"check": %q, "reason": "So.", "safe": %t}`, record.Check, safe)))
		})
	}
	b := open(t, ports.OpenOptions{Mode: ports.ModeAuto}, command("touch a"), ruling(true), command("touch b"), ruling(false), fake.Say("Done."))
	b.do(ports.Prompt{Text: "Go"})
	var question ports.Question
	for _, want := range []ports.Review{ports.ReviewPassed, ports.ReviewFlagged} {
		harness.Equal(t, "review", await[ports.QuestionOpened](b).Approval.Review, ports.ReviewPending)
		hold <- struct{}{}
		question = await[ports.QuestionOpened](b).Question
		harness.Equal(t, "review", question.Approval.Review, want)
	}
	b.do(ports.Answer{QuestionID: question.ID})
	b.finishUnasked()
	harness.List(t, "a and b", []bool{b.has("a"), b.has("b")}, true, false)
}

func TestApprovalEndsWithItsTurn(t *testing.T) {
	b := open(t, ports.OpenOptions{Mode: ports.ModeAuto}, command("touch a"), fake.Stall(nil))
	b.do(ports.Prompt{Text: "Go"})
	await[ports.QuestionOpened](b)
	b.do(ports.Cancel{})
	await[ports.QuestionClosed](b)
	harness.Equal(t, "outcome", await[ports.TurnEnded](b).Outcome, ports.TurnInterrupted)
	harness.Equal(t, "it ran", b.has("a"), false)
}

func TestAnEditedRuleIsRefusedUntilItCoversTheCall(t *testing.T) {
	b := open(t, ports.OpenOptions{}, command("touch a"), command("touch b"), fake.Say("Done."))
	b.do(ports.Prompt{Text: "Go"})
	answer := ports.Answer{QuestionID: await[ports.QuestionOpened](b).ID, Verdict: ports.AllowForSession}
	answer.Rules = []string{"rm *"}
	b.refuses(answer, ports.CodeInvalidInput)
	answer.Rules = []string{"touch *"}
	b.do(answer)
	b.finishUnasked()
	harness.Equal(t, "both ran", b.has("a") && b.has("b"), true)
}

func TestPlanModeAsksAboutAnUnknownCommandAndOffersNoAnswerAsAPlan(t *testing.T) {
	b := open(t, ports.OpenOptions{Mode: ports.ModePlan}, command("sh -c 'echo $((6*7))'"), fake.Say("It is 42."))
	b.do(ports.Prompt{Text: "Go"})
	question := await[ports.QuestionOpened](b)
	harness.Contains(t, question.Approval.Reason, "plan mode")
	b.do(ports.Answer{QuestionID: question.ID, Verdict: ports.AllowOnce})
	b.finishUnasked()
	harness.Contains(t, b.sent(fake.Tool), "42")
}
