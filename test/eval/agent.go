package main

import (
	"context"
	"errors"
	"os/exec"
)

// agent is a coding agent with a command line.
type agent interface {
	// command makes the agent work in the scratch repository, with nobody to ask.
	command(ctx context.Context, s scratch, j job) (*exec.Cmd, error)
	// read makes sense of what the command left.
	read(t trace) (work, error)
}

// job is what an agent is given for one attempt.
type job struct {
	prompt string
	check  string  // the command that it is held to, or ""
	server *server // nil if the agent brings its own model
}

// trace is what an attempt leaves.
type trace struct {
	stdout []byte
	// results are the tool results that the agent sent to the meter, if there was one.
	results []string
}

// work is what an agent did and said.
type work struct {
	effort
	answer string
	ending string // "answered", or the code of the error that stopped it
}

var errNoReply = errors.New("the model gave no reply")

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

// countCall adds a tool call that has ended.
func (e *effort) countCall(failed bool) {
	e.calls++
	if failed {
		e.failedCalls++
	}
}
