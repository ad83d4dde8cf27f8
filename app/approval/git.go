package approval

import (
	"errors"
	"io"
	"time"

	"icode/domain/safegit"
	"icode/ports"
)

// gitPatience ends a git that a repository has led to a pipe or a device.
const gitPatience = 10 * time.Second

// runGit is the Run of a safegit.Inspector.
func (d Deps) runGit(dir string, argv []string, stdout io.Writer) (status int, err error) {
	process, err := d.Processes.Start(ports.ProcessSpec{
		Argv: argv, Dir: dir, Env: safegit.Env(), Stdout: stdout, Stderr: io.Discard,
	})
	if err != nil {
		return 0, err
	}
	defer process.Stop()
	select {
	case <-process.Exited():
	case <-time.After(gitPatience):
		return 0, errors.New("git did not answer in time")
	}
	exit := process.Exit()
	if exit.Signal != "" {
		return 0, errors.New("git was killed by " + exit.Signal)
	}
	return exit.Code, nil
}
