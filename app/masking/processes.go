// Package masking hides secrets in what programs print, and keeps the model from writing a mask back.
package masking

import (
	"io"
	"sync"
	"sync/atomic"
	"time"

	"icode/app/crash"
	"icode/domain/secrets"
	"icode/ports"
)

// quiet is how long after output a program is taken to have paused.
const quiet = 100 * time.Millisecond

// Start starts a program whose output, both streams together, is masked before it reaches spec.Stdout.
func Start(processes ports.Processes, spec ports.ProcessSpec, masker secrets.Masker) (ports.Process, error) {
	out := &output{stream: masker.Stream(spec.Stdout), to: spec.Stdout}
	spec.Stdout, spec.Stderr = out, nil
	inner, err := processes.Start(spec)
	if err != nil {
		return nil, err
	}
	p := &process{Process: inner, exited: make(chan struct{}), gone: make(chan struct{})}
	go func() {
		<-inner.Exited()
		out.guarded(out.stream.Flush)
		close(p.exited)
		<-inner.Gone() // what it left running may have printed more
		out.guarded(out.stream.Flush)
		close(p.gone)
	}()
	return p, nil
}

// process ends only once the output that was held back is delivered.
type process struct {
	ports.Process
	exited, gone chan struct{}
}

func (p *process) Exited() <-chan struct{} { return p.exited }
func (p *process) Gone() <-chan struct{}   { return p.gone }

func (p *process) Exit() ports.Exit {
	<-p.exited
	return p.Process.Exit()
}

func (p *process) Stop() {
	p.Process.Stop()
	<-p.gone
}

// output lets a prompt with no line end through, while its program waits.
type output struct {
	stream *secrets.Stream
	to     io.Writer
	broken atomic.Bool
	mu     sync.Mutex
	timer  *time.Timer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.timer == nil {
		o.timer = time.AfterFunc(quiet, func() { o.guarded(o.stream.Pause) })
	} else {
		o.timer.Reset(quiet)
	}
	o.guarded(func() { _, _ = o.stream.Write(p) }) // a stream never fails
	return len(p), nil
}

// guarded drops all output after a panic, since the stream may then miss a secret.
func (o *output) guarded(work func()) {
	const notice = "\n[The rest of the output is left out because of a bug in icode.]\n"
	if !o.broken.Load() && crash.Catch("Masking", work) != nil && !o.broken.Swap(true) {
		_ = crash.Catch("Masking", func() { _, _ = io.WriteString(o.to, notice) }) // the writer may be what panics
	}
}
