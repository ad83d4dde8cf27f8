package proc

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"icode/ports"
)

// linger is how long to wait for more output when a program has ended but
// something else still holds its pipe, as tee does in `make > >(tee log)`.
const linger = 100 * time.Millisecond

// A pipe carries a program's output to a writer. It is read for as long as
// anything writes to it, so that what outlives the program gets no SIGPIPE.
type pipe struct {
	read, write *os.File
	flushed     chan struct{}
	// drain copies what is waiting, without waiting for more.
	drain func(to io.Writer, from *os.File)
}

type pipes []*pipe

// connect gives cmd a pipe for each writer, one for both streams, or a terminal.
func connect(cmd *exec.Cmd, spec ports.ProcessSpec) (pipes, error) {
	if spec.HasTerminal() {
		return connectTerminal(cmd, spec)
	}
	writers := []io.Writer{spec.Stdout}
	if spec.Stderr != nil {
		writers = append(writers, spec.Stderr)
	}
	var all pipes
	for _, to := range writers {
		read, write, err := os.Pipe()
		if err != nil {
			all.closeWriteEnds()
			return nil, fmt.Errorf("cannot make a pipe for the output: %w", err)
		}
		p := &pipe{read: read, write: write, flushed: make(chan struct{}), drain: drainPipe}
		go p.copy(to)
		all = append(all, p)
	}
	cmd.Stdout, cmd.Stderr = all[0].write, all[len(all)-1].write
	return all, nil
}

// feed returns the end of a pipe from which a program can read its input.
func feed(from io.Reader) (*os.File, error) {
	read, write, err := os.Pipe()
	if err != nil {
		return nil, fmt.Errorf("cannot make a pipe for the input: %w", err)
	}
	go func() {
		defer write.Close()
		_, _ = io.Copy(write, from) // a program need not read all of its input
	}()
	return read, nil
}

func (p *pipe) copy(to io.Writer) {
	defer p.read.Close()
	if _, err := io.Copy(to, p.read); !errors.Is(err, os.ErrDeadlineExceeded) {
		close(p.flushed) // the writer is its owner's again
		_, _ = io.Copy(io.Discard, p.read)
		return
	}
	_ = p.read.SetReadDeadline(time.Time{})
	p.drain(to, p.read)
	close(p.flushed)
	_, _ = io.Copy(to, p.read)
}

func drainPipe(to io.Writer, from *os.File) { _, _ = io.CopyN(to, from, unread(from)) }

func (all pipes) closeWriteEnds() {
	for _, p := range all {
		p.write.Close()
	}
}

// flush returns when all that was written so far has been delivered.
func (all pipes) flush() {
	deadline := time.Now().Add(linger)
	for _, p := range all {
		var giveUp <-chan time.Time
		if errors.Is(p.read.SetReadDeadline(deadline), os.ErrNoDeadline) { // Windows
			giveUp = time.After(5 * linger)
		}
		select {
		case <-p.flushed:
		case <-giveUp:
		}
	}
}
