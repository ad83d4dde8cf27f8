package tui

import "golang.org/x/sys/unix"

func discardOutput() {
	_ = unix.IoctlSetInt(unix.Stdout, unix.TCFLSH, unix.TCOFLUSH)
	// That wakes no writer on a pseudo-terminal, but restarting the output does.
	_ = unix.IoctlSetInt(unix.Stdout, unix.TCXONC, unix.TCOOFF)
	_ = unix.IoctlSetInt(unix.Stdout, unix.TCXONC, unix.TCOON)
}
