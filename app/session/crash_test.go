//go:build unix

package session_test

import (
	"context"
	"sync/atomic"
	"testing"

	"icode/app/session"
	"icode/ports"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// fuse panics the first time that it is lit.
type fuse struct{ blown atomic.Bool }

func (f *fuse) light() {
	if !f.blown.Swap(true) {
		panic("blown")
	}
}

type crashingStore struct {
	ports.SessionStore
	*fuse
}

func (s crashingStore) Create(ctx context.Context, r ports.SessionRecord, b ports.Binding) (ports.SessionLog, error) {
	s.light()
	return s.SessionStore.Create(ctx, r, b)
}

type crashingParser struct {
	ports.ShellParser
	*fuse
}

func (p crashingParser) Parse(dialect ports.Dialect, line string) (ports.Script, error) {
	p.light()
	return p.ShellParser.Parse(dialect, line)
}

func TestAPanicOnTheSessionsGoroutineFailsOneCommand(t *testing.T) {
	b := openAltered(t, ports.OpenOptions{}, func(s *session.Service) { s.Store = crashingStore{s.Store, &fuse{}} },
		fake.Say("Still here."))

	b.refuses(ports.Prompt{Text: "Go"}, ports.CodeTurnFailed)

	b.do(ports.Prompt{Text: "Again"})
	harness.Equal(t, "answer", await[ports.TurnEnded](b).Answer, "Still here.")
}

func TestAPanicInApprovalEndsTheTurnAndAnswersItsCall(t *testing.T) {
	b := openAltered(t, ports.OpenOptions{}, func(s *session.Service) {
		s.Workspaces.Approval.Parser = crashingParser{s.Workspaces.Approval.Parser, &fuse{}}
	}, command("touch a"), fake.Say("Still here."))

	b.do(ports.Prompt{Text: "Go"})
	harness.Contains(t, await[ports.TurnEnded](b).Error.Message, "a bug in icode")

	b.do(ports.Prompt{Text: "Again"})
	harness.Equal(t, "answer", await[ports.TurnEnded](b).Answer, "Still here.")
	harness.Contains(t, b.sent(fake.Tool), "icode crashed")
	harness.Equal(t, "ran", b.has("a"), false)
}
