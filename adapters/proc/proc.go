// Package proc runs other programs, away from the user's terminal, and makes sure that
// they and their children end when asked to, or when this process does.
package proc

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"icode/ports"
)

const (
	// stopGrace is how long programs get to end, once asked and again once forced.
	stopGrace = 500 * time.Millisecond
	stopPoll  = 5 * time.Millisecond
	// leftoverPoll is how often to look whether what a program left running has ended.
	leftoverPoll = 2 * time.Second
)

// New returns the machine's processes. It costs nothing until one is started.
func New() ports.Processes { return Inheriting(slices.Clone) }

// Inheriting is New for programs that get only the variables of this process which pick returns.
func Inheriting(pick func(environment []string) []string) ports.Processes {
	return &processes{pick: pick}
}

// WarmUp does ahead what the first Start would: on Linux, Go tries out process handles on a child of its own.
func WarmUp() {
	if self, err := os.FindProcess(os.Getpid()); err == nil {
		_ = self.Release() // it was never used
	}
}

type processes struct {
	launcher
	pick func(environment []string) []string
}

func (ps *processes) Start(spec ports.ProcessSpec) (ports.Process, error) {
	if err := check(spec); err != nil {
		return nil, err
	}
	cmd := exec.Command(spec.Argv[0], spec.Argv[1:]...)
	cmd.Dir = spec.Dir
	if spec.OwnEnv {
		cmd.Env = []string{}
	} else {
		cmd.Env = ps.pick(cmd.Environ())
	}
	cmd.Env = append(cmd.Env, spec.Env...)
	pipes, err := connect(cmd, spec)
	if err != nil {
		return nil, err
	}
	defer pipes.closeWriteEnds()
	if spec.Stdin != nil && !spec.HasTerminal() {
		input, err := feed(spec.Stdin)
		if err != nil {
			return nil, err
		}
		defer input.Close()
		cmd.Stdin = input
	}
	group, err := ps.launch(cmd, spec)
	if errors.Is(err, syscall.E2BIG) {
		return nil, errors.New("the command is too long for this system; put it in a file and run that")
	} else if err != nil {
		return nil, fmt.Errorf("cannot start %s in %s: %w", spec.Argv[0], spec.Dir, err)
	}
	p := &process{group: group, stop: make(chan struct{}), exited: make(chan struct{}), gone: make(chan struct{})}
	go p.supervise(pipes, spec.Alone)
	return p, nil
}

// check catches the mistakes that the system would blame on the program.
func check(spec ports.ProcessSpec) error {
	if slices.ContainsFunc(spec.Argv, func(arg string) bool { return strings.ContainsRune(arg, 0) }) {
		return errors.New(`a command cannot hold a NUL byte; write it as an escape, as in printf '\0'`)
	}
	switch info, err := os.Stat(spec.Dir); {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("the working directory %s does not exist; create it or choose another", spec.Dir)
	case err != nil:
		return fmt.Errorf("cannot use the working directory: %w", err)
	case !info.IsDir():
		return fmt.Errorf("the working directory %s is a file; choose a directory", spec.Dir)
	}
	return nil
}

type process struct {
	group              *group
	exit               ports.Exit
	stopOnce           sync.Once
	stop, exited, gone chan struct{}
}

func (p *process) Exited() <-chan struct{} { return p.exited }
func (p *process) Gone() <-chan struct{}   { return p.gone }

func (p *process) Exit() ports.Exit {
	<-p.exited
	return p.exit
}

func (p *process) Stop() {
	p.stopOnce.Do(func() { close(p.stop) })
	<-p.gone
}

// supervise is all that signals and releases the group, so no signal can follow the release.
func (p *process) supervise(pipes pipes, alone bool) {
	defer close(p.gone)
	defer p.group.release()
	ended := make(chan ports.Exit, 1)
	go func() { ended <- p.group.wait() }()
	select {
	case p.exit = <-ended:
	case <-p.stop:
		p.end()
		select {
		case p.exit = <-ended:
		case <-time.After(stopGrace): // stuck in the kernel, or another user's
			p.exit = ports.Exit{Code: -1}
		}
	}
	pipes.flush()
	close(p.exited)

	for !alone && p.group.running() {
		select {
		case <-time.After(leftoverPoll):
		case <-p.stop:
			p.end()
			return
		}
	}
}

// end asks the group to end, and then forces it.
func (p *process) end() {
	for _, signal := range []func(){p.group.terminate, p.group.kill} {
		signal()
		for deadline := time.Now().Add(stopGrace); time.Now().Before(deadline); time.Sleep(stopPoll) {
			if !p.group.running() {
				return
			}
		}
	}
}
