package acp

import (
	"bufio"
	"fmt"
	"io"
	"sync/atomic"
	"testing"
)

func TestAFloodIsHeldBackAndEveryRequestIsAnswered(t *testing.T) {
	const flood = 3000
	in, requests := io.Pipe()
	replies, out := io.Pipe()
	go func() { _ = Serve(t.Context(), Deps{}, in, out) }()
	var sent atomic.Int64
	go func() {
		for id := range flood {
			_, _ = fmt.Fprintf(requests, `{"jsonrpc":"2.0","id":%d,"method":"nope"}`+"\n", id)
			sent.Add(1)
		}
	}()

	lines := bufio.NewScanner(replies)
	for read := range int64(flood) {
		if ahead := sent.Load() - read; !lines.Scan() || ahead > 2*maxUnread {
			t.Fatalf("after %d replies, %d more requests had been taken", read, ahead)
		}
	}
}
