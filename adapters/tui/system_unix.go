//go:build unix

package tui

import (
	"context"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

const defaultEditor = "vi"

func resumeSignals() []os.Signal { return []os.Signal{syscall.SIGCONT} }

// stopUntilContinued gives up after a moment, since the system ignores the
// signal where no shell is there to continue the process.
func stopUntilContinued() {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	stopGroup()
	select {
	case <-continued:
	case <-time.After(time.Second / 2):
	}
}

// stopGroup waits until no child is being started. One that is stopped inside vfork
// keeps its parent from ever stopping, so the shell never gets the terminal back.
func stopGroup() {
	// Go's one trial of process handles forks without the lock. This call sees it through.
	if self, err := os.FindProcess(os.Getpid()); err == nil {
		_ = self.Release() // it was never used
	}
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	_ = syscall.Kill(0, syscall.SIGTSTP) // a process may always signal its own group
}

// editorCommand takes the editor as shell text, as git does, so it may carry flags.
func editorCommand(ctx context.Context, editor, path string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", "exec "+editor+` "$1"`, "sh", path)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // lets it put the terminal back
	cmd.WaitDelay = time.Second
	return cmd
}
