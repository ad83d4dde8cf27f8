// Package shell is the tool that runs commands, named after the user's shell,
// and the tool that manages the ones left running as background jobs.
package shell

import (
	"errors"
	"io"
	"slices"
	"sync"

	"icode/app/masking"
	"icode/app/tools"
	"icode/domain/secrets"
	"icode/ports"
)

// Deps is what the shell tools need.
type Deps struct {
	Processes ports.Processes
	Shell     ports.Shell
	Workspace tools.Workspace
	Spiller   ports.Spiller
	// Masker says what to hide in the output of a command that starts now.
	Masker func() secrets.Masker
}

// Tools is one session's shell tools, and the processes that they started.
type Tools struct {
	deps Deps
	*running
}

// running is shared by the tools that Through derives.
type running struct {
	mu      sync.Mutex
	started []ports.Process // those that may not be gone yet
	jobs    []*job          // job n is at n-1
	closed  bool
}

// New returns the tools. The caller must Close them.
func New(deps Deps) *Tools { return &Tools{deps: deps, running: &running{}} }

// With returns tools on the same jobs, for an agent that replaces another.
func (t *Tools) With(deps Deps) *Tools { return &Tools{deps: deps, running: t.running} }

// Through returns the same tools, with the same jobs, starting their commands
// through other processes, such as confined ones.
func (t *Tools) Through(processes ports.Processes) *Tools {
	other := *t
	other.deps.Processes = processes
	return &other
}

// List returns a tool for each shell, and shell_job.
func (t *Tools) List() []ports.Tool {
	list := []ports.Tool{t.commandTool(t.deps.Shell)}
	for _, other := range t.deps.Shell.Others {
		list = append(list, t.commandTool(other))
	}
	return append(list, t.jobTool())
}

// Close ends the jobs and whatever commands left running, and waits for that.
func (t *Tools) Close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.closed = true
	var stops sync.WaitGroup
	for _, process := range t.started {
		stops.Go(process.Stop)
	}
	stops.Wait()
	for _, job := range t.jobs {
		job.take(0) // closes its spill file
	}
}

func (t *Tools) start(c command, output io.Writer) (ports.Process, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed {
		return nil, errors.New("the session is closed")
	}
	process, err := masking.Start(t.deps.Processes, ports.ProcessSpec{
		Argv:   c.argv(),
		Dir:    c.dir,
		Env:    unattended(),
		Stdout: output,
	}, t.deps.Masker())
	if err != nil {
		return nil, err
	}
	t.started = slices.DeleteFunc(t.started, func(p ports.Process) bool { return isClosed(p.Gone()) })
	t.started = append(t.started, process)
	return process, nil
}

func (c command) argv() []string {
	if c.program != nil {
		return c.program
	}
	return append(slices.Clone(c.shell.Argv), c.text)
}

// unattended is the environment that keeps programs from waiting for a person.
func unattended() []string {
	return []string{
		"CHRYS=1", "TERM=dumb", "NO_COLOR=1", "PYTHONUNBUFFERED=1",
		"BASH_ENV=", // the one start-up file that no flag turns off
		"PAGER=cat", "GIT_PAGER=cat", "GH_PAGER=cat", "MANPAGER=cat",
		// Git goes on with the text it prepared; other programs see the editor fail.
		"GIT_EDITOR=true", "GIT_SEQUENCE_EDITOR=true", "EDITOR=false", "VISUAL=false",
		"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "GCM_INTERACTIVE=never",
		"SSH_ASKPASS=false", "SSH_ASKPASS_REQUIRE=never", "SUDO_ASKPASS=false",
	}
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
