//go:build unix

package proc

import (
	"fmt"
	"io"
	"os"
	"os/exec"

	"golang.org/x/sys/unix"

	"icode/ports"
)

// connectTerminal gives cmd a new terminal for all three of its streams.
func connectTerminal(cmd *exec.Cmd, spec ports.ProcessSpec) (pipes, error) {
	master, slave, err := openTerminal()
	if err != nil {
		return nil, fmt.Errorf("cannot open a terminal: %w", err)
	}
	size := unix.Winsize{Col: uint16(spec.Terminal.Columns), Row: uint16(spec.Terminal.Rows)}
	if err := unix.IoctlSetWinsize(int(slave.Fd()), unix.TIOCSWINSZ, &size); err != nil {
		master.Close()
		slave.Close()
		return nil, fmt.Errorf("cannot set the size of the terminal: %w", err)
	}
	p := &pipe{read: master, write: slave, flushed: make(chan struct{}), drain: drainTerminal}
	go p.copy(spec.Stdout)
	if spec.Stdin != nil {
		go io.Copy(master, spec.Stdin) //nolint:errcheck // a program need not read all of its input
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = slave, slave, slave
	return pipes{p}, nil
}

// drainTerminal asks again and again, since a terminal counts only a page of what it holds.
func drainTerminal(to io.Writer, master *os.File) {
	const mostHeld = 128 << 10
	for copied := int64(0); copied < mostHeld; {
		n, _ := io.CopyN(to, master, unread(master))
		if n == 0 {
			return
		}
		copied += n
	}
}
