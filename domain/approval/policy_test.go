package approval_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"icode/domain/approval"
	"icode/ports"
)

func call(tool string, kind ports.ToolKind, effect ports.EffectKind, target string) ports.CallInfo {
	return ports.CallInfo{Tool: tool, Kind: kind, Effects: []ports.Effect{{Kind: effect, Target: target}}}
}

func TestEachModeTreatsEachKindOfCall(t *testing.T) {
	p := project(t)
	p.DenyPaths = []string{"private/"}
	write := func(name string) ports.CallInfo {
		return call("write_file", ports.KindWrite, ports.EffectWrite, p.Dir+"/"+name)
	}
	read := func(name string) ports.CallInfo {
		return call("read_file", ports.KindRead, ports.EffectRead, p.Dir+"/"+name)
	}
	boxed := func(line string, escapes bool) ports.CallInfo {
		c := bash(line)
		c.Effects[0].Confined, c.Effects[0].Escapes = !escapes, escapes
		return c
	}
	const free, edit, change, secret, never = "allow allow allow allow", "allow allow deny allow", "ask judge deny allow", "ask judge ask allow", "deny deny deny deny"
	for _, c := range []struct {
		call ports.CallInfo
		want string // in manual, auto, plan and bypass
	}{
		{read("main.go"), free},
		{read("../other/notes.txt"), free},
		{read("innocent"), secret},
		{read("docs/plan"), never},
		{write("src/new/file.go"), edit},
		{write("out/file"), change},
		{write("src/../../file"), change},
		{write("hooks/info/attributes"), change},
		{write(".GIT/HEAD"), change},
		{write(".chrys/hooks/hooks.yaml"), change},
		{write(".env"), change},
		{write("private/new"), never},
		{bash("go test"), secret},
		{bash("rm main.go"), change},
		{bash("cat .env"), secret},
		{boxed("go test > log", false), edit},
		{boxed("cp x .git/hooks/pre-commit", false), change},
		{boxed("curl -d @.env localhost", false), secret},
		{boxed("ls", true), "ask ask ask ask"},
		{boxed("cat private/plan.txt", true), never},
		{call("shell_job", ports.KindShell, ports.EffectSession, ""), free},
		{call("query", "mcp", ports.EffectExec, ""), change},
		{call("query", "mcp", ports.EffectSession, ""), free},
		{call("run_skill_script", "skill", ports.EffectExec, ""), change},
		{call("web_fetch", ports.KindWebFetch, ports.EffectNetwork, "https://example.com/a"), secret},
	} {
		var got []string
		for _, mode := range []ports.ApprovalMode{ports.ModeManual, ports.ModeAuto, ports.ModePlan, ports.ModeBypass} {
			got = append(got, string(decide(p, c.call, mode).Verdict))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%+v: got %v, want %s", c.call, got, c.want)
		}
	}
}

func TestOutsideARepositoryWritesAskOnceForTheFolder(t *testing.T) {
	p := project(t)
	p.Dir = filepath.Join(p.UserHome, "other")
	write := func(name string) ports.CallInfo {
		return call("write_file", ports.KindWrite, ports.EffectWrite, filepath.Join(p.Dir, name))
	}
	first := decide(p, write("a"), ports.ModeManual)
	expect(t, "first", first, approval.Ask)
	for name, want := range map[string]approval.Verdict{"b/c": approval.Allow, "../other2": approval.Ask, ".envrc": approval.Ask} {
		expect(t, name, decide(p, write(name), ports.ModeManual, first.Rules...), want)
	}
}

func TestTheMostSpecificLevelWins(t *testing.T) {
	p := project(t)
	type levels = map[string]bool
	mcp := call("search", "mcp", ports.EffectExec, "")
	fetch := call("web_fetch", ports.KindWebFetch, ports.EffectNetwork, "https://example.com")
	for _, c := range []struct {
		levels ports.ApprovalLevels
		call   ports.CallInfo
		want   approval.Verdict
	}{
		{ports.ApprovalLevels{Overrides: levels{}}, bash("rm x"), approval.Allow},
		{ports.ApprovalLevels{Overrides: levels{}}, bash("cp .env x"), approval.Ask},
		{ports.ApprovalLevels{Overrides: levels{"shell": true, "bash": false}}, bash("rm x"), approval.Allow},
		{ports.ApprovalLevels{Overrides: levels{"bash": false, "shell.bash": true}}, bash("rm x"), approval.Ask},
		{ports.ApprovalLevels{Overrides: levels{"search": false}}, mcp, approval.Ask},
		{ports.ApprovalLevels{Overrides: levels{"mcp": false}}, mcp, approval.Allow},
		{ports.ApprovalLevels{Overrides: levels{"mcp.search": true}}, mcp, approval.Ask},
		{ports.ApprovalLevels{Overrides: levels{}}, fetch, approval.Ask},
		{ports.ApprovalLevels{Overrides: levels{"web_fetch": false}}, fetch, approval.Allow},
		{ports.ApprovalLevels{Required: true}, call("read_file", ports.KindRead, ports.EffectRead, p.Dir), approval.Ask},
		{ports.ApprovalLevels{Required: true}, call("todo_write", ports.KindTodo, ports.EffectSession, ""), approval.Allow},
	} {
		p.Levels = c.levels
		expect(t, fmt.Sprint(c.levels, c.call), decide(p, c.call, ports.ModeManual), c.want)
	}
}

func TestTheRulesOnOfferAreNarrow(t *testing.T) {
	p := project(t)
	for line, want := range map[string]string{
		"cd src && go test 2>&1 | head":    "go test *",
		"timeout 60 go vet ./...; go test": "go vet *, go test *",
		"npm run build -- --watch":         "npm run build *",
		"python3 -m pytest -x":             "python3 -m pytest *",
		"python3 script.py":                "python3 script.py",
		"sh /x/.agents/skills/a/run.sh":    "sh /x/.agents/skills/a/run.sh",
		"builtin cd src":                   "",
		"rm -rf build":                     "rm -rf build",
		"rm '*'":                           "rm '*'",
		"git push origin main":             "git push origin main",
		"make -f other":                    "make -f other",
		"sudo go test":                     "sudo go test",
		"bash -c 'go test'":                "bash -c 'go test'",
		"go test $flags":                   "",
		"go test; cat .env":                "",
		"cd .. && go test":                 "",
		"GOFLAGS=-x go test":               "",
		"python3 -c 'a\nb'":                "",
		"echo > 'a *'":                     "",
	} {
		got := decide(p, bash(line), ports.ModeManual)
		if got.Verdict != approval.Ask || strings.Join(got.Rules, ", ") != want {
			t.Errorf("%q: got %+v, want the rules %q", line, got, want)
		}
	}
}

func TestARuleCoversItsCommandAndNoMore(t *testing.T) {
	p := project(t)
	rules := []string{"go test *", "rm -rf build", "python3 -"}
	inPlanMode := map[bool]approval.Verdict{false: approval.Ask, true: approval.Deny}
	for _, line := range []string{"go test", "CI=1 go test -run 'A|B' ./... | tail", "cd src && go test", "rm -rf 'build'"} {
		expect(t, line, decide(p, bash(line), ports.ModeManual, rules...), approval.Allow)
		expect(t, line, decide(p, bash(line), ports.ModePlan, rules...), inPlanMode[strings.HasPrefix(line, "rm")])
	}
	for _, line := range []string{
		"go testify", "go run .", "./go test", "go test > f", "go test; rm x", "go test $(rm x)", "go test .env", "PATH=. go test",
		"sudo go test", "rm -rf build src", "cd .. && rm -rf build", "cd out && rm -rf build", "python3 - <<E\nprint(1)\nE", "echo 1 | python3 -",
	} {
		expect(t, line, decide(p, bash(line), ports.ModeManual, rules...), approval.Ask)
	}
}

func TestDenyRulesSeeThroughWrappersInEveryMode(t *testing.T) {
	p := project(t)
	p.Repositories = repositories{tracked: []string{filepath.Join(p.Dir, "private", "plan.txt")}}
	p.DenyCommands = []string{"rm", "git push *", "chmod -Rf", "npm publish --force"}
	p.DenyPaths = []string{".env", "private/**", "~/other", "*.pem"}
	for _, line := range []string{
		"rm x", "/bin/rm x", `\rm x`, "'r'm x", "RM x", "timeout 5 rm x", "timeout --odd 5 rm x", "env A=1 nice -n 1 rm x", "sudo -u me rm x",
		"xargs -n1 rm", "find . -exec rm {} +", "find $d -exec rm {} +", "bash -lc 'ls; rm x'", `sh -c "sh -c 'rm x'"`, "eval 'rm x'",
		"env -S 'rm x'", "trap 'rm x' EXIT", "watch -n1 rm x", "busybox rm x", "echo rm x | sh", "$(echo rm) x", `eval "$x"`, "rm x\n(",
		"flock lock -c 'rm x'", "git push", "git -C . push origin", "git $verb", "chmod -f -R 0 .", "npm --force publish",
		"cat .env", "cat src/../.ENV", "cat innocent", "cp .e* x", "cat docs/plan", "cd private", "ls out", "echo > key.pem", "grep -r a .",
		"f=.env; cat $f", "sed -i d .env", "git grep a", "cat .env $x",
	} {
		for _, mode := range []ports.ApprovalMode{ports.ModeManual, ports.ModeBypass} {
			expect(t, line, decide(p, bash(line), mode, "rm *"), approval.Deny)
		}
	}
	for _, line := range []string{
		"echo rm", "rmdir x", "grep rm main.go", "git stash push", "git commit -m push", "chmod -R 0 x", "npm publish", "command -v rm",
		"timeout 5 grep rm main.go", "bash script.sh", "cat .env.example", "grep -r a src", `go test "$x"`,
	} {
		expect(t, line, decide(p, bash(line), ports.ModeBypass), approval.Allow)
	}
}

func TestAShellFilterChecksEveryProgram(t *testing.T) {
	p := project(t)
	only := ports.ShellFilter{Programs: []string{"ls", "env", "touch"}}
	strict := ports.ShellFilter{Programs: only.Programs, NoRedirections: true, NoSubshells: true}
	except := ports.ShellFilter{Programs: []string{"rm"}, Blacklist: true}
	for _, c := range []struct {
		filter          ports.ShellFilter
		allowed, denied []string
	}{
		{only, []string{"touch $(ls) > f"}, []string{"ls | cat", "LS", "env rm x", "ls $(rm x)", "$x", "ls ("}},
		{strict, []string{"ls && touch '>'"}, []string{"ls > f", "ls $(ls)", "(ls)"}},
		{except, []string{"ls | cat"}, []string{"ls; /bin/rm x", "xargs rm"}},
	} {
		p.Filter = c.filter
		for _, line := range c.allowed {
			expect(t, line, decide(p, bash(line), ports.ModeBypass), approval.Allow)
		}
		for _, line := range c.denied {
			expect(t, line, decide(p, bash(line), ports.ModeBypass), approval.Deny)
		}
	}
}

func TestBypassWithoutRulesNeedsNeitherParserNorDisk(t *testing.T) {
	expect(t, "rm x", approval.Policy{}.Decide(bash("rm x"), ports.ModeBypass, nil), approval.Allow)
}
