package proc

import (
	"errors"
	"os/exec"

	"icode/ports"
)

func connectTerminal(*exec.Cmd, ports.ProcessSpec) (pipes, error) {
	return nil, errors.New("a command cannot have a terminal on Windows; leave tty out, " +
		"and give the program its answers as flags or through a pipe")
}
