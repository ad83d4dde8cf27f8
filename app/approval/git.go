package approval

import (
	"errors"
	"io"
	"strings"
	"time"

	"icode/domain/safegit"
	"icode/ports"
)

// gitPatience ends a git that a repository has led to a pipe or a device.
const gitPatience = 10 * time.Second

// AskGit runs a git command that reads no working file, in a way that lets no repository start a program.
func (d Deps) AskGit(dir string, args ...string) (output string, ok bool) {
	var out strings.Builder
	status, err := d.runGit(dir, safegit.Argv(args...), &out)
	return out.String(), err == nil && status == 0
}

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
