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

// icode is `icode run` with the Code agent.
type icode struct {
	binary, model, sandbox string
	maxSteps               int
	// home is the user's own icode home. Only its model profiles and .env are used.
	home string
}

func (a icode) command(ctx context.Context, s scratch, j job) (*exec.Cmd, error) {
	cmd := s.command(ctx, a.binary, "run", j.prompt, "--agent", "Code", "--events", "--sandbox", a.sandbox)
	cmd.Env = append(cmd.Env, chrysVariables(s)...)
	if j.check != "" {
		cmd.Args = append(cmd.Args, "--check", j.check)
	}
	if j.server != nil {
		cmd.Args = append(cmd.Args, "--model", profileName)
		return cmd, writeChrysProfile(s, *j.server)
	}
	cmd.Args = append(cmd.Args, "--model", a.model, "--max-steps", strconv.Itoa(a.maxSteps))
	return cmd, a.linkModels(chrysHome(s))
}

func (a icode) linkModels(home string) error {
	err := os.MkdirAll(home, 0o700)
	for _, name := range []string{"models", ".env"} {
		if _, missing := os.Stat(filepath.Join(a.home, name)); missing == nil {
			err = errors.Join(err, os.Symlink(filepath.Join(a.home, name), filepath.Join(home, name)))
		}
	}
	return err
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

func (icode) read(t trace) (w work, err error) {
	for line := range bytes.Lines(t.stdout) {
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
			w.countCall(e.Item.Result.Status != "ok")
		case e.Type == "turn_ended":
			w.answer, w.input, w.output, w.cost = e.Answer, e.Usage.Input, e.Usage.Output, e.Usage.Cost
			w.ending = e.ending()
		}
	}
	if w.ending == "" || w.steps == 0 && w.ending != "interrupted" {
		return w, errNoReply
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
