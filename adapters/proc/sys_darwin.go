package proc

import (
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"icode/ports"
)

const fionread = 0x4004667f

// peekExit waits for a child to end, and leaves it a zombie.
func peekExit(pid int) (code, status int, err error) {
	const byPID, lastExitCode = 1, 3 // P_PID, CLD_DUMPED
	var info struct {
		_, _, code, _, _, status int32
		_                        [10]uint64
	}
	for {
		_, _, errno := syscall.Syscall6(syscall.SYS_WAITID, byPID, uintptr(pid), uintptr(unsafe.Pointer(&info)), unix.WEXITED|unix.WNOWAIT, 0, 0)
		if errno != 0 {
			return 0, 0, errno
		}
		if info.code <= lastExitCode {
			return int(info.code), int(info.status), nil
		}
		time.Sleep(linger) // macOS also reports a child that has only stopped
	}
}

// pids lists the machine's processes.
func pids() []int {
	infos, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	all := make([]int, len(infos))
	for i := range infos {
		all[i] = int(infos[i].Proc.P_pid)
	}
	return all
}

// alive is false for a zombie.
func alive(pid int) bool {
	const zombie = 5 // SZOMB
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	return err == nil && info.Proc.P_stat != zombie
}

// latestPID is 0, as the kernel does not say which id it gave out last.
func latestPID() int { return 0 }

// endsWithParent is false, as only the watchdog sees to that here.
func endsWithParent(ports.ProcessSpec) bool { return false }

func newSession(ports.ProcessSpec) *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
