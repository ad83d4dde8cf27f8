package hub_test

import (
	"context"
	"sync"
	"testing"

	"icode/ports"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestARunEndsOnlyAfterItsObserverHasSeenTheEnd(t *testing.T) {
	b := start(t, fake.Say("Done."))
	session, _ := b.open("")
	reached, release := make(chan struct{}), make(chan struct{})
	follower := b.follow(session, func(event ports.Event) {
		if _, ended := event.(ports.TurnEnded); ended {
			close(reached)
			<-release
		}
	})
	wait := b.run(t.Context(), follower, "Go")
	<-reached
	harness.Equal(t, "busy", follower.Busy(), true)
	close(release)
	harness.Equal(t, "answer", wait().Answer, "Done.")
	harness.Equal(t, "busy", follower.Busy(), false)
}

func TestARunIsNotEndedByAnotherClientsEarlierTurn(t *testing.T) {
	b := start(t, fake.Say("Theirs."), fake.Say("Ours."))
	ours, id := b.open("")
	theirs, _ := b.open(id)
	release := make(chan struct{})
	slow := b.follow(ours, func(ports.Event) { <-release })
	b.run(t.Context(), b.follow(theirs, ignore), "First")()

	wait := b.run(t.Context(), slow, "Second")
	close(release)
	harness.Equal(t, "answer", wait().Answer, "Ours.")
}

func TestARunWaitsForTheTurnThatLateTextStarts(t *testing.T) {
	b := start(t, fake.Say("One."), fake.Say("Two."))
	var session ports.Session
	sendLate := sync.OnceFunc(func() { b.do(session, ports.Send{Text: "And this"}) })
	b.Service.Succeeded = func(context.Context) { sendLate() }
	session, _ = b.open("")

	end := b.run(t.Context(), b.follow(session, ignore), "Go")()
	harness.Equal(t, "answer", end.Answer, "Two.")
	harness.Equal(t, "turn", end.Turn, 2)
}

func TestARunIsInterruptedByItsContextAndByClose(t *testing.T) {
	b := start(t)
	b.Model.Otherwise(fake.Stall(nil))
	session, _ := b.open("")
	follower := b.follow(session, ignore)
	ctx, cancel := context.WithCancel(t.Context())
	wait := b.run(ctx, follower, "Go")
	cancel()
	harness.Equal(t, "outcome", wait().Outcome, ports.TurnInterrupted)

	wait = b.run(t.Context(), follower, "Again")
	harness.Must(t, follower.Close())
	harness.Equal(t, "outcome", wait().Outcome, ports.TurnInterrupted)
	harness.Equal(t, "closed", len(b.closed), 1)
	_, err := follower.Run(t.Context(), ports.Retry{})
	wantCode(t, err, ports.CodeSessionClosed)
}

func TestAnObserverThatPanicsFailsOneRun(t *testing.T) {
	b := start(t, fake.Reply(fake.Say("Hm"), fake.Stall(nil)), fake.Say("Fine."))
	session, _ := b.open("")
	follower := b.follow(session, func(event ports.Event) {
		if delta, _ := event.(ports.Delta); delta.Text == "Hm" {
			panic("blown")
		}
	})
	harness.Contains(t, b.run(t.Context(), follower, "Go")().Error.Message, "a bug in icode")
	harness.Equal(t, "answer", b.run(t.Context(), follower, "Again")().Answer, "Fine.")
}
