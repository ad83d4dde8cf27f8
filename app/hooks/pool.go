package hooks

import (
	"context"
	"sync"
	"sync/atomic"

	"icode/app/crash"
	"icode/ports"
)

// maxPending bounds the hooks that run or wait beside a session.
const maxPending = 1000

// pool is what a session's runners share: the hooks that nothing is blocked on.
type pool struct {
	// greeting is set by the hooks that run as the session opens.
	greeting atomic.Pointer[string]

	// ctx ends when the session gives up on them.
	ctx  context.Context
	stop context.CancelFunc
	// opened is closed once the session's first hooks have run.
	opened      chan struct{}
	stopOpening context.CancelFunc
	warned      sync.Map
	emit        func(ports.Event)

	mu      sync.Mutex
	idle    int // how many more tasks may run at once
	queue   []*task
	pending map[*task]bool // queued or running; true if a turn's end waits for it
}

type task struct {
	work func(context.Context)
	done chan struct{}
}

func newPool(parallel int, emit func(ports.Event)) *pool {
	p := &pool{idle: parallel, emit: emit, pending: map[*task]bool{}}
	p.ctx, p.stop = context.WithCancel(context.Background())
	return p
}

// survive runs hooks outside any turn, where a panic would end the process.
func (p *pool) survive(work func()) {
	if err := crash.Catch("A hook", work); err != nil {
		p.emit(ports.Warnf("hook_failed", "%v", err))
	}
}

// repeats reports whether the session has had a warning before.
func (p *pool) repeats(warning ports.Warning) bool {
	_, had := p.warned.LoadOrStore(warning, true)
	return had
}

// add queues work, which starts in the order given, unless too much is waiting.
func (p *pool) add(awaited bool, work func(context.Context)) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.pending) >= maxPending {
		return false
	}
	t := &task{work: work, done: make(chan struct{})}
	p.queue, p.pending[t] = append(p.queue, t), awaited
	if p.idle > 0 {
		p.idle--
		go p.serve()
	}
	return true
}

func (p *pool) serve() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.queue) > 0 {
		t := p.queue[0]
		p.queue[0], p.queue = nil, p.queue[1:]
		p.mu.Unlock()
		p.survive(func() { t.work(p.ctx) })
		close(t.done)
		p.mu.Lock()
		delete(p.pending, t)
	}
	p.idle++
}

func (p *pool) waitForAsync(ctx context.Context) { p.wait(ctx, false) }
func (p *pool) waitForAll(ctx context.Context)   { p.wait(ctx, true) }

func (p *pool) wait(ctx context.Context, all bool) {
	var tasks []*task
	p.mu.Lock()
	for t, awaited := range p.pending {
		if all || awaited {
			tasks = append(tasks, t)
		}
	}
	p.mu.Unlock()
	for _, t := range tasks {
		select {
		case <-t.done:
		case <-ctx.Done():
			return
		}
	}
}
