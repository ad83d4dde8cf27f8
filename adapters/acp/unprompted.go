package acp

import (
	"context"
	"sync"

	"icode/domain/clip"
	"icode/ports"
)

const (
	maxMissed   = 10
	missedBytes = 4 << 10
)

// unprompted makes up for turns that the session starts by itself. Some clients
// drop all that comes while they have no prompt running, permission requests too.
type unprompted struct {
	out outbox

	mu sync.Mutex
	// missed is how the latest of those turns ended, oldest first.
	missed []string
	// joined ends when a prompt next joins such a turn.
	joined     context.Context
	signalJoin context.CancelFunc
}

func newUnprompted(out outbox) *unprompted {
	u := &unprompted{out: out}
	u.joined, u.signalJoin = context.WithCancel(context.Background())
	return u
}

// ended shows a failure, which no reply will carry, and keeps the outcome for catchUp.
func (u *unprompted) ended(end ports.TurnEnded) {
	outcome := end.Answer
	if end.Outcome == ports.TurnFailed && end.Error != nil {
		outcome = u.out.tellFailure(end.Error)
		u.out.say(outcome)
	}
	if outcome == "" {
		return
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.missed = append(u.missed[max(0, len(u.missed)-maxMissed+1):], clip.Head(outcome, missedBytes))
}

// catchUp repeats those outcomes during a prompt, for a client that drops what it does not expect.
func (u *unprompted) catchUp() {
	u.mu.Lock()
	missed := u.missed
	u.missed = nil
	u.mu.Unlock()
	if u.out.client.isAttentive() {
		return
	}
	for _, outcome := range missed {
		u.out.say("*From a turn that ran since your last message:*\n\n" + outcome + "\n\n---\n\n")
	}
}

// join has the open questions put again, now that the client is listening.
func (u *unprompted) join() {
	u.out.say("*The agent is at work already, and reads your message at its next step.*\n\n")
	u.mu.Lock()
	defer u.mu.Unlock()
	u.signalJoin()
	u.joined, u.signalJoin = context.WithCancel(context.Background())
}

// untilJoined gives a context that also ends at the next join.
func (u *unprompted) untilJoined(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(parent)
	u.mu.Lock()
	defer u.mu.Unlock()
	unhook := context.AfterFunc(u.joined, cancel)
	return ctx, func() {
		unhook()
		cancel()
	}
}
