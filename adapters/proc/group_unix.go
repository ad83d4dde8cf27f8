//go:build unix

package proc

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"icode/ports"
)

type launcher struct{ watchdog watchdog }

// A group is a program in a session of its own, and all that stays in that
// session. The leader is left a zombie until release: that keeps its id, which
// is also the group's and the session's, from being given to a stranger.
type group struct {
	leader   *os.Process
	started  time.Time
	terminal bool
	unwatch  func()
}

func (l *launcher) launch(cmd *exec.Cmd, spec ports.ProcessSpec) (*group, error) {
	watch := func(string) {}
	if !endsWithParent(spec) && !spec.Brief {
		watch = l.watchdog.expect(cmd.Stdout)
	}
	cmd.SysProcAttr = newSession(spec)
	cmd.SysProcAttr.Setctty = spec.HasTerminal()
	started := time.Now()
	if err := cmd.Start(); err != nil {
		watch("")
		return nil, err
	}
	watch(strconv.Itoa(cmd.Process.Pid))
	return &group{leader: cmd.Process, started: started, terminal: spec.HasTerminal(), unwatch: func() { watch("") }}, nil
}

// wait returns how the leader ended, without reaping it.
func (g *group) wait() ports.Exit {
	const exited = 1 // CLD_EXITED
	for {
		switch code, status, err := peekExit(g.leader.Pid); {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return ports.Exit{Code: -1}
		case code == exited:
			return ports.Exit{Code: status}
		default:
			return ports.Exit{Code: 128 + status, Signal: unix.SignalName(syscall.Signal(status))}
		}
	}
}

// running looks twice, since one look misses a daemon that forks and exits just then.
func (g *group) running() bool {
	for range 2 {
		if slices.ContainsFunc(g.candidates(), g.holds) {
			return true
		}
	}
	return false
}

// candidates lists the processes that may belong to the group. A quick command
// can have started only the latest, which spares listing a whole busy machine.
func (g *group) candidates() []int {
	const tooSoonToWrap, few = 100 * time.Millisecond, 256
	first, last := g.leader.Pid, latestPID()
	if last < first || last-first > few || time.Since(g.started) > tooSoonToWrap {
		return pids()
	}
	var recent []int
	for pid := first; pid <= last; pid++ {
		recent = append(recent, pid)
	}
	return recent
}

func (g *group) holds(pid int) bool {
	session, err := unix.Getsid(pid)
	return err == nil && session == g.leader.Pid && alive(pid)
}

// terminate also wakes stopped processes, which could not act on the request.
func (g *group) terminate() {
	if g.terminal { // an interactive shell ignores SIGTERM
		g.signal(unix.SIGHUP)
	}
	g.signal(unix.SIGTERM)
	g.signal(unix.SIGCONT)
}

func (g *group) kill() { g.signal(unix.SIGKILL) }

// signal reaches the process group, and those that left it for another in the
// same session, as timeout(1) does.
func (g *group) signal(signal syscall.Signal) {
	_ = unix.Kill(-g.leader.Pid, signal)
	for _, pid := range pids() {
		if id, _ := unix.Getpgid(pid); id == g.leader.Pid || !g.holds(pid) {
			continue
		}
		stray, _ := os.FindProcess(pid) // never fails on Unix
		// Ask again, now that the handle is tied to one process.
		if g.holds(pid) {
			_ = stray.Signal(signal)
		}
		_ = stray.Release()
	}
}

func (g *group) release() {
	g.unwatch()
	go g.leader.Wait() //nolint:errcheck // only reaps; blocks if the leader could not be killed
}

// unread is the number of bytes waiting in a pipe.
func unread(file *os.File) int64 {
	var n int
	if conn, err := file.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { n, _ = unix.IoctlGetInt(int(fd), fionread) })
	}
	return int64(n)
}
