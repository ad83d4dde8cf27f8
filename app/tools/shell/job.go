package shell

import (
	"context"
	"fmt"
	"sync"
	"time"

	"icode/app/capture"
	"icode/ports"
)

const (
	// firstOutputWait is how long a new job gets to say something, or to fail.
	firstOutputWait = time.Second
	// settle is how long to listen on after output, for the rest or an exit.
	settle = 200 * time.Millisecond
)

// A job is a command that runs on while the model does other things. It is the
// writer of its own output.
type job struct {
	command
	id      int
	process ports.Process
	spiller ports.Spiller

	mu      sync.Mutex
	chars   capture.Chars
	unread  *capture.Writer // nil when there is nothing new
	arrived chan struct{}   // holds a token while there is
}

func (t *Tools) startJob(ctx context.Context, c command) (ports.Output, error) {
	j := &job{command: c, spiller: t.deps.Spiller, arrived: make(chan struct{}, 1)}
	var err error
	if j.process, err = t.start(c, j); err != nil {
		return ports.Output{}, err
	}
	t.mu.Lock()
	t.jobs = append(t.jobs, j)
	j.id = len(t.jobs)
	t.mu.Unlock()

	j.await(ctx, firstOutputWait)
	if isClosed(ctx.Done()) {
		out := j.stop()
		out.Problem = "interrupted"
		return out, nil
	}
	out := j.read()
	out.Gone = j.process.Gone()
	return out, nil
}

func (j *job) Write(p []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.unread == nil {
		j.unread = capture.New(j.spiller, "job")
		j.arrived <- struct{}{}
	}
	_, err := j.unread.Write(j.chars.Whole(p))
	return len(p), err
}

// take returns the output that is new since the last take.
func (j *job) take(tokens int) string {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.unread == nil {
		return ""
	}
	select {
	case <-j.arrived:
	default: // await took the token
	}
	text := j.unread.Finish(tokens)
	j.unread = nil
	return text
}

// await returns soon after there is new output, or when the job or the wait is over.
func (j *job) await(ctx context.Context, wait time.Duration) {
	deadline := time.After(wait)
	var settled <-chan time.Time
	over := j.process.Exited()
	if isClosed(over) {
		over = j.process.Gone() // what it left running may still print
	}
	for {
		select {
		case <-j.arrived:
			settled = time.After(settle)
			continue
		case <-over:
		case <-settled:
		case <-deadline:
		case <-ctx.Done():
		}
		return
	}
}

func (j *job) read() ports.Output {
	exited := isClosed(j.process.Exited()) // before the take, so that no output follows the exit
	text := j.take(j.tokens)
	if exited {
		return j.ended(lines(text, fmt.Sprintf("[job %d has exited]", j.id)), j.process.Exit())
	}
	if text == "" {
		return ports.Output{Text: fmt.Sprintf("[job %d is running; no new output]", j.id), View: j.view()}
	}
	return ports.Output{Text: lines(text, fmt.Sprintf("[job %d is running]", j.id)), View: j.view()}
}

func (j *job) stop() ports.Output {
	j.process.Stop()
	text := lines(j.take(j.tokens), fmt.Sprintf("[job %d is stopped]", j.id), exitLine(j.process.Exit()))
	return ports.Output{Text: text, View: j.view()}
}

func (j *job) summary() string {
	state := "running"
	if isClosed(j.process.Exited()) {
		state = describe(j.process.Exit())
	}
	return fmt.Sprintf("job %d (%s): %s", j.id, state, j.subject())
}
