package tui

import (
	"context"
	"os"
	"os/exec"
	"syscall"
)

const defaultEditor = "notepad"

func resumeSignals() []os.Signal { return nil }

func guardTerminal() (release func()) { return func() {} }

func stopUntilContinued() {}

func discardOutput() {}

// editorCommand takes the editor as a command line, so it may carry flags.
func editorCommand(ctx context.Context, editor, path string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /d /s /c "` + editor + ` "` + path + `""`}
	return cmd
}
