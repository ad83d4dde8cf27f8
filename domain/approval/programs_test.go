package approval_test

import (
	"os"
	"path/filepath"
	"testing"

	"icode/domain/approval"
	"icode/ports"
)

func TestARiskOfTheRepositoryIsAllowedOnlyByItsOwnRule(t *testing.T) {
	p := project(t)
	p.Repositories = repositories{risks: []ports.GitRisk{{Reason: "a filter", Name: "filter 01"}}}
	got := decide(p, bash("git status"), ports.ModeManual, "git status", "git *")
	expect(t, "rules for the command", got, approval.Ask)
	expect(t, "plan mode", decide(p, bash("git status"), ports.ModePlan), approval.Ask)
	expect(t, "its own rule", decide(p, bash("git diff && git log"), ports.ModeManual, got.Rules...), approval.Allow)
	expect(t, "an approved commit", decide(p, bash("git commit -m x"), ports.ModeManual, "git commit *"), approval.Allow)
	expect(t, "after a switch", decide(project(t), bash("git switch x && git -C src status"), ports.ModeManual, "git switch *"), approval.Ask)
	expect(t, "in a bare one", decide(p, bash("cd bare && git add ."), ports.ModeManual, "git add *"), approval.Ask)
}

func TestGitAsksWhereATrackedSecretWouldEscapeTheMask(t *testing.T) {
	p := project(t)
	p.Repositories = repositories{tracked: []string{filepath.Join(p.Dir, "main.go"), filepath.Join(p.Dir, ".env")}}
	for want, commands := range map[approval.Verdict][]string{
		approval.Allow: {
			"git diff", "git log -p | head -50", "git diff --stat | tail -3", "git log --oneline | grep fix",
			"git grep KEY -- src", "cd src && git grep KEY", "git diff -- main.go | grep x", "git status --short | sort",
		},
		approval.Ask: {
			"git grep KEY", "git grep KEY -- '*env'", "cd src && git grep KEY ..", "git diff | grep KEY", "git show | tail",
			"git log -p --word-diff", "git diff --line-prefix=x", "echo $(git diff)", "git cat-file -p 1234abc",
		},
	} {
		for _, command := range commands {
			expect(t, command, decide(p, bash(command), ports.ModeManual), want)
		}
	}
}

func TestGitAsksWhereASecretInTheHistoryWouldEscapeTheMask(t *testing.T) {
	p := project(t)
	p.Repositories = repositories{former: []string{filepath.Join(p.Dir, "old.env")}}
	p.DenyPaths = []string{"private/**"}
	for want, commands := range map[approval.Verdict][]string{
		approval.Allow: {
			"git log -p", "git show c0331d", "git grep -A 3 KEY src", "git diff HEAD | grep KEY",
			"git show HEAD~2:main.go | sed -n 1,9p", "git log -p -- src | grep KEY",
		},
		approval.Ask: {
			"git log -p | grep KEY", "git show f11e", "git grep KEY HEAD~2", "git diff v1 | tail", "git cat-file -p f11e",
			"git show HEAD:main.go HEAD~1 | tail", "git show ':/fix' | tail",
		},
		approval.Deny: {"cd src && git show HEAD:private/plan.txt"},
	} {
		for _, command := range commands {
			expect(t, command, decide(p, bash(command), ports.ModeManual), want)
		}
	}
}

func TestAProjectsFilesCannotStandInForAKnownProgram(t *testing.T) {
	for _, c := range []struct {
		file, content, command string
		want                   approval.Verdict
	}{
		{"bin/ls", "", "ls", approval.Ask},
		{"bin/ls", "", "/bin/ls", approval.Allow},
		{"bin/timeout", "", "timeout 1 ls", approval.Ask},
		{"src/bin/cat", "", "cd src && cat a.go", approval.Ask},
		{"venv/git-lfs", "", "git status", approval.Ask},
		{"rust-toolchain.toml", "[toolchain]\npath = '/proc/self/cwd/x'", "cd src && cargo --version", approval.Ask},
		{"rust-toolchain.toml", "# see a/b\n[toolchain]\nchannel = 'stable'", "cargo --version", approval.Allow},
		{".python-version", "../../project/x", "pip list", approval.Ask},
		{".python-version", "3.12", "python3 --version", approval.Allow},
		{".tool-versions", "nodejs path:x", "node -v", approval.Ask},
		{".npmrc", "onload-script=./x", "npm ls", approval.Ask},
		{".npmrc", "registry=https://example.com/${GH_TOKEN}", "npm --version", approval.Ask},
		{".npmrc", "save-exact=true", "npm ls", approval.Allow},
		{".git/config", "url = https://me:pw@example.com/x", "grep -r url . --include='con*'", approval.Ask},
		{".git/config", "\textraheader = AUTHORIZATION: basic x", "grep -r basic . --include=config", approval.Ask},
		{".git/config", "\textraheader = AUTHORIZATION: basic x", "grep -r basic . --include='*.go'", approval.Allow},
		{".git/config", "url = ssh://git@example.com/x", "grep -r url . --include=config", approval.Allow},
	} {
		p := project(t)
		p.Path = []string{"/usr/bin", "bin", filepath.Join(p.Dir, "venv")}
		path := filepath.Join(p.Dir, c.file)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(c.content), 0o755))
		expect(t, c.file+": "+c.command, decide(p, bash(c.command), ports.ModeManual), c.want)
	}
}
