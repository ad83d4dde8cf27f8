package shell

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"icode/domain/clip"
	"icode/ports"
)

const (
	// maxInput bounds one call's input, in bytes.
	maxInput = 16 << 10
	// maxInputLine is below the 1024 bytes past which a terminal on macOS drops the rest of a line.
	maxInputLine = 1000
	// promptWait is how long to wait for a prompt, unless the call says.
	promptWait = 2 * time.Second
	interrupt  = "\x03"
)

// typed is what has been typed into a job, so that a line is judged whole however it is split among calls.
type typed struct {
	mu      sync.Mutex
	entered []string
	pending string
}

func (t *typed) state() (entered []string, pending string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clip(t.entered), t.pending
}

func (t *typed) add(input string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := t.pending + input
	text, t.pending = text[strings.LastIndex(text, interrupt)+1:], ""
	for line := range strings.Lines(text) {
		if t.pending += line; strings.HasSuffix(line, "\n") && !strings.HasSuffix(line, "\\\n") {
			t.entered, t.pending = append(t.entered, t.pending), ""
		}
	}
}

func (t *Tools) planWrite(j *job, input string, wait time.Duration, note string) (ports.Plan, error) {
	input = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(input)
	if err := j.checkInput(input); err != nil {
		return ports.Plan{}, err
	}
	entered, pending := j.typed.state()
	effect := ports.Effect{
		Kind: ports.EffectExec, Target: pending + input, Dir: j.dir, Escapes: t.sandbox != "" && j.sandbox != t.sandbox,
		Typed: &ports.Typing{Shell: j.shell.Name, Command: j.text, Earlier: entered},
	}
	if input == interrupt { // it does less than a stop, which needs no approval
		effect = ports.Effect{Kind: ports.EffectSession}
	}
	subject := fmt.Sprintf("%s into job %d: %s", clip.Line(strconv.Quote(input), subjectLength), j.id, j.subject())
	return ports.Plan{
		Title:   ports.Title{Verb: "type", Subject: subject},
		Effects: []ports.Effect{effect},
		Run: func(ctx context.Context, _ func(string)) (ports.Output, error) {
			output, err := j.write(ctx, input, wait)
			output.Text = lines(note, output.Text)
			return output, err
		},
	}, nil
}

func (j *job) checkInput(input string) error {
	tooLong := func(line string) bool { return len(line) > maxInputLine }
	switch {
	case j.terminal == nil:
		return fmt.Errorf("job %d has no terminal to type into; start the command with tty", j.id)
	case isClosed(j.process.Exited()):
		return fmt.Errorf("job %d %s (%s), so nothing was typed", j.id, j.ending(), describe(j.process.Exit()))
	case input == "":
		return errors.New(`input is empty; give the text to type, with \n for Enter`)
	case len(input) > maxInput || slices.ContainsFunc(strings.Split(input, "\n"), tooLong):
		return fmt.Errorf("a terminal takes at most %d bytes a line, and %d at once; put the text in a file",
			maxInputLine, maxInput)
	}
	return nil
}

// write types, and reads the screen once the program has replied.
func (j *job) write(ctx context.Context, input string, wait time.Duration) (ports.Output, error) {
	if err := j.checkInput(input); err != nil { // it may have exited while approval was awaited
		return ports.Output{}, err
	}
	if err := j.terminal.Type(input); err != nil {
		return ports.Output{}, err
	}
	j.typed.add(input)
	j.awaitPrompt(ctx, wait)
	out := j.read()
	out.Gone = j.process.Gone()
	if isText := input[0] >= ' ' && input[len(input)-1] >= ' '; isText && !isClosed(j.process.Exited()) {
		out.Text = lines(out.Text, "[Enter was not pressed: a line end in input does that]")
	}
	return out, nil
}

// awaitPrompt waits past a banner or the echo of what was typed, until the program seems to want input.
func (j *job) awaitPrompt(ctx context.Context, wait time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	for ready := false; !ready && ctx.Err() == nil; {
		j.await(ctx, wait)
		ready = !j.terminal.AtLineStart() || isClosed(j.process.Exited())
	}
}
