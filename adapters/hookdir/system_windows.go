package hookdir

import (
	"os/exec"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"

	"icode/domain/winexec"
	"icode/ports"
)

// Shell is the command that runs a line of cmd.
func (*Dir) Shell() []string { return []string{"cmd.exe", "/d", "/s", "/c"} }

// detached leaves the exchange of a program that outlives icode to a later sweep.
func (d *Dir) detached(spec ports.ProcessSpec, _ string) (*exec.Cmd, error) {
	program := spec.Argv[0]
	if filepath.Base(program) != program {
		program = ports.AbsPath(spec.Dir, "", program)
	}
	program, err := exec.LookPath(program)
	if err != nil {
		return nil, err
	}
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return nil, err
	}
	launch, err := winexec.Plan(system, program, spec.Argv[1:])
	if err != nil {
		return nil, err
	}
	cmd := d.command(spec, launch.Program, launch.Args...)
	cmd.Env = append(cmd.Env, launch.Env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP, CmdLine: launch.Line,
	}
	return cmd, nil
}
