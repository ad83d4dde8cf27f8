//go:build unix

package shell_test

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"unicode/utf8"

	"icode/ports"
)

func TestResults(t *testing.T) {
	for _, c := range []struct{ name, command, text, problem string }{
		{"silent", "true", "[exit_code: 0]", ""},
		{"streams keep their order", "echo a; echo b >&2; printf c", "a\nb\nc\n[exit_code: 0]", ""},
		{"failure", "echo no; exit 3", "no\n[exit_code: 3]", "exit 3"},
		{"a pipeline ends as its last part", "false | cat", "[exit_code: 0]", ""},
		{"a reader that stops early", "seq 100000 | grep -q 5 && echo found", "found\n[exit_code: 0]", ""},
		{"pipefail on request", "set -o pipefail; false | cat", "[exit_code: 1]", "exit 1"},
		{"signal", "kill -KILL $$", "[killed by SIGKILL]\n[exit_code: 137]", "killed by SIGKILL"},
		{"no input", "cat; echo done", "done\n[exit_code: 0]", ""},
		{"no terminal", "(: </dev/tty) 2>/dev/null || echo none", "none\n[exit_code: 0]", ""},
		{"environment", "echo $CHRYS $TERM $NO_COLOR $PAGER", "1 dumb 1 cat\n[exit_code: 0]", ""},
		{"escapes and progress", `printf '\033[31m1%%\r100%%\033[0m\r\n'`, "100%\n[exit_code: 0]", ""},
		{"binary", `printf 'a\0\377b'`, "a��b\n[exit_code: 0]", ""},
	} {
		for _, name := range []string{"bash", "zsh"} {
			t.Run(name+"/"+c.name, func(t *testing.T) {
				if out := openShell(t, name).run(c.command); out.Text != c.text || out.Problem != c.problem {
					t.Errorf("got %q, %q; want %q, %q", out.Text, out.Problem, c.text, c.problem)
				}
			})
		}
	}
}

func TestCommandStartingWithADashIsNoOption(t *testing.T) {
	for _, name := range []string{"bash", "zsh", "sh"} {
		t.Run(name, func(t *testing.T) { contains(t, openShell(t, name).run("-x; echo ran").Text, "ran\n[exit_code: 0]") })
	}
}

func TestPlanDeclaresTheCommandAndItsDirectory(t *testing.T) {
	h := open(t)
	h.run("mkdir sub")
	plan, err := h.Tools.List()[0].Prepare(t.Context(), []byte(`{"command":"pwd\nexit 2","working_dir":"sub"}`))
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(h.dir, "sub")
	want := []ports.Effect{{Kind: ports.EffectExec, Target: "pwd\nexit 2", Dir: dir}}
	if !reflect.DeepEqual(plan.Effects, want) || plan.Title != (ports.Title{Verb: "shell", Subject: "pwd…"}) || plan.Preview.Terminal.Dir != dir {
		t.Errorf("plan = %+v", plan)
	}
	out, err := plan.Run(t.Context(), func(string) {})
	if err != nil || out.Text != dir+"\n[exit_code: 2]" || *out.View.Terminal.ExitCode != 2 {
		t.Errorf("got %+v, %v", out, err)
	}
}

func TestSpecsStaySmall(t *testing.T) {
	size := 0
	for _, tool := range open(t).Tools.List() {
		spec := tool.Spec()
		size += len(spec.Name) + len(spec.Description) + len(spec.Schema)
	}
	if size > 1300 {
		t.Errorf("the specs take %d bytes of every request", size)
	}
}

func TestBadCallsSayWhatIsWrong(t *testing.T) {
	h := open(t)
	h.run("touch file")
	for want, a := range map[string]args{
		"command is empty":   {"command": " "},
		"cannot be negative": {"command": "true", "timeout": -1},
		"does not exist":     {"command": "true", "working_dir": "missing"},
		"is a file":          {"command": "true", "working_dir": "file"},
		"NUL byte":           {"command": "echo \x00"},
		"put it in a file":   {"command": ": " + strings.Repeat("x", 3<<20)},
		"There are no jobs":  {"action": "read", "job": 1},
	} {
		if _, err := h.try(t.Context(), a, func(string) {}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestUsersEditorAndStartUpFilesAreNotRun(t *testing.T) {
	need(t, "git")
	h := open(t)
	h.run("echo 'echo from-rc' | tee rc .zshenv .bashrc")
	for name, value := range map[string]string{
		"HOME": h.dir, "BASH_ENV": h.dir + "/rc", "GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1",
		"EDITOR": "sleep 600;", "VISUAL": "sleep 600;", "GIT_EDITOR": "sleep 600;", "LC_ALL": "C",
	} {
		t.Setenv(name, value)
	}
	out := h.run("git init -q && git -c user.name=test -c user.email=test@example.com commit --allow-empty")
	contains(t, out.Text, "empty commit message")
	if strings.Contains(out.Text+openShell(t, "zsh").run("true").Text, "from-rc") {
		t.Error("a start-up file ran")
	}
}

func TestWhatACommandLeavesRunningWorksUntilClose(t *testing.T) {
	h := open(t)
	out := h.run(`mkfifo go
		(read <go; echo late; echo yes >survived; exec sleep 600) & echo $! >loud
		sleep 600 >/dev/null 2>&1 & echo $! >quiet
		echo ok`)
	contains(t, out.Text, "ok\n[exit_code: 0]")
	h.run("echo >go")
	h.line("survived")
	h.Close()
	if alive(h.line("loud")) || alive(h.line("quiet")) {
		t.Error("a process outlived Close")
	}
	if _, err := h.try(t.Context(), args{"command": "true"}, func(string) {}); err == nil {
		t.Error("a command ran after Close")
	}
}

func TestDetachedProcessDoesNotHoldTheCall(t *testing.T) {
	need(t, "setsid")
	h := open(t)
	out := h.run(`setsid sh -c 'echo $$ >pid; exec sleep 600' & echo ok`)
	pid, err := strconv.Atoi(h.line("pid"))
	if err != nil {
		t.Fatal(err)
	}
	_ = syscall.Kill(pid, syscall.SIGKILL)
	contains(t, out.Text, "ok\n[exit_code: 0]")
}

func TestCancelKillsThePipelineAndKeepsItsOutput(t *testing.T) {
	for name, first := range map[string]string{
		"plain":        `sh -c 'echo $$ >pid; echo so far >&2; exec sleep 600'`,
		"ignores TERM": `sh -c 'trap "" TERM; echo $$ >pid; echo so far >&2; exec sleep 600'`,
		"own group":    `set -m; sh -c 'echo $$ >pid; echo so far >&2; exec sleep 600'`,
	} {
		t.Run(name, func(t *testing.T) {
			h := open(t)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			out, err := h.try(ctx, args{"command": first + " | cat"}, func(string) { cancel() })
			if err != nil || out.Problem != "interrupted" || alive(h.line("pid")) {
				t.Errorf("got %+v, %v; alive: %v", out, err, alive(h.line("pid")))
			}
			contains(t, out.Text, "so far\n", "[interrupted]\n[exit_code: ")
		})
	}
}

func TestTimeoutSaysWhatToDo(t *testing.T) {
	out := open(t).call(args{"command": "sleep 600 | cat", "timeout": 0.05})
	contains(t, out.Text, "timed out after 0.05 s", "background", "[exit_code: 143]")
	if out.Problem != "timed out" || out.View.Terminal.ExitCode != nil {
		t.Errorf("got %+v", out)
	}
}

func TestFloodGivesBothEndsAndACappedFile(t *testing.T) {
	live := 0
	out, err := open(t).try(t.Context(), args{"command": "echo first; yes héé | head -c 60000000; echo last"}, func(text string) {
		if live += len(text); !utf8.ValidString(text) || strings.Contains(text, "�") {
			t.Error("a character was split")
		}
	})
	if err != nil || len(out.Text) > 33000 || live == 0 || live > 1<<20 {
		t.Fatalf("%d bytes, %d live, %v", len(out.Text), live, err)
	}
	contains(t, out.Text, "first\nhéé\n", "of 60000011 bytes left out", "héé\nlast\n[exit_code: 0]")
	_, path, _ := strings.Cut(out.Text, "the rest is in ")
	path, _, _ = strings.Cut(path, "]\n")
	if info, err := os.Stat(path); err != nil || info.Size() > 32<<20 {
		t.Errorf("spill file: %v, %v", info, err)
	}
}

func BenchmarkCommand(b *testing.B) {
	h := open(b)
	for b.Loop() {
		h.run("echo ok")
	}
}

func BenchmarkGigabyte(b *testing.B) {
	h := open(b)
	b.ReportAllocs()
	for b.Loop() {
		h.run("yes | head -c 1000000000")
	}
}
