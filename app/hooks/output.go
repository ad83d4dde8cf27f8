package hooks

import (
	"strings"
	"sync"

	"icode/domain/clip"
	"icode/domain/hooks"
	"icode/domain/termtext"
)

const (
	// floodBytes is the output at which a hook is stopped.
	floodBytes = 16 << 20
	// quotedBytes is how much of the end of its output is quoted when a hook fails.
	quotedBytes = 500
)

// output keeps the end of what a hook prints, and notices a flood.
type output struct {
	flooded chan struct{}

	mu    sync.Mutex
	head  []byte
	tail  string
	total int
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.total <= floodBytes {
		o.head = append(o.head, p[:min(len(p), hooks.MaxResultBytes-len(o.head))]...)
		o.tail = clip.Tail(o.tail+string(p), quotedBytes)
		if o.total += len(p); o.total > floodBytes {
			close(o.flooded)
		}
	}
	return len(p), nil
}

func (o *output) quote() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	if words := strings.Fields(termtext.Plain(strings.ToValidUTF8(o.tail, "\uFFFD"))); len(words) > 0 {
		return ": " + strings.Join(words, " ")
	}
	return ""
}

// answer keeps the start of what a hook prints.
func (o *output) answer() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return string(o.head)
}
