package hub_test

import (
	"context"
	"fmt"
	"iter"
	"testing"

	"icode/app/hub"
	"icode/ports"
	"icode/test/harness"
)

func (b *bench) liveIDs() (ids []string) {
	for _, live := range b.hub.Live() {
		ids = append(ids, live.State().Info.ID)
	}
	return ids
}

func TestOnlookersHearOfEverySessionAndHoldNone(t *testing.T) {
	b := start(t)
	first, firstID := b.open("")
	changes := b.hub.WatchLive(t.Context())
	_, secondID := b.open("")
	joined, _ := b.open(firstID)
	harness.Must(t, joined.Close())
	harness.Must(t, b.hub.Live()[0].Close())
	harness.List(t, "live", b.liveIDs(), firstID, secondID)

	harness.Must(t, first.Close())
	harness.List(t, "live", b.liveIDs(), secondID)
	harness.Must(t, b.hub.Close())

	var heard []string
	for change := range changes {
		heard = append(heard, fmt.Sprint(change.ID, " ", change.Closed))
	}
	harness.List(t, "heard", heard, firstID+" false", secondID+" false", firstID+" true", secondID+" true")
}

func TestAnOnlookerWaitsForNewsUntilItsContextEnds(t *testing.T) {
	b := start(t)
	ctx, cancel := context.WithCancel(t.Context())
	next, stop := iter.Pull(b.hub.WatchLive(ctx))
	defer stop()
	missing := b.Options
	missing.Agent = "Nobody"
	_, err := b.hub.Open(t.Context(), missing)
	wantCode(t, err, ports.CodeAgentNotFound)
	_, id := b.open("")
	change, _ := next()
	harness.Equal(t, "opened", change.State().Info.ID, id)

	cancel()
	_, more := next()
	harness.Equal(t, "more", more, false)
}

// faulty opens sessions that panic as they close, and panics itself for the agent Bug.
type faulty struct{ hub.Opener }

type panicsInClose struct{ ports.Session }

func (s panicsInClose) Close() error { panic(s.Session.Close()) }

func (f faulty) Open(ctx context.Context, options ports.OpenOptions) (ports.Session, error) {
	if options.Agent == "Bug" {
		panic("the bug")
	}
	session, err := f.Opener.Open(ctx, options)
	return panicsInClose{session}, err
}

func TestAPanicInOpeningOrClosingIsThatSessionsAlone(t *testing.T) {
	b := start(t)
	b.hub = hub.New(faulty{b}, b.Service.Store, func(w ports.Warning) { t.Error(w.Message) })
	session, id := b.open("")
	wantCode(t, session.Close(), ports.CodeTurnFailed)

	options := b.Options
	options.Resume, options.Agent = id, "Bug"
	_, err := b.hub.Open(t.Context(), options)
	wantCode(t, err, ports.CodeTurnFailed)
	session, _ = b.open(id)
	harness.List(t, "live", b.liveIDs(), id)
	wantCode(t, session.Close(), ports.CodeTurnFailed)
}
