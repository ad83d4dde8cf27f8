package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	task    = "Do the task"
	stepLog = "steps.log"
	// modelURL stands for the scripted model's address in an agent's files and environment.
	modelURL = "MODEL_URL"
	runLimit = 5 * time.Minute
)

// agent is how to run a coding agent on the task, with nobody to ask.
type agent struct {
	name    string
	command []string
	env     []string
	files   map[string]string // in its home
}

func icode(binary, model string) agent {
	return agent{
		name:    "icode",
		command: []string{binary, "run", task, "-a", "Code", "-m", model, "--json"},
		env:     []string{"OPENAI_BASE_URL=" + modelURL, "OPENAI_API_KEY=none"},
	}
}

// outcome is a run in which every command ran and the answer came through.
type outcome struct {
	took      time.Duration
	exchanges []exchange
}

// play runs a script to its end. The agent's home and repository are kept under root.
func (a agent) play(root string, s script, started func(pid int)) (outcome, error) {
	m := startModel(s)
	defer m.Close()
	ctx, cancel := context.WithTimeout(context.Background(), runLimit)
	defer cancel()
	cmd, err := a.prepare(ctx, filepath.Join(root, a.name), s.repository, m.URL+"/v1")
	if err != nil {
		return outcome{}, err
	}
	// A file, since some agents exit before a pipe has taken all that they wrote.
	output, err := os.Create(filepath.Join(root, "output"))
	if err != nil {
		return outcome{}, err
	}
	defer output.Close()
	cmd.Stdout, cmd.Stderr = output, output
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return outcome{}, err
	}
	started(cmd.Process.Pid)
	err = cmd.Wait()
	result := outcome{time.Since(start), m.finish()}

	said, errSaid := os.ReadFile(output.Name())
	log, errLog := os.ReadFile(filepath.Join(cmd.Dir, stepLog))
	if ran := len(bytes.Fields(log)); ran != s.steps || !bytes.Contains(said, []byte(finalAnswer)) {
		err = errors.Join(err, fmt.Errorf("it ran %d of %d commands, or gave no answer", ran, s.steps))
	}
	if err = errors.Join(err, errSaid, errLog); err != nil {
		return outcome{}, fmt.Errorf("%s failed: %w\n%s", a.name, err, said[max(len(said)-600, 0):])
	}
	return result, nil
}

func (a agent) prepare(ctx context.Context, home, repository, url string) (*exec.Cmd, error) {
	repository = cmp.Or(repository, filepath.Join(home, "repository"))
	if _, err := printed("git", "init", "--quiet", repository); err != nil {
		return nil, err
	}
	err := errors.Join(os.MkdirAll(home, 0o700), os.WriteFile(filepath.Join(repository, stepLog), nil, 0o600))
	for name, content := range a.files {
		path := filepath.Join(home, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(strings.ReplaceAll(content, modelURL, url)), 0o600))
	}
	cmd := exec.CommandContext(ctx, a.command[0], a.command[1:]...)
	cmd.Dir = repository
	cmd.Env = []string{"HOME=" + home, "PWD=" + repository, "PATH=" + os.Getenv("PATH"), "SHELL=/bin/bash", "DO_NOT_TRACK=1"}
	for _, entry := range a.env {
		cmd.Env = append(cmd.Env, strings.ReplaceAll(entry, modelURL, url))
	}
	return cmd, err
}

// printed runs a program, and returns its output even if it fails.
func printed(name string, args ...string) (string, error) {
	cmd := exec.Command(name, args...)
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return string(output), err
}
