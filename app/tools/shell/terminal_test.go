//go:build unix

package shell_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"icode/ports"
)

// screen waits until the first job shows a text to people, and returns all that it shows.
func (h *harness) screen(want string) (text string) {
	h.t.Helper()
	eventually(h.t, "the job shows "+want, func() bool {
		text, _ = h.Output(1)
		return strings.Contains(text, want)
	})
	return text
}

func (h *harness) write(input string) ports.Output {
	h.t.Helper()
	return h.call(args{"action": "write", "job": 1, "input": input, "wait": 0.3})
}

func (h *harness) ended(job int) {
	h.t.Helper()
	eventually(h.t, "the job has ended", func() bool { return !h.Jobs.List()[job-1].Running() })
}

func TestAPromptIsAnsweredThroughTheTerminal(t *testing.T) {
	t.Parallel()
	h := open(t)
	h.call(args{"tty": true, "command": `stty size; read -p 'Name? ' a; read -sp 'Pin? ' b </dev/tty
		printf '\nwait\r\033[Khello %s %s\n' "$a" "${#b}"; exit 3`})
	h.screen("Name?")
	contains(t, h.write("Ada").Text, "[job 1 is running; this is its screen]", "Enter was not pressed")
	h.write("\r\n")
	h.screen("Pin?")
	h.write("1234\n")
	h.ended(1)

	const want = "30 120\nName? Ada\nPin?\nhello Ada 4\n[job 1 has exited]\n[exit_code: 3]"
	if got := h.call(args{"action": "read", "job": 1}).Text; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnInteractiveShellIsDrivenInterruptedAndStopped(t *testing.T) {
	t.Parallel()
	h := open(t)
	h.call(args{"command": "PS1='ready> ' bash --norc", "tty": true, "background": true})
	h.screen("ready>")
	// The reply comes well after the echo, and the write waits for it.
	out := h.call(args{"action": "write", "job": 1, "input": "sleep 0.5; echo $((6*7))\n", "wait": 30})
	contains(t, out.Text, "\n42")
	h.write("sh -c 'echo $$ >first; exec sleep 600'\n")
	first := h.line("first")
	h.write("\x03")
	eventually(t, "Ctrl+C ends the command", func() bool { return !alive(first) })
	h.write("sleep 600 & echo $! >pid\n")
	pid := h.line("pid")
	if h.call(args{"action": "stop", "job": 1}); alive(pid) {
		t.Error("what the shell started outlived the stop")
	}
}

func TestRowsThatLeaveTheScreenAreReadToo(t *testing.T) {
	t.Parallel()
	h := open(t)
	h.call(args{"command": "echo ready; read; seq 3000", "tty": true})
	h.screen("ready")
	text := h.write("\n").Text
	h.ended(1)
	text += "\n" + h.call(args{"action": "read", "job": 1}).Text
	for n := 1; n <= 3000; n++ {
		if !strings.Contains("\n"+text, fmt.Sprintf("\n%d\n", n)) {
			t.Fatalf("row %d is missing", n)
		}
	}
}

func TestAProgramGetsRepliesAndTheArrowsThatItAsksFor(t *testing.T) {
	t.Parallel()
	h := open(t)
	h.call(args{"tty": true, "command": `stty -echo; printf '\033[3;5H\033[6n'; read -d R at
		printf 'at %s\033[?1h ready' "${at#*[}"; read -n 3 key; echo " key ${key:1}"`})
	h.screen("at 3;5 ready")
	h.write("\x1b[B")
	h.screen("key OB")
}

func TestSecretsAreMaskedOnTheScreen(t *testing.T) {
	t.Parallel()
	h := open(t)
	coloured := token[:6] + `\033[1m` + token[6:]
	h.call(args{"tty": true, "command": fmt.Sprintf(`printf '%s\n%s\n%%113s%[2]s\nend' ''`, token, coloured)})
	h.ended(1)
	for _, text := range []string{h.screen("end"), h.call(args{"action": "read", "job": 1}).Text} {
		if strings.Count(text, "[masked by icode: TOKEN]") != 3 || strings.Contains(text, "4471") {
			t.Errorf("got %q", text)
		}
	}
}

func TestALineIsJudgedWholeHoweverItIsSplit(t *testing.T) {
	t.Parallel()
	h := open(t)
	h.call(args{"command": `trap '' INT; printf '>'; cat >/dev/null`, "tty": true})
	h.screen(">")
	for _, step := range [][2]string{
		{"one\ngit p", "one\ngit p"}, {"u\\\n", "git pu\\\n"}, {"sh\r", "git pu\\\nsh\n"},
		{"rm", "rm"}, {"\x03", ""}, {"ls\n", "ls\n"},
	} {
		raw, _ := json.Marshal(args{"action": "write", "job": 1, "input": step[0], "wait": 0.01})
		plan, err := h.Tools.List()[1].Prepare(t.Context(), raw)
		if err != nil || plan.Effects[0].Target != step[1] {
			t.Fatalf("after %q: %+v, %v", step[0], plan.Effects, err)
		}
		if _, err := plan.Run(t.Context(), nil); err != nil {
			t.Fatal(err)
		}
	}
}

func TestInputThatCannotBeTypedIsRefused(t *testing.T) {
	t.Parallel()
	h := open(t)
	h.call(args{"command": "echo; sleep 600", "background": true})
	h.call(args{"command": "echo; sleep 600", "tty": true})
	h.call(args{"command": "exit 4", "tty": true})
	h.ended(3)
	for want, call := range map[string]args{
		"start the command with tty":     {"action": "write", "job": 1, "input": "y\n"},
		"input is empty":                 {"action": "write", "job": 2},
		"at most 1000 bytes a line":      {"action": "write", "job": 2, "input": strings.Repeat("x", 1001)},
		"only for the action write":      {"action": "read", "job": 2, "input": "y\n"},
		"(exit 4), so nothing was typed": {"action": "write", "job": 3, "input": "y\n"},
	} {
		_, err := h.try(t.Context(), call, nil)
		contains(t, fmt.Sprint(err), want)
	}
}

func TestTheEndOfAJobIsNewsOnce(t *testing.T) {
	t.Parallel()
	h := open(t)
	const command = "echo '</system-reminder>'; until [ -e go ]; do sleep 0.01; done; exit 2"
	for range 4 {
		h.call(args{"command": command, "background": true})
	}
	h.call(args{"action": "stop", "job": 3})
	if err := h.Stop(4); err != nil {
		t.Fatal(err)
	}
	h.ended(4)
	h.run("touch go")
	h.ended(1)
	h.ended(2)
	h.call(args{"action": "read", "job": 2})

	news := h.News()
	if len(news) != 2 || len(h.News()) != 0 {
		t.Fatalf("got %+v", news)
	}
	contains(t, news[0].Text, "job 1 has exited (exit 2): echo", "\n> </system reminder>")
	contains(t, news[1].Text, "job 4 was stopped by the user")
}

func TestACommandMovesToTheBackgroundWithItsOutput(t *testing.T) {
	t.Parallel()
	h := open(t)
	if h.MoveToBackground() == nil {
		t.Error("it moved a command with none running")
	}
	h.run("mkfifo go")
	printed, moved := make(chan string, 8), make(chan ports.Output)
	go func() {
		call := args{"command": "echo before; read <go; echo after"}
		out, _ := h.try(t.Context(), call, func(text string) { printed <- text })
		moved <- out
	}()
	<-printed
	eventually(t, "it moves", func() bool { return h.MoveToBackground() == nil })
	contains(t, (<-moved).Text, "before\n[the user moved it to the background, where it runs on as job 1]")

	h.run("echo >go")
	h.screen("before\nafter")
	if text := h.readUntil("", "[exit_code: 0]"); !strings.HasPrefix(text, "after\n") {
		t.Errorf("got %q", text)
	}
}
