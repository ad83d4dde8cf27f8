package shell

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"icode/app/capture"
	"icode/app/terminal"
	"icode/domain/secrets"
	"icode/ports"
)

const (
	// firstOutputWait is how long a new job gets to say something, or to fail.
	firstOutputWait = time.Second
	// settle is how long to listen on after output, for the rest or an exit.
	settle = 200 * time.Millisecond
	// The size of a job's terminal.
	columns, rows = 120, 30
)

// A job is a command that runs on while the model does other things. It is the
// writer of its own output.
type job struct {
	command
	id      int
	process ports.Process
	sandbox string // as in the Tools that started it
	masker  secrets.Masker
	clock   ports.Clock
	started time.Time
	endedAt atomic.Pointer[time.Time]

	// With a terminal, these two get the rows that leave its screen.
	unread  unread         // for the model
	recent  capture.Recent // for people
	arrived chan struct{}  // holds a token after output that the model has not read

	terminal *terminal.Terminal // nil without one
	typed    typed

	stopped atomic.Bool
	byUser  atomic.Bool // the user stopped it
	told    atomic.Bool // the model knows that it has ended
}

func (t *Tools) newJob(c command) *job {
	return &job{
		command: c, sandbox: t.sandbox, masker: t.deps.Masker(),
		clock: t.deps.Clock, started: t.deps.Clock.Now(),
		unread: unread{spiller: t.deps.Spiller}, arrived: make(chan struct{}, 1),
	}
}

func (t *Tools) startJob(ctx context.Context, c command, tty bool) (ports.Output, error) {
	j := t.newJob(c)
	spec := c.spec(j)
	if tty {
		spec.Terminal = ports.TerminalSize{Columns: columns, Rows: rows}
		j.terminal = terminal.New(spec.Terminal, io.MultiWriter(&j.unread, &j.recent), j.masker.Text)
		spec.Stdin, spec.Env = j.terminal, append(spec.Env, interactive()...)
	}
	var err error
	if j.process, err = t.start(spec, j.masker); err != nil {
		j.release()
		return ports.Output{}, err
	}
	t.jobs.add(j)

	if tty {
		j.awaitPrompt(ctx, promptWait)
	} else {
		j.await(ctx, firstOutputWait)
	}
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
	output := io.MultiWriter(&j.unread, &j.recent)
	if j.terminal != nil {
		output = j.terminal
	}
	defer signal(j.arrived)
	return output.Write(p)
}

// release frees what only a running job needs.
func (j *job) release() {
	if j.terminal != nil {
		j.terminal.Close()
	}
}

// await returns soon after there is new output, or when the job or the wait is over.
func (j *job) await(ctx context.Context, wait time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	over := j.process.Exited()
	if isClosed(over) {
		over = j.process.Gone() // what it left running may still print
	}
	var settled <-chan time.Time
	for arrived := j.arrived; ; {
		select {
		case <-arrived:
			arrived, settled = nil, time.After(settle)
			continue
		case <-settled:
		case <-over:
		case <-ctx.Done():
		}
		return
	}
}

// take returns the output that is new since the last take, and then a terminal's whole screen.
func (j *job) take() string {
	select {
	case <-j.arrived:
	default: // await took the token
	}
	if j.terminal == nil {
		return j.unread.take(j.tokens)
	}
	// The screen comes first, so that a row which leaves it meanwhile is read twice and not missed.
	screen := j.terminal.Screen()
	return lines(j.unread.take(j.tokens), screen)
}

func (j *job) read() ports.Output {
	exited := isClosed(j.process.Exited()) // before the take, so that no output follows the exit
	text, state := j.take(), "is running"
	switch {
	case exited:
		j.told.Store(true)
		return j.ended(lines(text, fmt.Sprintf("[job %d %s]", j.id, j.ending())), j.process.Exit())
	case j.terminal != nil && text == "":
		state += "; its screen is blank"
	case j.terminal != nil:
		state += "; this is its screen"
	case text == "":
		state += "; no new output"
	}
	return ports.Output{Text: lines(text, fmt.Sprintf("[job %d %s]", j.id, state)), View: j.view()}
}

func (j *job) ending() string {
	if j.byUser.Load() {
		return "was stopped by the user"
	}
	return "has exited"
}

func (j *job) stop() ports.Output {
	j.told.Store(true)
	if !isClosed(j.process.Exited()) {
		j.stopped.Store(true)
	}
	j.process.Stop()
	text := lines(j.take(), fmt.Sprintf("[job %d is stopped]", j.id), exitLine(j.process.Exit()))
	return ports.Output{Text: text, View: j.view()}
}

func (j *job) summary() string {
	state := "running"
	if isClosed(j.process.Exited()) {
		state = describe(j.process.Exit())
	}
	if j.terminal != nil {
		state += ", tty"
	}
	return fmt.Sprintf("job %d (%s): %s", j.id, state, j.subject())
}

// latest is the end of the output, whether the model has read it or not.
func (j *job) latest() string {
	text := j.masker.Text(j.recent.String()) // a secret that colours had split is whole again
	if j.terminal != nil {
		text = lines(text, j.terminal.Screen())
	}
	return strings.TrimRight(text, "\n")
}

func (j *job) describe() ports.Job {
	described := ports.Job{ID: j.id, Command: j.text, Terminal: j.terminal != nil, Started: j.started}
	if isClosed(j.process.Exited()) {
		j.endedAt.CompareAndSwap(nil, new(j.clock.Now()))
		described.Ended, described.Stopped = *j.endedAt.Load(), j.stopped.Load()
		described.ExitCode = j.process.Exit().Code
	}
	return described
}
