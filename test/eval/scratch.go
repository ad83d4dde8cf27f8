package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const checkLimit = 5 * time.Minute

// scratch is the throwaway home, repository and temporary folder of an attempt.
// Every attempt has the same paths, so that a server can keep the prompt's prefix cached.
type scratch struct {
	root    string
	goCache string // outlives the attempt
}

func (s scratch) home() string { return filepath.Join(s.root, "home") }
func (s scratch) repo() string { return filepath.Join(s.root, "project") }
func (s scratch) temp() string { return filepath.Join(s.root, "tmp") }

// setUp clears what the last attempt left, and commits a task's repository.
func (s scratch) setUp(ctx context.Context, t task) error {
	err := errors.Join(os.RemoveAll(s.root), os.MkdirAll(s.home(), 0o700), os.MkdirAll(s.temp(), 0o700),
		s.write(t.repo))
	if err != nil {
		return err
	}
	const commit = "git init --quiet --template= --initial-branch=main && git add . && git commit -qm Start"
	if output, err := s.command(ctx, "bash", "-c", commit).CombinedOutput(); err != nil {
		return fmt.Errorf("commit the repository: %w\n%s", err, output)
	}
	return nil
}

// write lays files over the repository. It follows no link out of it, since the agent may have left one.
func (s scratch) write(contents files) error {
	if err := os.MkdirAll(s.repo(), 0o700); err != nil {
		return err
	}
	repo, err := os.OpenRoot(s.repo())
	if err != nil {
		return err
	}
	defer repo.Close()
	for name, content := range contents {
		err = errors.Join(err, repo.MkdirAll(filepath.Dir(name), 0o755), repo.WriteFile(name, content, 0o644))
	}
	return err
}

// check runs a task's hidden check. The error says why the task is not solved.
func (s scratch) check(ctx context.Context, t task, answer string) error {
	answerFile := filepath.Join(s.root, "answer")
	if err := errors.Join(s.write(t.hidden), os.WriteFile(answerFile, []byte(answer), 0o600)); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, checkLimit)
	defer cancel()
	cmd := s.command(ctx, "bash", "-exc", t.check)
	cmd.Env = append(cmd.Env, "ANSWER="+answerFile)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return nil
}

// command runs in the repository. It keeps the caller's variables, which hold a
// model's key and address, but none that leads to the caller's own settings.
func (s scratch) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = s.repo(), 10*time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // lets an agent end its commands
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		prefix, _, _ := strings.Cut(entry, "_")
		return slices.Contains([]string{"CHRYS", "KIKI", "PI", "XDG", "GIT"}, prefix)
	})
	cmd.Env = append(cmd.Env,
		"HOME="+s.home(), "TMPDIR="+s.temp(), "SHELL=/bin/bash", "GOCACHE="+s.goCache, "GOWORK=off",
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Eval", "GIT_AUTHOR_EMAIL=eval@example.com",
		"GIT_COMMITTER_NAME=Eval", "GIT_COMMITTER_EMAIL=eval@example.com")
	return cmd
}
