package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"icode/app/textfile"
	"icode/ports"
)

// pipePatience is how long a pipe may stay silent, since callers often leave one open by accident.
const pipePatience = 3 * time.Second

// readPiped gives what is piped in. With wait, it reads standard input whatever that is.
func readPiped(ctx context.Context, wait bool, warn func(ports.Warning)) (string, error) {
	if !wait && !isPiped(os.Stdin) {
		return "", nil
	}
	var patience <-chan time.Time
	if !wait {
		patience = time.After(pipePatience)
	}
	var text string
	spoke, done := make(chan struct{}), make(chan error, 1)
	go func() {
		input := bufio.NewReader(os.Stdin)
		_, err := input.Peek(1)
		close(spoke)
		if err == nil {
			text, err = textfile.DecodeProse(input, maxTaskBytes)
		}
		done <- err
	}()
	for {
		select {
		case <-spoke:
			spoke, patience = nil, nil
		case <-patience:
			warn(ports.Warnf("stdin_silent", "Nothing came through the pipe in %s, so the task runs without it. "+
				"To wait for it, add --stdin. To skip this wait, add </dev/null.", pipePatience))
			return "", nil
		case <-ctx.Done():
			return "", ctx.Err()
		case err := <-done:
			if err != nil && !errors.Is(err, io.EOF) {
				return "", ports.Errorf(ports.CodeInvalidInput,
					"The piped input cannot be used: %w. To run without it, add </dev/null.", err)
			}
			return text, nil
		}
	}
}

// isPiped accepts a pipe, or a file that nobody has begun to read. A half-read one
// belongs to the caller's loop, and a socket or a terminal is no input to one command.
func isPiped(file *os.File) bool {
	info, err := file.Stat()
	switch {
	case err != nil:
		return false
	case info.Mode().IsRegular():
		offset, err := file.Seek(0, io.SeekCurrent)
		return err == nil && offset == 0
	}
	return info.Mode()&fs.ModeNamedPipe != 0
}

// withPiped adds what is piped in to a task, masked like any output of a program.
func (c *runCmd) withPiped(ctx context.Context, w *wiring, task, dir string) (string, error) {
	piped, err := readPiped(ctx, c.Stdin || c.Prompt == nil && c.Task == nil, w.warn)
	if err != nil || strings.TrimSpace(piped) == "" {
		return task, err
	}
	if dir == "" {
		dir, _ = os.Getwd() // without one, only the project's own secrets are not known
	}
	if masked := w.approval().Masker(w.config(dir).Settings(), dir)().Text(piped); masked != piped {
		w.warn(ports.Warnf("stdin_masked", "Secrets in the piped input are masked. To send it as it is, use --task -."))
		piped = masked
	}
	if task != "" {
		return task + "\n\n<stdin>\n" + strings.TrimSuffix(piped, "\n") + "\n</stdin>", nil
	}
	if call, isCommand := w.slash().Find(piped); isCommand && !call.Prompts {
		return "", ports.Errorf(ports.CodeInvalidInput,
			"Piped text may be a program's, so it does not run /%s. Type the command yourself.", call.Name)
	}
	return piped, nil
}
