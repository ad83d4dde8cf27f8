package tui

import "golang.org/x/sys/unix"

func discardOutput() { _ = unix.IoctlSetPointerInt(unix.Stdout, unix.TIOCFLUSH, unix.TCOFLUSH) }
