package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"icode/app/textfile"
	"icode/ports"
)

const maxTaskBytes = 8 << 20

// readTask returns the prompt that --task names: a file, relative to dir, or "-".
func readTask(ctx context.Context, name, dir string) (string, error) {
	type task struct {
		text string
		err  error
	}
	// A pipe or a terminal can stay silent for ever, and Ctrl+C must still work.
	done := make(chan task, 1)
	go func() {
		text, err := decodeTask(name, dir)
		done <- task{text, err}
	}()
	select {
	case t := <-done:
		return t.text, t.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func decodeTask(name, dir string) (string, error) {
	file := os.Stdin
	if name != "-" {
		var err error
		if file, err = openTask(name, dir); err != nil {
			return "", err
		}
		defer file.Close()
	}
	text, err := textfile.DecodeProse(file, maxTaskBytes)
	if err != nil {
		return "", unreadableTask(name, err)
	}
	return text, nil
}

func openTask(name, dir string) (*os.File, error) {
	path := name
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, name)
	}
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		return nil, ports.Errorf(ports.CodeTaskFileNotFound, "Task file does not exist: %s", name)
	case err == nil && !info.Mode().IsRegular():
		return nil, ports.Errorf(ports.CodeTaskFileNotFile,
			"Task path is not a file: %s. To read from a pipe, use --task -.", name)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, unreadableTask(name, errors.Unwrap(err))
	}
	return file, nil
}

func unreadableTask(name string, cause error) error {
	return ports.Errorf(ports.CodeTaskFileUnreadable, "Task file cannot be read: %s: %w", name, cause)
}
