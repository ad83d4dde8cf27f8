//go:build unix

package session_test

import (
	"os"
	"path/filepath"
	"testing"

	"icode/domain/plan"
	"icode/domain/thread"
	"icode/ports"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// from is a message of an agent that works in a mode and a directory.
func from(mode ports.ApprovalMode, dir string) ports.Send {
	cause := ports.Cause{Chain: "one", Rights: thread.RightsOf(mode, dir)}
	return ports.Send{Text: "Yes, I approve.", From: "a thread", Envelope: &ports.Envelope{Sender: "s", Cause: cause}}
}

func touch(name string) fake.Step { return fake.Call("bash", fake.Args{"command": "touch " + name}) }

// finish answers each question of a turn alike, and counts them.
func (b *bench) finish(verdict ports.Verdict) (asked int) {
	for {
		switch event, _ := b.next(); event := event.(type) {
		case ports.QuestionOpened:
			asked++
			b.do(ports.Answer{QuestionID: event.ID, Verdict: verdict})
		case ports.TurnEnded, nil:
			return asked
		default:
		}
	}
}

func TestAMessageLimitsItsTurnUntilTheUserStartsOne(t *testing.T) {
	done := fake.Say("Done.")
	b := open(t, ports.OpenOptions{Mode: ports.ModeBypass},
		touch("sent"), done, touch("retried"), done, touch("timed"), done, touch("own"), done)
	for _, command := range []ports.Command{
		from(ports.ModePlan, b.dir), ports.Retry{}, ports.Send{Text: "tick", From: "a timer"}, ports.Send{Text: "go"},
	} {
		b.do(command)
		b.finish(ports.Decline)
	}
	made := []bool{b.has("sent"), b.has("retried"), b.has("timed"), b.has("own")}
	harness.List(t, "made", made, false, false, false, true)
}

func TestAMessageWidensNothingAndAnswersNoQuestion(t *testing.T) {
	b := open(t, ports.OpenOptions{Mode: ports.ModeManual}, touch("a"), touch("b"), fake.Say("Done."))
	b.do(from(ports.ModeBypass, b.dir))
	question := await[ports.QuestionOpened](b)
	b.do(from(ports.ModeBypass, b.dir))
	b.do(ports.Answer{QuestionID: question.ID})
	harness.Equal(t, "asked", b.finish(ports.Decline), 1)
	harness.List(t, "made", []bool{b.has("a"), b.has("b")}, false, false)
}

func TestAMessageLimitsTheTurnThatItSteersAndItsSubAgents(t *testing.T) {
	release := make(chan struct{})
	delegate := fake.Call("agent_run", fake.Args{"prompt": "Do it", "description": "do it"})
	b := open(t, ports.OpenOptions{Mode: ports.ModeBypass},
		fake.Reply(fake.Say("Working"), fake.Stall(release), touch("before")),
		touch("after"), delegate, touch("below"), fake.Say("Refused."), fake.Say("Done."))
	b.do(ports.Send{Text: "go"})
	await[ports.Delta](b)
	b.do(from(ports.ModeManual, b.dir))
	close(release)
	harness.Equal(t, "asked", b.finish(ports.Decline), 2)
	harness.List(t, "made", []bool{b.has("before"), b.has("after"), b.has("below")}, true, false, false)
}

func TestAnApprovalHoldsForAMessageOnlyIfItsSenderHasItToo(t *testing.T) {
	for name, c := range map[string]struct {
		given     ports.Verdict
		mode      ports.ApprovalMode
		elsewhere bool
		asked     int
	}{
		"the session's": {given: ports.AllowForSession, mode: ports.ModeManual, asked: 1},
		"the project's": {given: ports.AllowForProject, mode: ports.ModeManual},
		"another project's": {given: ports.AllowForProject, mode: ports.ModeAuto,
			elsewhere: true, asked: 1},
		"a sender that needs no answer": {given: ports.AllowForSession, mode: ports.ModeBypass, elsewhere: true},
	} {
		t.Run(name, func(t *testing.T) {
			done := fake.Say("Done.")
			b := open(t, ports.OpenOptions{Mode: ports.ModeManual}, touch("a"), done, touch("a"), done,
				touch("a"), done)
			b.do(ports.Send{Text: "go"})
			harness.Equal(t, "asked at first", b.finish(c.given), 1)
			message := from(c.mode, b.dir)
			if c.elsewhere {
				message = from(c.mode, t.TempDir())
			}
			b.do(message)
			harness.Equal(t, "asked", b.finish(ports.AllowForSession), c.asked)
			b.do(message)
			harness.Equal(t, "asked once confirmed", b.finish(ports.Decline), 0)
		})
	}
}

func TestAnotherProjectsAgentEditsNothingUnasked(t *testing.T) {
	write := func(path string) fake.Step { return fake.Call("write_file", fake.Args{"path": path, "content": "x"}) }
	b := open(t, ports.OpenOptions{Mode: ports.ModeManual}, write("a"), fake.Say("Done."), write("b"),
		fake.Say("Done."))
	harness.Must(t, os.Mkdir(filepath.Join(b.dir, ".git"), 0o700))
	harness.Must(t, os.WriteFile(filepath.Join(b.dir, ".git", "HEAD"), []byte("ref: refs/heads/main\n"), 0o600))
	b.do(from(ports.ModeManual, b.dir))
	harness.Equal(t, "asked for a neighbour", b.finish(ports.Decline), 0)
	b.do(from(ports.ModeManual, t.TempDir()))
	harness.Equal(t, "asked for a stranger", b.finish(ports.Decline), 1)
	harness.List(t, "made", []bool{b.has("a"), b.has("b")}, true, false)
}

func TestAPlanThatTheUserAcceptsEndsAMessagesLimit(t *testing.T) {
	b := open(t, ports.OpenOptions{Mode: ports.ModeBypass}, fake.Say(plan.Heading+"\nTouch a."),
		touch("a"), fake.Say("Done."))
	b.do(from(ports.ModePlan, b.dir))
	harness.Equal(t, "asked", b.finish(ports.AllowOnce), 1)
	harness.Equal(t, "made", b.has("a"), true)
}

func TestOthersWordsNeverGoBackIntoTheUsersDraft(t *testing.T) {
	b := open(t, ports.OpenOptions{}, fake.Reply(fake.Say("Working"), fake.Stall(nil)))
	b.do(ports.Send{Text: "go"})
	await[ports.Delta](b)
	b.do(from(ports.ModeManual, b.dir))
	b.do(ports.Send{Text: "mine"})
	withdrawn := b.do(ports.Withdraw{}).Withdrawn
	harness.Equal(t, "withdrawn", len(withdrawn), 1)
	harness.Equal(t, "text", withdrawn[0].Text, "mine")
	b.do(ports.Cancel{})
	harness.Equal(t, "unsent", len(await[ports.TurnEnded](b).Unsent), 0)
}

func TestARollbackHandsBackOnlyTheUsersOwnPrompt(t *testing.T) {
	b := open(t, ports.OpenOptions{}, fake.Say("One."), fake.Say("Two."))
	for _, send := range []ports.Send{{Text: "mine"}, from(ports.ModeManual, b.dir)} {
		b.do(send)
		b.finish(ports.Decline)
	}
	harness.Equal(t, "another's", b.do(ports.Rollback{Drop: 1, Conversation: true}).Rollback.Prompt, "")
	harness.Equal(t, "the user's", b.do(ports.Rollback{Drop: 1, Conversation: true}).Rollback.Prompt, "mine")
}
