//go:build unix

package proc

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// watchdogScript acts on the last line it read when its input ends, which happens
// however this process dies. A number there is a session to kill. One after a p
// is the output pipe of a program that was starting, and so had no id yet. Without
// /proc it reaches only the first group of each known session.
const watchdogScript = `while read -r line; do last=$line; done
for entry in $last; do
	case $entry in
	p*)
		for pid in $(ls -l /proc/[0-9]*/fd/[12] | sed -n "s|.* /proc/\([0-9]*\)/fd/. -> .*pipe:.${entry#p}].*|\1|p"); do
			read -r stat </proc/$pid/stat && set -- ${stat##*) } && sessions="$sessions $4"
		done ;;
	*) sessions="$sessions $entry"; kill -s KILL -- -$entry ;;
	esac
done
[ -z "$sessions" ] || for file in /proc/[0-9]*/stat; do
	read -r stat <"$file" && set -- ${stat##*) } || continue
	case "$sessions " in *" ${4:-none} "*) kill -s KILL -- -$3; esac
done`

// A watchdog is one small shell, started before the first program, that ends the
// running groups if this process is killed and cannot end them itself.
type watchdog struct {
	mu      sync.Mutex
	input   io.Writer
	entries []string
}

// expect watches a program that is about to start, by its output. The function that it
// returns watches it by its id instead, or with none ends the watch.
func (w *watchdog) expect(output io.Writer) (watch func(id string)) {
	entry := "p0"
	if pipe, ok := output.(*os.File); ok {
		if info, err := pipe.Stat(); err == nil {
			entry = fmt.Sprint("p", info.Sys().(*syscall.Stat_t).Ino)
		}
	}
	w.replace("", entry)
	return func(id string) {
		w.replace(entry, id)
		entry = id
	}
}

// replace takes one entry away and adds another. Either may be empty.
func (w *watchdog) replace(old, entry string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if i := slices.Index(w.entries, old); i >= 0 {
		w.entries = slices.Delete(w.entries, i, i+1)
	}
	if entry != "" {
		w.entries = append(w.entries, entry)
	}
	if !w.tell() && entry != "" {
		w.start()
		w.tell()
	}
}

// tell sends the entries, and reports whether the shell is there to hear it.
func (w *watchdog) tell() bool {
	if w.input == nil {
		return false
	}
	_, err := fmt.Fprintln(w.input, strings.Join(w.entries, " "))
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
