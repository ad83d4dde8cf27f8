package terminal

import (
	"errors"
	"io"
)

// maxWaiting is how many inputs may wait for a program that does not read.
const maxWaiting = 64

// keyboard queues input, so that nobody waits for the program to read it. It has one reader.
type keyboard struct {
	waiting   chan string
	rest      string
	unplugged chan struct{}
}

func newKeyboard() *keyboard {
	return &keyboard{waiting: make(chan string, maxWaiting), unplugged: make(chan struct{})}
}

func (k *keyboard) press(keys string) error {
	select {
	case k.waiting <- keys:
		return nil
	default:
		return errors.New("the program does not read its input, so nothing more was typed")
	}
}

func (k *keyboard) Read(p []byte) (int, error) {
	if k.rest == "" {
		select {
		case k.rest = <-k.waiting:
		case <-k.unplugged:
			return 0, io.EOF
		}
	}
	n := copy(p, k.rest)
	k.rest = k.rest[n:]
	return n, nil
}

// replies takes the terminal's answers to a program's questions, and drops those that it does not read.
type replies struct{ *keyboard }

func (r replies) Write(p []byte) (int, error) {
	_ = r.press(string(p))
	return len(p), nil
}
