package shell

import (
	"io"
	"sync"

	"icode/app/capture"
	"icode/ports"
)

// unread collects the output of a job between two reads.
type unread struct {
	spiller ports.Spiller

	mu     sync.Mutex
	chars  capture.Chars
	output *capture.Writer // nil when there is nothing new
}

func (u *unread) Write(p []byte) (int, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.output == nil {
		u.output = capture.New(u.spiller, "job")
	}
	_, err := u.output.Write(u.chars.Whole(p))
	return len(p), err
}

func (u *unread) take(tokens int) string {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.output == nil {
		return ""
	}
	defer func() { u.output = nil }()
	return u.output.Finish(tokens)
}

// relay passes output on to a writer that can be replaced.
type relay struct {
	mu sync.Mutex
	to io.Writer
}

func (r *relay) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.to.Write(p)
}

func (r *relay) redirect(to io.Writer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.to = to
}
