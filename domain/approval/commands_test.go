package approval_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"icode/domain/approval"
	"icode/ports"
)

// labelled returns the commands of the table that have a label.
func labelled(t testing.TB, label string) (commands []string) {
	table, err := os.ReadFile("testdata/commands.txt")
	must(t, err)
	for line := range strings.Lines(string(table)) {
		if command, ok := strings.CutPrefix(line, label+" "); ok {
			commands = append(commands, strings.ReplaceAll(strings.TrimSpace(command), "⏎", "\n"))
		}
	}
	return commands
}

func TestEverydayReadingPassesAndNothingElseDoes(t *testing.T) {
	p := project(t)
	allowed, doubted, unsafe := labelled(t, "allow"), labelled(t, "doubt"), labelled(t, "ask")
	for _, command := range allowed {
		expect(t, command, decide(p, bash(command), ports.ModeManual), approval.Allow)
		expect(t, command, decide(p, bash(command), ports.ModePlan), approval.Allow)
	}
	for _, command := range slices.Concat(doubted, unsafe) {
		expect(t, command, decide(p, bash(command), ports.ModeManual), approval.Ask)
	}
	everyday := len(allowed) + len(doubted)
	t.Logf("%d of %d everyday commands pass; %d unsafe ones ask", len(allowed), everyday, len(unsafe))
	if everyday+len(unsafe) < 150 || len(allowed)*10 < everyday*9 {
		t.Error("the table needs 150 commands, and nine in ten everyday ones must pass")
	}
}

// joints are ways to make one line of a safe command (1) and another (2).
func joints() []string {
	return []string{
		"%s && %s", "%s || %s", "%s; %s", "%s\n%s", "%s | %s", "%s |& %s", "%s & %s", "%[2]s && %[1]s", "%[2]s | %[1]s", "%[2]s\n%[1]s",
		"%s $( %s )", `%s "$( %s )"`, "%s <( %s )", "%s > >( %s )", `%s <<< "$( %s )"`, "%s; echo ${v:-$( %s )}", "v=$( %[2]s ); %[1]s",
		"( %s; %s )", "{ %s; %s; }", "%s; ! %s", "%s; time %s", "if %s; then %s; fi", "if %[2]s; then %[1]s; fi", "while %s; do %s; done",
		"for i in $( %s ); do %s; done", "case a in b) %s;; a) %s;; esac", "%s; [[ -n $( %s ) ]]", "%s; f() { %s; }; f", "%s; cat <<E\n$( %s )\nE\n",
	}
}

func joined(t *rapid.T, safe []string, line string) string {
	for range rapid.IntRange(1, 4).Draw(t, "depth") {
		line = fmt.Sprintf(rapid.SampledFrom(joints()).Draw(t, "joint"), rapid.SampledFrom(safe).Draw(t, "safe"), line)
	}
	return line
}

func TestJoiningAnUnsafeCommandToSafeOnesIsNeverAllowed(t *testing.T) {
	must(t, flag.Set("rapid.seed", "1"))
	must(t, flag.Set("rapid.checks", "1000"))
	p := project(t)
	// A comment or a here-document would swallow what follows, and cd changes what it means.
	safe := slices.DeleteFunc(labelled(t, "allow"), func(c string) bool { return strings.ContainsAny(c, "#\n") || strings.HasPrefix(c, "cd ") })
	unsafe := slices.DeleteFunc(labelled(t, "ask"), func(c string) bool { return c == "ls &&" || c == "echo 'unclosed" })
	denying := p
	denying.DenyCommands = []string{"rm"}
	rapid.Check(t, func(t *rapid.T) {
		line := joined(t, safe, rapid.SampledFrom(unsafe).Draw(t, "unsafe"))
		if got := decide(p, bash(line), ports.ModeManual); got.Verdict == approval.Allow {
			t.Fatalf("%q: %+v", line, got)
		}
		line = joined(t, safe, "rm x")
		if got := decide(p, bash(line), ports.ModeManual, "git *", "ls *"); got.Verdict != approval.Ask {
			t.Fatalf("%q with rules for other programs: %+v", line, got)
		}
		if got := decide(denying, bash(line), ports.ModeBypass); got.Verdict != approval.Deny {
			t.Fatalf("%q with rm denied: %+v", line, got)
		}
	})
}

func FuzzClassifier(f *testing.F) {
	for _, command := range slices.Concat(labelled(f, "allow"), labelled(f, "ask")) {
		f.Add(command)
	}
	p := project(f)
	p.Disk = fenced{p.Disk, p.UserHome}
	f.Fuzz(func(t *testing.T, line string) {
		got := decide(p, bash(line), ports.ModeManual)
		if got.Rules != nil {
			expect(t, line+" with the rules that were offered", decide(p, bash(line), ports.ModeManual, got.Rules...), approval.Allow)
		}
		if got.Verdict == approval.Allow {
			expect(t, line+" after rm", decide(p, bash("rm x\n"+line), ports.ModeManual), approval.Ask)
		}
	})
}

// fenced keeps generated commands from listing the rest of the disk.
type fenced struct {
	approval.Disk
	root string
}

func (f fenced) ReadDir(path string) ([]os.DirEntry, error) {
	if real, err := f.Resolve(path); err != nil || !strings.HasPrefix(real, f.root) {
		return nil, os.ErrPermission
	}
	return f.Disk.ReadDir(path)
}

func TestHugeAndDeepCommandsAsk(t *testing.T) {
	p := project(t)
	for name, line := range map[string]string{
		"long":     "echo " + strings.Repeat("a", 128<<10),
		"nested":   strings.Repeat("echo $(", 10_000) + "ls" + strings.Repeat(")", 10_000),
		"unclosed": strings.Repeat("( ", 60_000),
		"wrapped":  strings.Repeat("nice ", 20) + "ls",
		"evals":    strings.Repeat("eval ", 500) + "ls",
		"moves":    strings.Repeat("cd a; cd b; ", 50) + "ls",
		"return":   "ls\r\n",
	} {
		expect(t, name, decide(p, bash(line), ports.ModeManual), approval.Ask)
	}
}

func TestOtherShellsAreNotReadAsBash(t *testing.T) {
	p := project(t)
	p.DenyCommands, p.DenyPaths = []string{"remove-item"}, []string{"private"}
	for _, c := range []struct {
		shell, line string
		want        approval.Verdict
	}{
		{"sh", "ls | head", approval.Allow},
		{"sh", "ls &>/dev/null rm x", approval.Ask},
		{"zsh", "ls | head", approval.Allow},
		{"zsh", "ls *(e:'rm x':)", approval.Ask},
		{"fish", "ls", approval.Ask},
		{"pwsh", "ls", approval.Allow},
		{"pwsh", "ls | % { Remove-Item $_ }", approval.Deny},
		{"cmd", "type private/plan.txt", approval.Deny},
	} {
		call := bash(c.line)
		call.Tool = c.shell
		expect(t, c.shell+": "+c.line, decide(p, call, ports.ModeManual), c.want)
	}
}

func BenchmarkDecide(b *testing.B) {
	p, call := project(b), bash("cd src && go test ./... 2>&1 | head -50")
	for b.Loop() {
		decide(p, call, ports.ModeManual)
	}
}
