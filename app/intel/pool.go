// Package intel puts language servers to work. A Pool holds a workspace's
// servers, and each agent has a Client, which checks its edits with them.
package intel

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"icode/app/crash"
	"icode/ports"
)

const (
	// hangLimit is how long one job may take, a large project's first load included.
	hangLimit   = 2 * time.Minute
	maxFailures = 3 // in a row
	maxQueued   = 200
)

// Machine is what servers need from outside.
type Machine struct {
	Servers  ports.LanguageServers
	Files    ports.Files
	Searcher ports.Searcher
}

// Pool is the language servers of one workspace. It is safe for concurrent use.
type Pool struct {
	machine   Machine
	hangLimit time.Duration
	life      context.Context
	end       context.CancelFunc

	mu      sync.Mutex
	servers map[string]*Server
}

// NewPool starts nothing.
func NewPool(machine Machine) *Pool {
	p := &Pool{machine: machine, hangLimit: hangLimit, servers: map[string]*Server{}}
	p.life, p.end = context.WithCancel(context.Background())
	return p
}

// Launcher starts a server's process. Servers are shared only under equal Limits.
type Launcher struct {
	Processes ports.Processes
	Limits    string // describes the sandbox, if there is one
}

func (p *Pool) server(spec ports.LanguageServerSpec, root string, launcher Launcher) *Server {
	p.mu.Lock()
	defer p.mu.Unlock()
	key := fmt.Sprintf("%q %q %q %q", spec.Argv, spec.Extensions, root, launcher.Limits)
	if p.servers[key] == nil {
		idle := make(chan struct{})
		close(idle)
		p.servers[key] = &Server{Spec: spec, Root: root, pool: p, processes: launcher.Processes, last: idle}
	}
	return p.servers[key]
}

// Close ends the servers, and waits for that.
func (p *Pool) Close() {
	p.end()
	p.mu.Lock()
	defer p.mu.Unlock()
	var stopping crash.Group
	for _, s := range p.servers {
		stopping.Go(s.stop)
	}
	stopping.Wait()
}

// Server is a language server that starts with its first job, and again after a
// failure. Its jobs run one at a time, in the order in which they came.
type Server struct {
	Spec ports.LanguageServerSpec
	Root string // with links followed

	pool      *Pool
	processes ports.Processes

	mu       sync.Mutex
	last     chan struct{} // closed when the latest job ends
	queued   int
	overdue  int // jobs that somebody has stopped waiting for
	running  *Running
	failure  error
	failures int
}

// job is work for a server. Its error may be read once done is closed.
type job struct {
	done chan struct{}
	err  error
}

// Use runs work on the server, which is up to date with the disk, and waits for it.
// Once it returns, work is over or will never begin, so the two may share variables.
func (s *Server) Use(ctx context.Context, work func(context.Context, *Running) error) error {
	var working sync.Mutex
	j := s.enqueue(func(bounded context.Context, r *Running) error {
		bounded, cancel := context.WithCancel(bounded)
		defer cancel()
		defer context.AfterFunc(ctx, cancel)()
		if err := r.sync(bounded, nil, r.scan(bounded)); err != nil {
			return err
		}
		working.Lock()
		defer working.Unlock()
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return work(bounded, r)
	})
	select {
	case <-j.done:
		return j.err
	case <-ctx.Done():
		working.Lock() // work is cancelled too, and soon over
		defer working.Unlock()
		return ctx.Err()
	}
}

func (s *Server) enqueue(work func(context.Context, *Running) error) *job {
	j := &job{done: make(chan struct{})}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.queued >= maxQueued {
		j.err = fmt.Errorf("%s is too far behind", s.Spec.Name)
		close(j.done)
		return j
	}
	previous := s.last
	s.last = j.done
	s.queued++
	go func() {
		defer close(j.done)
		<-previous
		j.err = crash.Guard(s.Spec.Name+"'s client", func() error { return s.run(work) })
		s.mu.Lock()
		defer s.mu.Unlock()
		s.queued--
	}()
	return j
}

func (s *Server) run(work func(context.Context, *Running) error) error {
	ctx, cancel := context.WithTimeout(s.pool.life, s.pool.hangLimit)
	defer cancel()
	r, err := s.start(ctx)
	if err != nil {
		return err
	}
	switch err := work(ctx, r); {
	case err != nil && (ctx.Err() != nil || r.server.Err() != nil):
		return s.fail(err)
	case err != nil:
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failures = 0
	return nil
}

func (s *Server) start(ctx context.Context) (*Running, error) {
	s.mu.Lock()
	r, failure, givenUp := s.running, s.failure, s.failures >= maxFailures
	s.mu.Unlock()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case givenUp:
		return nil, failure
	case r != nil && r.server.Err() == nil:
		return r, nil
	}
	server, err := s.pool.machine.Servers.Start(ctx, s.processes, s.Spec, s.Root)
	if err != nil {
		return nil, s.fail(err)
	}
	r = &Running{CodeQueries: server, server: server, spec: s.Spec, root: s.Root, machine: s.pool.machine}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running, s.failure = r, nil
	return r, nil
}

// fail ends the process, and returns what to say of it.
func (s *Server) fail(cause error) error {
	if errors.Is(cause, context.DeadlineExceeded) {
		cause = fmt.Errorf("it did not answer within %v", s.pool.hangLimit)
	}
	s.mu.Lock()
	r := s.running
	s.running, s.failure = nil, fmt.Errorf("%s failed: %w", s.Spec.Name, cause)
	if s.failures++; s.failures >= maxFailures {
		s.failure = fmt.Errorf("%s failed %d times, and stays off: %w", s.Spec.Name, s.failures, cause)
	}
	failure := s.failure
	s.mu.Unlock()
	if r != nil {
		r.server.Stop()
	}
	return failure
}

func (s *Server) stop() {
	s.mu.Lock()
	last := s.last
	s.mu.Unlock()
	<-last
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running != nil {
		s.running.server.Stop()
	}
}

// standing says whether the server has failed too often to be tried, and whether it is behind with its jobs.
func (s *Server) standing() (givenUp, behind bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.failures >= maxFailures, s.overdue > 0
}

func (s *Server) addOverdue(jobs int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.overdue += jobs
}

func (s *Server) info() ports.LanguageServerInfo {
	s.mu.Lock()
	defer s.mu.Unlock()
	info := ports.LanguageServerInfo{Name: s.Spec.Name, Extensions: s.Spec.Extensions, State: ports.ServerIdle}
	switch {
	case s.running != nil && s.running.server.Err() == nil:
		info.State = ports.ServerReady
	case s.queued > 0:
		info.State = ports.ServerStarting
	case s.running != nil:
		info.State, info.Problem = ports.ServerFailed, s.running.server.Err().Error()
	case s.failure != nil:
		info.State, info.Problem = ports.ServerFailed, errors.Unwrap(s.failure).Error()
	}
	return info
}
