package approval_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/domain/approval"
	"icode/ports"
	"icode/test/harness"
)

func inShell(shell, line string) ports.CallInfo {
	call := bash(line)
	call.Tool = shell
	return call
}

// expectAll judges commands that are written one to a line.
func expectAll(t *testing.T, p approval.Policy, shell, lines string, mode ports.ApprovalMode, want approval.Verdict) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		expect(t, shell+": "+line, decide(p, inShell(shell, strings.TrimSpace(line)), mode), want)
	}
}

func TestPlainReadingPassesInCmdAndPowerShell(t *testing.T) {
	const inBoth = `
		git status
		GIT.exe log --oneline -n 5 2>&1
		git diff -- src\a.go && go version
		rg "func (a|b)" src
		cd src && dir
		dir src\*.go
		dir src\com
		type src\a.go
		echo hello`
	for shell, lines := range map[string]string{
		"cmd": inBoth + `
			DIR /S /B *.go & type "README.md" 2>nul
			cd /d src`,
		"powershell": inBoth + `
			Get-ChildItem -Recurse -Filter *.go | Select-Object -First 5
			Get-Content -Path 'main.go' -TotalCount 20; pwd
			Select-String '^func .*$' main.go 2>$null
			git log --format='%h %s'`,
	} {
		expectAll(t, plainProject(t), shell, lines, ports.ModeManual, approval.Allow)
		expectAll(t, plainProject(t), shell, lines, ports.ModePlan, approval.Allow)
	}
}

func TestAllElseAsksInCmdAndPowerShell(t *testing.T) {
	const inBoth = `
		type .env
		type .ENV
		type .e*
		type main.go,.env
		cd deploy && type credentials.json
		type \\host\share\a
		type con
		dir > out.txt
		dir && del main.go
		git status || make
		git diff --output=x
		git log *
		sort main.go /o main.go
		.\git status
		"git" status
		echo "a\" & del x & "b"
		rg x .env`
	for shell, lines := range map[string]string{
		"cmd": inBoth + `
			echo %TOKEN%
			echo "!TOKEN!"
			echo 'a & del x'
			echo ^" & del x & "
			dir 2>nul.txt
			type main.go=.env
			set`,
		"pwsh": inBoth + `
			echo "$(rm x)"
			echo (rm x)
			echo @args
			echo 'a’; rm x; ‘b'
			gci env:
			cd env:; ls
			gc ~\.ssh\id_rsa
			gc [.]env
			gc –Path .env
			gc -Path:.env
			gc main.go -Wait
			sls "-list" .env
			sls -Pattern x .env
			gci -Force | gc
			gci -Force | sls x
			gci | % Delete
			git log --% x`,
	} {
		expectAll(t, plainProject(t), shell, lines, ports.ModeManual, approval.Ask)
	}
	expect(t, "two lines", decide(plainProject(t), inShell("pwsh", "echo a\nrm x"), ports.ModeManual), approval.Ask)
	expectAll(t, plainProject(t), "pwsh", "Remove-Item main.go\ndel main.go", ports.ModePlan, approval.Deny)
}

func TestAPlainWindowsCommandCanBeRemembered(t *testing.T) {
	p := plainProject(t)
	offered := decide(p, inShell("pwsh", "npm test"), ports.ModeManual).Rules
	harness.Equal(t, "rules", strings.Join(offered, "\n"), "npm test *")
	for line, want := range map[string]approval.Verdict{
		"npm test src": approval.Allow, "npm test; npm publish": approval.Ask, "npm test 'a&calc'": approval.Ask,
	} {
		expect(t, line, decide(p, inShell("pwsh", line), ports.ModeManual, offered...), want)
	}
}

func TestCmdRunsTheProjectsOwnProgramFirst(t *testing.T) {
	p := plainProject(t)
	must(t, os.WriteFile(filepath.Join(p.Dir, "git.bat"), nil, 0o755))
	expect(t, "cmd", decide(p, inShell("cmd", "git status"), ports.ModeManual, "git status *"), approval.Ask)
	expect(t, "pwsh", decide(p, inShell("pwsh", "git status"), ports.ModeManual), approval.Allow)
}

func TestDenyRulesHoldForEverySpellingOnWindows(t *testing.T) {
	p := plainProject(t)
	p.DenyCommands = []string{"npm publish", "Remove-Item -Recurse", "git branch -D"}
	p.DenyPaths = []string{"private", "~/My Notes"}
	const inBoth = `
		npm.cmd publish
		C:\node\NPM.bat publish
		cmd /c "npm.ps1 publish"
		n"p"m publish
		type private\plan.txt
		type PRIV*\plan.txt
		copy PRIV*\plan.txt x
		type "..\My Notes\a" > x`
	for shell, lines := range map[string]string{
		"cmd":  inBoth + "\n n^pm publish \n @npm publish \n" + `type "%USERPROFILE%\My Notes\a"`,
		"pwsh": inBoth + "\n n`pm publish \n ri -recurse src \n" + `gc "$env:USERPROFILE\My Notes\a"`,
		ports.GitBash: `
			npm.cmd publish
			cmd //c "npm publish"
			powershell -Command 'del -Recurse src'`,
	} {
		expectAll(t, p, shell, lines, ports.ModeBypass, approval.Deny)
		expectAll(t, p, shell, "npm.cmd test\ngit branch -d old", ports.ModeBypass, approval.Allow)
	}
}

func TestNamesCountAsADiskThatIgnoresCaseReadsThem(t *testing.T) {
	p := plainProject(t)
	expectAll(t, p, "bash", "cat ~/.ſsh/config\ncat ~/.ßh/config\ncat ~/.CHRYS/Models/m.yaml", ports.ModeManual, approval.Ask)
	p.Filter = ports.ShellFilter{Programs: []string{"rm"}, Blacklist: true}
	expectAll(t, p, "bash", "RM x\nrm.exe x", ports.ModeBypass, approval.Deny)
}
