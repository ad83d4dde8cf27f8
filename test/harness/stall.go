//go:build unix

package harness

import (
	"errors"

	"golang.org/x/sys/unix"
)

// Stall stops reading the terminal, as a dead SSH link does, and has the command
// repaint until its output is blocked.
func (t *Terminal) Stall() {
	t.t.Helper()
	t.mu.Lock()
	t.t.Cleanup(t.mu.Unlock)
	fd, err := unix.Open(t.slave.Name(), unix.O_WRONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	Must(t.t, err)
	defer unix.Close(fd)
	rows := 100
	Eventually(t.t, "the terminal's buffer filling", func() bool {
		rows = 250 - rows
		Must(t.t, setSize(t.slave, 300, rows))
		// Room that opens after the command has blocked does not wake it, so this fills the rest.
		_, err := unix.Write(fd, make([]byte, 64))
		return errors.Is(err, unix.EAGAIN)
	})
}
