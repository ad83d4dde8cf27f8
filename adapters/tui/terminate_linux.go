package tui

import "golang.org/x/sys/unix"

func discardOutput() { _ = unix.IoctlSetInt(unix.Stdout, unix.TCFLSH, unix.TCOFLUSH) }
