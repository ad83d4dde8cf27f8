//go:build unix

package harness

import (
	"golang.org/x/sys/unix"
)

// Stall stops reading the terminal, as a dead SSH link does, and has the command
// repaint until its output is blocked.
func (t *Terminal) Stall() {
	t.t.Helper()
	t.mu.Lock()
	t.t.Cleanup(t.mu.Unlock)
	rows := 100
	Eventually(t.t, "the terminal's buffer filling", func() bool {
		rows = 250 - rows
		Must(t.t, setSize(t.slave, 300, rows))
		writable, _ := unix.Poll([]unix.PollFd{{Fd: int32(t.slave.Fd()), Events: unix.POLLOUT}}, 0)
		return writable == 0
	})
}
