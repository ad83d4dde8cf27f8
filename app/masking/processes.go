// Package masking hides secrets in what programs print, and keeps the model from writing a mask back.
package masking

import (
	"sync"
	"time"

	"icode/domain/secrets"
	"icode/ports"
)

// quiet is how long after output a program is taken to have paused.
const quiet = 100 * time.Millisecond

// Start starts a program whose output, both streams together, is masked before it reaches spec.Stdout.
func Start(processes ports.Processes, spec ports.ProcessSpec, masker secrets.Masker) (ports.Process, error) {
	out := &output{stream: masker.Stream(spec.Stdout)}
	spec.Stdout, spec.Stderr = out, nil
	inner, err := processes.Start(spec)
	if err != nil {
		return nil, err
	}
	p := &process{Process: inner, exited: make(chan struct{}), gone: make(chan struct{})}
	go func() {
		<-inner.Exited()
		out.stream.Flush()
		close(p.exited)
		<-inner.Gone() // what it left running may have printed more
		out.stream.Flush()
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
	mu     sync.Mutex
	timer  *time.Timer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.timer == nil {
		o.timer = time.AfterFunc(quiet, o.stream.Pause)
	} else {
		o.timer.Reset(quiet)
	}
	return o.stream.Write(p)
}
