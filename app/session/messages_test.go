package session_test

import (
	"context"
	"os"
	"testing"

	"icode/app/session"
	"icode/ports"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestSendStartsATurnOrSteersIt(t *testing.T) {
	release := make(chan struct{})
	b := open(t, ports.OpenOptions{}, fake.Reply(fake.Say("Working"), fake.Stall(release)), fake.Say("Noted"))
	first := b.do(ports.Send{Text: "go"})
	await[ports.Delta](b)
	harness.Equal(t, "turn", b.do(ports.Send{Text: "use tabs"}).Turn, first.Turn)
	close(release)
	harness.Equal(t, "answer", await[ports.TurnEnded](b).Answer, "Noted")
	harness.Equal(t, "sent", b.sent(fake.User), "go\nuse tabs")
}

// atFirstEnd opens a session and holds its first turn after the last look at the queue.
func atFirstEnd(t *testing.T, script ...fake.Step) (b *bench, release func()) {
	reached, released := make(chan struct{}, len(script)), make(chan struct{})
	b = openAltered(t, ports.OpenOptions{}, func(s *session.Service) {
		s.Succeeded = func(context.Context) {
			reached <- struct{}{}
			<-released
		}
	}, script...)
	b.do(ports.Send{Text: "go"})
	<-reached
	return b, func() { close(released) }
}

func TestLateTextStartsTheNextTurnAndSendersStayApart(t *testing.T) {
	b, release := atFirstEnd(t, fake.Say("One"), fake.Say("Two"), fake.Say("Three"))
	b.do(ports.Send{Text: "and this"})
	b.do(ports.Send{Text: "and that"})
	b.do(ports.Send{Text: "/command:none", From: "a timer"})
	release()

	first := await[ports.TurnEnded](b)
	harness.List(t, "late and unsent", []int{len(first.Late), len(first.Unsent)}, 2, 0)
	second := await[ports.TurnEnded](b)
	harness.List(t, "turn and late", []int{second.Turn, len(second.Late)}, 2, 0)
	harness.Equal(t, "sent", b.sent(fake.User),
		"go\nand this\n\nand that\nThis message is from a timer, not from the user:\n\n/command:none")
}

func TestACancelAtTheEndOfATurnHandsLateTextBack(t *testing.T) {
	b, release := atFirstEnd(t, fake.Say("One"))
	b.do(ports.Send{Text: "and this"})
	b.do(ports.Cancel{})
	release()

	end := await[ports.TurnEnded](b)
	harness.List(t, "late and unsent", []int{len(end.Late), len(end.Unsent)}, 0, 1)
	harness.Equal(t, "running", b.session.State().Running, false)
}

func TestARetryKeepsThePromptsLimits(t *testing.T) {
	refusal := fake.Fail(400, "invalid_request_error", "No.")
	t.Run("steps", func(t *testing.T) {
		b := open(t, ports.OpenOptions{}, refusal, fake.Call("sleep", fake.Args{"seconds": 0}))
		b.do(ports.Prompt{Text: "go", MaxSteps: 1})
		await[ports.TurnEnded](b)
		b.do(ports.Retry{})
		harness.Equal(t, "code", await[ports.TurnEnded](b).Error.Code, ports.CodeMaxSteps)
	})
	t.Run("schema", func(t *testing.T) {
		b := open(t, ports.OpenOptions{}, refusal, fake.Say("Seven."), fake.Say(`{"n":7}`))
		b.do(ports.Prompt{Text: "go", OutputSchema: []byte(`{"type":"object"}`)})
		await[ports.TurnEnded](b)
		b.do(ports.Retry{})
		harness.Equal(t, "output", string(await[ports.TurnEnded](b).Output), `{"n":7}`)
	})
	t.Run("cost", func(t *testing.T) {
		b := open(t, ports.OpenOptions{})
		b.do(ports.Prompt{Text: "go", MaxCost: 1})
		await[ports.TurnEnded](b)
		b.do(ports.Retry{})
		harness.Contains(t, await[ports.TurnEnded](b).Error.Message, "a cost limit cannot be kept")
	})
}

func TestNothingStartsInADirectoryThatIsGone(t *testing.T) {
	b := open(t, ports.OpenOptions{})
	harness.Must(t, os.Remove(b.dir))
	for _, command := range []ports.Command{ports.Send{Text: "a"}, ports.Prompt{Text: "a"}, ports.RunShell{Command: "ls"}} {
		b.refuses(command, ports.CodeWorkingDirMissing)
	}
}

func TestEveryCommandIsKnownAndNothingElse(t *testing.T) {
	b := open(t, ports.OpenOptions{})
	for name, command := range ports.Commands() {
		if _, err := b.session.Do(t.Context(), command); err != nil {
			harness.Lacks(t, name+": "+err.Error(), "does not know")
		}
	}
	b.refuses(&ports.Cancel{}, ports.CodeInvalidInput)
	b.refuses(nil, ports.CodeInvalidInput)
}
