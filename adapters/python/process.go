package python

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"icode/domain/clip"
	"icode/ports"
)

const (
	maxMessageBytes = 16 << 20
	maxNativeBytes  = 64 << 10
	helloTime       = 15 * time.Second
	// grace is how long a worker has to exit by itself.
	grace = 3 * time.Second
)

// process is a worker's process, and the lines that pass to and from it.
type process struct {
	ports.Process
	input  *io.PipeWriter
	outbox chan []byte
	native nativeOutput
	// life ends, with the reason, once the worker can answer no more.
	life   context.Context
	giveUp context.CancelCauseFunc

	mu      sync.Mutex
	lastID  int
	waiting map[int]*exchange
}

// exchange is a request that has not ended. The worker's greeting answers the one with the id 0.
type exchange struct {
	id      int
	replies chan reply
	ended   chan struct{}
}

// Start implements ports.Pythons.
func (p Pythons) Start(ctx context.Context, python ports.Interpreter, dir string) (ports.Worker, error) {
	script, err := p.unpack()
	if err != nil {
		return nil, ports.Faultf(badEnvironment, "%v", err)
	}
	stdin, input := io.Pipe()
	output, stdout := io.Pipe()
	w := &worker{process: process{input: input, outbox: make(chan []byte), lastID: -1, waiting: map[int]*exchange{}}}
	w.Process, err = p.Processes.Start(ports.ProcessSpec{
		Argv: []string{python.Path, "-u", script}, Dir: dir, Stdin: stdin, Stdout: stdout, Stderr: &w.native,
		Env: []string{"PYTHONIOENCODING=utf-8"},
	})
	if err != nil {
		return nil, ports.Faultf(badEnvironment, "%v", err)
	}
	w.life, w.giveUp = context.WithCancelCause(context.Background())
	greeting := w.begin()
	defer w.end(greeting)
	go w.read(output)
	go w.write()
	go func() {
		<-w.Exited()
		_, _ = stdin.Close(), stdout.Close()
	}()
	waiting, cancel := context.WithTimeoutCause(ctx, helloTime, fmt.Errorf("it was silent for %s", helloTime))
	defer cancel()
	hello, err := w.next(waiting, greeting)
	if err == nil {
		w.version = hello.Version
		return w, nil
	}
	w.Stop()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return nil, ports.Faultf(badEnvironment, "%s did not start as Python 3.9 or later: %v", python.Path, err)
}

func (p *process) begin() *exchange {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lastID++
	e := &exchange{id: p.lastID, replies: make(chan reply), ended: make(chan struct{})}
	p.waiting[e.id] = e
	return e
}

func (p *process) end(e *exchange) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.waiting, e.id)
	close(e.ended)
}

func (p *process) next(ctx context.Context, e *exchange) (reply, error) {
	select {
	case r := <-e.replies:
		return r, nil
	case <-ctx.Done():
		return reply{}, context.Cause(ctx)
	case <-p.life.Done():
		return reply{}, context.Cause(p.life)
	}
}

// send does not wait for a worker that has stopped reading. What became of that one, next tells.
func (p *process) send(ctx context.Context, line []byte) {
	select {
	case p.outbox <- line:
	case <-ctx.Done():
	case <-p.life.Done():
	}
}

func (p *process) write() {
	for {
		select {
		case line := <-p.outbox:
			_, _ = p.input.Write(line) // it fails only once the worker is gone, which read reports
		case <-p.life.Done():
			return
		}
	}
}

func (p *process) read(output *io.PipeReader) {
	defer output.Close()
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, maxMessageBytes+1)
	greeted := false
	for lines.Scan() {
		var r reply
		err := json.Unmarshal(lines.Bytes(), &r)
		if greeted = greeted || r.Version != ""; !greeted {
			continue // a wrapper of the interpreter may have had something to say
		}
		if err != nil {
			p.giveUp(errors.New("the workflow's Python process wrote into its channel to icode"))
			return
		}
		p.deliver(r)
	}
	if lines.Err() != nil {
		p.giveUp(errors.New("the workflow's Python process sent a message of more than 16 MiB"))
		return
	}
	p.giveUp(errors.New(p.obituary()))
}

func (p *process) deliver(r reply) {
	p.mu.Lock()
	e := p.waiting[r.ID]
	p.mu.Unlock()
	if e != nil {
		select {
		case e.replies <- r:
		case <-e.ended:
		}
	}
}

func (p *process) obituary() string {
	exit := p.Exit()
	text := fmt.Sprintf("the workflow's Python process exited with status %d", exit.Code)
	if exit.Signal != "" {
		text = "the workflow's Python process was killed by " + exit.Signal
	}
	if written, dropped := p.native.contents(); dropped == 0 && strings.TrimSpace(written) != "" {
		text += "; it last wrote: " + clip.Tail(strings.TrimSpace(written), 300)
	}
	return text
}

// shutDown lets an idle worker run its exit handlers first.
func (p *process) shutDown(idle bool) {
	_ = p.input.Close()
	if idle {
		select {
		case <-p.Exited():
		case <-p.life.Done():
		case <-time.After(grace):
		}
	}
	p.Stop()
}

// nativeOutput keeps the start of what a worker writes to its descriptors.
type nativeOutput struct {
	mu      sync.Mutex
	kept    []byte
	dropped int
}

func (n *nativeOutput) Write(written []byte) (int, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	room := min(len(written), maxNativeBytes-len(n.kept))
	n.kept, n.dropped = append(n.kept, written[:room]...), n.dropped+len(written)-room
	return len(written), nil
}

func (n *nativeOutput) contents() (text string, dropped int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return strings.ToValidUTF8(string(n.kept), "\uFFFD"), n.dropped
}
