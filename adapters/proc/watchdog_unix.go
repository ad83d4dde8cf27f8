//go:build unix

package proc

import (
	"fmt"
	"io"
	"os/exec"
	"slices"
	"sync"
	"syscall"
)

// watchdogScript kills the groups on the last line it read when its input ends,
// which happens however this process dies. On Linux it also finds the other
// groups of their sessions, such as those that timeout(1) makes.
const watchdogScript = `while read -r line; do groups=$line; done
[ -n "$groups" ] || exit 0
for id in $groups; do kill -s KILL -- -$id; done
for file in /proc/[0-9]*/stat; do
	read -r stat <"$file" || continue
	set -- ${stat##*) }
	case " $groups " in *" $4 "*) [ -z "$4" ] || kill -s KILL -- -$3; esac
done`

// A watchdog is one small shell, started before the first program, that ends the
// running groups if this process is killed and cannot end them itself.
type watchdog struct {
	mu     sync.Mutex
	input  io.Writer
	groups []int
}

// ready starts the shell ahead of the first program, which would run unwatched meanwhile.
func (w *watchdog) ready() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.input == nil {
		w.start()
	}
}

func (w *watchdog) add(id int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.groups = append(w.groups, id)
	if !w.tell() {
		w.start()
		w.tell()
	}
}

func (w *watchdog) remove(id int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.groups = slices.DeleteFunc(w.groups, func(other int) bool { return other == id })
	w.tell()
}

// tell sends the list of groups, and reports whether the shell is there to hear it.
func (w *watchdog) tell() bool {
	if w.input == nil {
		return false
	}
	var line []byte
	for _, id := range w.groups {
		line = fmt.Append(line, id, " ")
	}
	_, err := w.input.Write(append(line, '\n'))
	return err == nil
}

// start may fail: a command is worth more than its safety net, and the next tries again.
func (w *watchdog) start() {
	cmd := exec.Command("/bin/sh", "-c", watchdogScript, "icode-watchdog")
	cmd.Dir, cmd.Env = "/", []string{}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if input, err := cmd.StdinPipe(); err == nil && cmd.Start() == nil {
		w.input = input
		go cmd.Wait() //nolint:errcheck // only reaps
	}
}
