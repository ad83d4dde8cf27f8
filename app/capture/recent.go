package capture

import (
	"strings"
	"sync"

	"icode/domain/clip"
	"icode/domain/termtext"
)

// recentBytes is how much a Recent keeps.
const recentBytes = 32 << 10

// Recent is a writer that keeps the latest output. It is safe for concurrent use, and never waits for a disk.
type Recent struct {
	mu   sync.Mutex
	tail []byte
}

func (r *Recent) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.tail = append(r.tail, p...); len(r.tail) > 4*recentBytes {
		r.tail = append(r.tail[:0], last(r.tail, 2*recentBytes)...)
	}
	return len(p), nil
}

// String is the output as plain text. A first line of "…" stands for what is no longer kept.
func (r *Recent) String() string {
	r.mu.Lock()
	text := string(r.tail)
	r.mu.Unlock()
	return Latest(termtext.Plain(Latest(text, recentBytes)), recentBytes)
}

// Latest is the last lines of a text, within a limit in bytes. A first line of "…" stands for the others.
func Latest(text string, limit int) string {
	const cut = "…\n"
	if len(text) <= limit {
		return text
	}
	return cut + lastLines(strings.ToValidUTF8(clip.Tail(text, limit), "\uFFFD"), limit-len(cut))
}
