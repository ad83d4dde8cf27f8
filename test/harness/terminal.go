//go:build unix

package harness

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// What a terminal sends for some keys. Esc and ShiftEnter have the unambiguous form of newer terminals.
const (
	Enter      = "\r"
	ShiftEnter = "\x1b[13;2u"
	Esc        = "\x1b[27u"
	Tab        = "\t"
	ShiftTab   = "\x1b[Z"
	Up         = "\x1b[A"
	Down       = "\x1b[B"
	Right      = "\x1b[C"
	Left       = "\x1b[D"
	PageUp     = "\x1b[5~"
	F1         = "\x1bOP"
)

// Ctrl is what a terminal sends for Ctrl and a letter.
func Ctrl(letter byte) string { return string(letter & 0x1f) }

// Terminal is a command on a pseudo-terminal, seen through a terminal emulator.
type Terminal struct {
	*Process
	Started time.Time

	master, slave *os.File
	found         term.State // the terminal's settings before the command
	changed       chan struct{}

	mu       sync.Mutex
	emulator *vt.Emulator
	modes    map[int]bool
	raw      strings.Builder
	emulated int // bytes of raw
}

// Chat starts icode on an 80x24 terminal.
func (w *World) Chat(args ...string) *Terminal {
	w.t.Helper()
	return w.OnTerminal(w.Command(args...), 80, 24)
}

// OnTerminal starts a command with a terminal of its own.
func (w *World) OnTerminal(cmd *exec.Cmd, width, height int) *Terminal {
	w.t.Helper()
	master, slave := openPTY(w.t)
	t := &Terminal{master: master, slave: slave, emulator: vt.NewEmulator(width, height), modes: map[int]bool{}, changed: make(chan struct{}, 1)}
	w.t.Cleanup(func() {
		_ = slave.Close()
		_ = master.Close()
		if replies, ok := t.emulator.InputPipe().(io.Closer); ok {
			_ = replies.Close()
		}
	})
	t.emulator.SetCallbacks(vt.Callbacks{
		EnableMode:  func(mode ansi.Mode) { t.modes[mode.Mode()] = true },
		DisableMode: func(mode ansi.Mode) { t.modes[mode.Mode()] = false },
	})
	Must(w.t, setSize(slave, width, height))
	found, err := term.GetState(int(slave.Fd()))
	Must(w.t, err)
	t.found = *found
	go func() { _, _ = io.Copy(master, t.emulator) }() // answers to the command's queries
	go func() { _, _ = io.Copy(screenWriter{t}, master) }()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = slave, slave, slave
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	t.Started = time.Now()
	t.Process = w.Launch(cmd)
	return t
}

func setSize(terminal *os.File, width, height int) error {
	return unix.IoctlSetWinsize(int(terminal.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(width), Row: uint16(height)})
}

type screenWriter struct{ *Terminal }

func (w screenWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.raw.Write(data)
	select {
	case w.changed <- struct{}{}:
	default:
	}
	return len(data), nil
}

// look locks the terminal and brings the emulator up to date. That waits until
// someone looks, so that a benchmark which reads Raw does not time the emulator.
// Like a real terminal, it holds back a frame until the whole of it has arrived.
func (t *Terminal) look() (unlock func()) {
	t.mu.Lock()
	fresh := t.raw.String()[t.emulated:]
	if begun := strings.LastIndex(fresh, ansi.SetModeSynchronizedOutput); begun > strings.LastIndex(fresh, ansi.ResetModeSynchronizedOutput) {
		fresh = fresh[:begun]
	}
	// The emulator ends a title at the byte 0x9C of a character, and would print the rest.
	titles := regexp.MustCompile(`\x1b\][02];[^\x1b\a]*(\x1b\\|\a)`)
	_, _ = t.emulator.WriteString(titles.ReplaceAllString(fresh, "")) // it takes anything
	t.emulated += len(fresh)
	return t.mu.Unlock
}

// Pid is the command's process id.
func (t *Terminal) Pid() int { return t.cmd.Process.Pid }

// Foreground is the process that leads the terminal's foreground job.
func (t *Terminal) Foreground() int {
	t.t.Helper()
	pid, err := unix.IoctlGetInt(int(t.master.Fd()), unix.TIOCGPGRP)
	Must(t.t, err)
	return pid
}

// Type sends keys.
func (t *Terminal) Type(keys ...string) {
	t.t.Helper()
	_, err := t.master.WriteString(strings.Join(keys, ""))
	Must(t.t, err)
}

// Paste sends text as a bracketed paste.
func (t *Terminal) Paste(text string) { t.Type("\x1b[200~", text, "\x1b[201~") }

// Click waits for text and clicks on its start.
func (t *Terminal) Click(text string) {
	t.t.Helper()
	t.Until("showing "+text, func() bool { return t.clickIfShown(text) })
}

// clickIfShown clicks on the start of text, if it shows now and the command has asked for the mouse.
func (t *Terminal) clickIfShown(text string) bool {
	t.t.Helper()
	if !t.reportsMouse() {
		return false
	}
	for y, row := range strings.Split(t.Screen(), "\n") {
		if before, _, found := strings.Cut(row, text); found {
			t.Type(fmt.Sprintf("\x1b[<0;%[1]d;%[2]dM\x1b[<0;%[1]d;%[2]dm", ansi.StringWidth(before)+1, y+1))
			return true
		}
	}
	return false
}

func (t *Terminal) reportsMouse() bool {
	defer t.look()()
	return t.modes[ansi.ModeMouseExtSgr.Mode()]
}

// Resize changes the terminal's size.
func (t *Terminal) Resize(width, height int) {
	t.t.Helper()
	defer t.look()()
	t.emulator.Resize(width, height)
	Must(t.t, setSize(t.master, width, height))
}

// Screen is the text on the screen.
func (t *Terminal) Screen() string {
	defer t.look()()
	return t.emulator.String()
}

// Raw is every byte that the terminal has been sent.
func (t *Terminal) Raw() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.raw.String()
}

// Cursor is where the terminal's cursor is.
func (t *Terminal) Cursor() (x, y int) {
	defer t.look()()
	at := t.emulator.CursorPosition()
	return at.X, at.Y
}

// See waits for each text to show.
func (t *Terminal) See(texts ...string) {
	t.t.Helper()
	for _, text := range texts {
		t.Until("showing "+text, func() bool { return strings.Contains(t.Screen(), text) })
	}
}

// SeeNo waits until a text does not show.
func (t *Terminal) SeeNo(text string) {
	t.t.Helper()
	t.Until("losing "+text, func() bool { return !strings.Contains(t.Screen(), text) })
}

// Until waits for a condition, which it checks as soon as there is output.
func (t *Terminal) Until(what string, condition func() bool) {
	t.t.Helper()
	for deadline := time.After(patience); !condition(); {
		select {
		case <-t.changed:
		case <-time.After(20 * time.Millisecond):
		case <-deadline:
			t.t.Fatalf("gave up on %s; the screen:\n%s", what, t.Screen())
		}
	}
}

// Restored waits until the terminal's modes and settings are as they were found.
func (t *Terminal) Restored() {
	t.t.Helper()
	t.Until("a restored terminal", func() bool {
		now, err := term.GetState(int(t.master.Fd()))
		Must(t.t, err)
		defer t.look()()
		for _, mode := range []int{1000, 1002, 1006, 1049, 2004} { // mouse, alternate screen, paste
			if t.modes[mode] {
				return false
			}
		}
		raw := t.raw.String()
		keyboard := strings.Count(raw, "\x1b[>1u") <= strings.Count(raw, "\x1b[<u")
		return *now == t.found && keyboard && !t.emulator.CursorHidden()
	})
}
