package proc

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"icode/domain/winexec"
	"icode/ports"
)

type launcher struct{}

// A group is a job object. The system ends its processes when the handle
// closes, which happens however this process dies.
type group struct {
	cmd *exec.Cmd
	job windows.Handle
}

func (launcher) launch(cmd *exec.Cmd, _ ports.ProcessSpec) (*group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	g := &group{cmd: cmd, job: job}
	if err := g.start(); err != nil {
		g.release()
		return nil, err
	}
	return g, nil
}

// start holds the program suspended until it is in the job, so that no child escapes.
func (g *group) start() error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(g.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	g.cmd.SysProcAttr = &syscall.SysProcAttr{
		CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP,
	}
	if err := keepArguments(g.cmd); err != nil {
		return err
	}
	if err := g.cmd.Start(); errors.Is(err, windows.ERROR_FILENAME_EXCED_RANGE) {
		return syscall.E2BIG
	} else if err != nil {
		return err
	}
	err := g.adopt()
	if err != nil {
		_ = g.cmd.Process.Kill()
		_ = g.cmd.Wait()
	}
	return err
}

func (g *group) adopt() error {
	const access = windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE | windows.PROCESS_SUSPEND_RESUME
	process, err := windows.OpenProcess(access, false, uint32(g.cmd.Process.Pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process)
	if err := windows.AssignProcessToJobObject(g.job, process); err != nil {
		return err
	}
	if status, _, _ := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess").Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

// keepArguments makes a program get its arguments as they are given.
func keepArguments(cmd *exec.Cmd) error {
	if cmd.Err != nil {
		return cmd.Err
	}
	program, err := exec.LookPath(ports.AbsPath(cmd.Dir, "", cmd.Path)) // it adds the extension
	if err != nil {
		return err
	}
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return err
	}
	launch, err := winexec.Plan(system, program, cmd.Args[1:])
	cmd.Path, cmd.Args = launch.Program, append([]string{launch.Program}, launch.Args...)
	cmd.Env, cmd.SysProcAttr.CmdLine = append(cmd.Env, launch.Env...), launch.Line
	return err
}

func (g *group) wait() ports.Exit {
	_ = g.cmd.Wait() // the state says it all
	return ports.Exit{Code: g.cmd.ProcessState.ExitCode()}
}

func (g *group) running() bool {
	var accounting struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		_               [4]int64
		_, _, active, _ uint32
	}
	err := windows.QueryInformationJobObject(g.job, windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&accounting)), uint32(unsafe.Sizeof(accounting)), nil)
	return err == nil && accounting.active > 0
}

// terminate cannot ask: Windows has no such signal for a program without a console.
func (g *group) terminate() { g.kill() }
func (g *group) kill()      { _ = windows.TerminateJobObject(g.job, 1) }
func (g *group) release()   { _ = windows.CloseHandle(g.job) }

// unread is never reached: pipes have no deadlines here.
func unread(*os.File) int64 { return 0 }
