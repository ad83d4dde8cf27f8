package ports

import (
	"io"
	"slices"
)

// Processes runs other programs. None has the user's terminal, and each ends,
// with what it started, when this process does.
type Processes interface {
	Start(ProcessSpec) (Process, error)
}

// ProcessSpec says what to run.
type ProcessSpec struct {
	Argv []string
	Dir  string
	Env  []string // NAME=value, over this process's own
	// OwnEnv makes Env the whole environment.
	OwnEnv bool
	// Alone says that it starts no other program, so Linux itself can end it with this process.
	Alone bool
	// Brief says that it soon ends by itself. On Unix it is left to finish if this process is killed.
	Brief bool
	// UserNamespace starts it, on Linux, as the same user in a namespace where it may mount.
	UserNamespace bool
	// Stdin is passed on as it comes, and its end closes the program's input; nil
	// is no input. Nothing waits for it: close a pipe's reader after Exited, or
	// a write to it may block.
	Stdin io.Reader
	// Stdout and Stderr are written from other goroutines, even after Exited if
	// the program left something running. With no Stderr, both streams reach
	// Stdout in the order in which they were written.
	Stdout, Stderr io.Writer
	// Terminal, unless it is zero, gives the program a terminal of its own. Stdin is
	// then typed into it, with no end, and Stdout gets all that it is to show.
	Terminal TerminalSize
}

// TerminalSize is counted in characters.
type TerminalSize struct{ Columns, Rows int }

// HasTerminal reports whether the program is to get a terminal.
func (s ProcessSpec) HasTerminal() bool { return s.Terminal != TerminalSize{} }

// Process is a program together with whatever it starts.
type Process interface {
	// Exited is closed once the program has ended and its output is delivered.
	Exited() <-chan struct{}
	// Exit waits for Exited and says how the program ended.
	Exit() Exit
	// Gone is closed once nothing that the program started is running either.
	Gone() <-chan struct{}
	// Stop ends all of it, by force if need be, and returns when it is Gone.
	Stop()
}

// Exit is how a program ended.
type Exit struct {
	Code   int    // after a signal, 128 plus its number; -1 if unknown
	Signal string // such as "SIGSEGV", if one killed it
}

// Shell is a command interpreter on this machine.
type Shell struct {
	Name string   // such as "bash"; also the name of its tool
	Argv []string // runs the command that is appended to it
	// Before and After go around each command.
	Before, After string
	// Others are offered beside this one, as PowerShell is beside Git Bash.
	Others []Shell
}

// GitBash is the name of the bash that comes with Git for Windows.
const GitBash = "git_bash"

// Command is the program and arguments that run a command line.
func (s Shell) Command(line string) []string {
	return append(slices.Clone(s.Argv), s.Before+line+s.After)
}

// Interpreter is the program to start for one that a script needs, or "" if there is none.
// On Windows the PATH has no bash, or that of WSL, which sees other files.
func (s Shell) Interpreter(program string) string {
	switch {
	case program != "bash" && program != "sh":
		return program
	case s.Name == GitBash:
		return s.Argv[0]
	case OnWindows:
		return ""
	}
	return program
}
