package proc

import (
	"os"

	"github.com/creack/pty"
)

func openTerminal() (master, slave *os.File, err error) { return pty.Open() }
