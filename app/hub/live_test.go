package hub_test

import (
	"context"
	"fmt"
	"iter"
	"testing"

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
