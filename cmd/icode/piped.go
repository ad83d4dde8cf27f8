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

// withPiped adds what is piped in to a task. With wait, it reads standard input whatever that is.
func withPiped(ctx context.Context, task string, wait bool, warn func(ports.Warning)) (string, error) {
	if !wait && !isPiped(os.Stdin) {
		return task, nil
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
			return task, nil
		case <-ctx.Done():
			return "", ctx.Err()
		case err := <-done:
			if err != nil && !errors.Is(err, io.EOF) {
				return "", ports.Errorf(ports.CodeInvalidInput,
					"The piped input cannot be used: %w. To run without it, add </dev/null.", err)
			}
			return joinPiped(task, text), nil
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

func joinPiped(task, piped string) string {
	switch {
	case strings.TrimSpace(piped) == "":
		return task
	case task == "":
		return piped
	}
	return task + "\n\n<stdin>\n" + strings.TrimSuffix(piped, "\n") + "\n</stdin>"
}
