package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

// agent is a coding agent with a command line.
type agent interface {
	// command makes the agent work on a prompt in the scratch repository, with nobody to ask.
	// It is held to the check, unless that is empty.
	command(ctx context.Context, s scratch, prompt, check string) (*exec.Cmd, error)
	// read makes sense of the command's standard output. It fails if the agent never began.
	read(transcript []byte) (work, error)
}

// work is what an agent did and said.
type work struct {
	effort
	answer string
	ending string // "answered", or the code of the error that stopped it
}

type effort struct {
	steps, calls, failedCalls int
	input, output             int // tokens
	cost                      float64
}

func (e *effort) add(more effort) {
	e.steps += more.steps
	e.calls += more.calls
	e.failedCalls += more.failedCalls
	e.input += more.input
	e.output += more.output
	e.cost += more.cost
}

// icode is `icode run` with the Code agent.
type icode struct {
	binary, model, sandbox string
	maxSteps               int
	// home is the user's own icode home. Only its model profiles and .env are used.
	home string
}

func (a icode) command(ctx context.Context, s scratch, prompt, check string) (*exec.Cmd, error) {
	home := filepath.Join(s.home(), ".chrys")
	err := os.MkdirAll(home, 0o700)
	for _, name := range []string{"models", ".env"} {
		if _, missing := os.Stat(filepath.Join(a.home, name)); missing == nil {
			err = errors.Join(err, os.Symlink(filepath.Join(a.home, name), filepath.Join(home, name)))
		}
	}
	cmd := s.command(ctx, a.binary, "run", prompt, "--agent", "Code", "--model", a.model,
		"--events", "--sandbox", a.sandbox, "--max-steps", strconv.Itoa(a.maxSteps))
	if check != "" {
		cmd.Args = append(cmd.Args, "--check", check)
	}
	cmd.Env = append(cmd.Env, "CHRYS_HOME="+home, "CHRYS_SESSION_TITLE_AUTO=0")
	return cmd, err
}

// event is what is read of docs/reference/events.md. It is declared here so that any release can be measured.
type event struct {
	Type string
	Item struct {
		Reply  *struct{}
		Result *struct{ Status string }
	}
	Event           *event // of a sub-agent
	Outcome, Answer string
	Error           struct{ Code string }
	Usage           struct {
		Input  int     `json:"input_tokens"`
		Output int     `json:"output_tokens"`
		Cost   float64 `json:"cost_usd"`
	}
}

func (icode) read(transcript []byte) (w work, err error) {
	for line := range bytes.Lines(transcript) {
		var e event
		if err := json.Unmarshal(line, &e); err != nil {
			return w, fmt.Errorf("read an event: %w", err)
		}
		if e.Event != nil {
			e = *e.Event
		}
		switch {
		case e.Item.Reply != nil:
			w.steps++
		case e.Item.Result != nil:
			w.calls++
			if e.Item.Result.Status != "ok" {
				w.failedCalls++
			}
		case e.Type == "turn_ended":
			w.answer, w.input, w.output, w.cost = e.Answer, e.Usage.Input, e.Usage.Output, e.Usage.Cost
			w.ending = e.ending()
		}
	}
	if w.ending == "" || w.steps == 0 && w.ending != "interrupted" {
		return w, errors.New("the model gave no reply")
	}
	return w, nil
}

func (e event) ending() string {
	switch e.Outcome {
	case "ok":
		return "answered"
	case "failed":
		return e.Error.Code
	}
	return e.Outcome
}
