package proc

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"icode/ports"
)

const fionread = unix.TIOCINQ

// endsWithParent reports whether the kernel kills a program when this process dies.
func endsWithParent(spec ports.ProcessSpec) bool { return spec.Alone }

// peekExit waits for a child to end, and leaves it a zombie.
func peekExit(pid int) (code, status int, err error) {
	var info unix.Siginfo
	err = unix.Waitid(unix.P_PID, pid, &info, unix.WEXITED|unix.WNOWAIT, nil)
	// Siginfo hides the union that holds the status.
	child := (*struct {
		_            [3]int32
		_            [0]uintptr
		_, _, status int32
	})(unsafe.Pointer(&info))
	return int(info.Code), int(child.status), err
}

// pids lists the machine's processes.
func pids() []int {
	dir, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0)
	all := make([]int, 0, len(names))
	for _, name := range names {
		if name[0] <= '9' {
			pid, _ := strconv.Atoi(name)
			all = append(all, pid)
		}
	}
	return all
}

// alive is false for a zombie.
func alive(pid int) bool {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	afterName := stat[bytes.LastIndexByte(stat, ')')+1:]
	return err == nil && !bytes.HasPrefix(afterName, []byte(" Z"))
}

// latestPID is the id that the kernel gave out last, or 0 if it does not say.
func latestPID() int {
	text, _ := os.ReadFile("/proc/sys/kernel/ns_last_pid")
	pid, _ := strconv.Atoi(string(bytes.TrimSpace(text)))
	return pid
}

func newSession(spec ports.ProcessSpec) *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{Setsid: true}
	if endsWithParent(spec) {
		attributes.Pdeathsig = syscall.SIGKILL
	}
	if spec.UserNamespace {
		same := func(id int) []syscall.SysProcIDMap {
			return []syscall.SysProcIDMap{{ContainerID: id, HostID: id, Size: 1}}
		}
		attributes.Cloneflags, attributes.AmbientCaps = syscall.CLONE_NEWUSER, []uintptr{unix.CAP_SYS_ADMIN}
		attributes.UidMappings, attributes.GidMappings = same(os.Geteuid()), same(os.Getegid())
	}
	return attributes
}
