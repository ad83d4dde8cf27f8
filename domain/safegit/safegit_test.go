package safegit_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"icode/domain/safegit"
)

// trapped is a repository with a changed file, in which each way to name a program leaves a file in ../ran.
const trapped = `
mkdir ran repo && cd repo && git init -q . && git init -q sub
for dir in sub .; do (
	cd $dir && echo one > a && echo one > b && git add . 2>/dev/null
	git -c user.name=Test -c user.email=test@example.com commit -qm start
) done
for dir in sub .; do (
	cd $dir && echo two > a && touch -t 200101010000 a b
	printf 'a filter=x\nb filter=Y.z\n' > .git/info/attributes
	git config core.fsmonitor "touch $RAN/fsmonitor; false"
	git config filter.x.clean "touch $RAN/clean; cat"
	git config filter.x.required true
	git config include.path more
	git config -f .git/more filter.Y.z.process "touch $RAN/process"
	printf '#!/bin/sh\ntouch $RAN/hook\n' > .git/hooks/post-index-change && chmod +x .git/hooks/*
) done
`

func TestOwnCommandsRunNothingThatTheRepositoryNames(t *testing.T) {
	root := t.TempDir()
	ran := filepath.Join(root, "ran")
	t.Setenv("RAN", filepath.ToSlash(ran))
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(root, "none"))
	setUp := exec.Command("bash", "-ec", trapped)
	setUp.Dir = root
	if output, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	run := func(argv []string) ([]byte, error) {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Dir, cmd.Env = filepath.Join(root, "repo"), append(os.Environ(), safegit.Env()...)
		return cmd.Output()
	}

	if status, err := safegit.Status(run, "--porcelain"); err != nil || string(status) != " M a\n" {
		t.Errorf("status: %q, %v", status, err)
	}
	if files, err := run(safegit.Argv("ls-files", "--cached", "--others")); err != nil || !strings.Contains(string(files), "sub") {
		t.Errorf("ls-files: %q, %v", files, err)
	}
	if traces, _ := os.ReadDir(ran); len(traces) > 0 {
		t.Errorf("these ran: %v", traces)
	}

	_, _ = run([]string{"git", "status"}) // it may fail, once it has run the traps
	if traces, _ := os.ReadDir(ran); len(traces) == 0 {
		t.Error("plain git ran nothing either, so the repository proves nothing")
	}
}
