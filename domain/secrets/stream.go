package secrets

import (
	"io"
	"sync"
)

// Stream masks output on its way to a writer, however it is cut into pieces. It is safe for
// concurrent use, and ignores the writer's errors.
type Stream struct {
	mu     sync.Mutex
	hunks  hunks
	values values
}

// Stream starts masking one program's output.
func (m Masker) Stream(out io.Writer) *Stream {
	s := &Stream{values: values{known: m.known, out: out}}
	s.hunks = hunks{hides: m.HidesChanges, emit: s.values.write}
	return s
}

// Write holds back only an end that may be the start of something to mask.
func (s *Stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hunks.write(p)
	return len(p), nil
}

// Pause is for a reader of a program that still runs. It passes on the end of a word that
// only looks like a secret's start, such as the "s" of "yes". Should more complete a secret, the rest is masked.
func (s *Stream) Pause() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.values.pass(paused)
}

// Flush passes on what is held back, when the program has ended.
func (s *Stream) Flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hunks.flush()
	s.values.pass(ended)
}
