// Package shell is the tool that runs commands, named after the user's shell,
// and the tool that manages the ones left running as background jobs.
package shell

import (
	"io"
	"strconv"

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
	Clock     ports.Clock
	// Env is set for every command, as NAME=value.
	Env []string
	// Masker says what to hide in the output of a command that starts now.
	Masker func() secrets.Masker
}

// Tools is one agent's shell tools.
type Tools struct {
	deps Deps
	jobs *Jobs
	// sandbox is the workspace to which commands are confined, or "".
	sandbox string
}

// New returns tools whose commands belong to jobs.
func New(deps Deps, jobs *Jobs) *Tools { return &Tools{deps: deps, jobs: jobs} }

// Through returns the same tools, with the same jobs, starting their commands
// through confined processes.
func (t *Tools) Through(confined ports.Processes) *Tools {
	other := *t
	other.deps.Processes, other.sandbox = confined, t.deps.Workspace.Dir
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

func (t *Tools) start(spec ports.ProcessSpec, masker secrets.Masker) (ports.Process, error) {
	spec.Env = append(spec.Env, t.deps.Env...)
	return t.jobs.keep(func() (ports.Process, error) { return masking.Start(t.deps.Processes, spec, masker) })
}

func (c command) spec(output io.Writer) ports.ProcessSpec {
	env := unattended()
	if ports.OnWindows { // there Python writes to a pipe in the system's old code page
		env = append(env, "PYTHONIOENCODING=utf-8")
	}
	return ports.ProcessSpec{Argv: c.argv(), Dir: c.dir, Env: env, Stdout: output}
}

func (c command) argv() []string {
	if c.program != nil {
		return c.program
	}
	return c.shell.Command(c.text)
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

// interactive is what a program with a terminal gets on top of unattended.
func interactive() []string {
	return []string{
		"TERM=xterm-256color", "COLUMNS=" + strconv.Itoa(columns), "LINES=" + strconv.Itoa(rows),
		"PYTHON_BASIC_REPL=1", // the other one indents by itself, which spoils typed code
		// The model neither recalls the user's history nor adds to it.
		"HISTFILE=/dev/null", "PYTHON_HISTORY=/dev/null", "NODE_REPL_HISTORY= ",
	}
}

// signal leaves a token in a channel, unless one is there.
func signal(tokens chan<- struct{}) {
	select {
	case tokens <- struct{}{}:
	default:
	}
}

func isClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}
