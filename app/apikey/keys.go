// Package apikey gets the key of a model whose profile has api_key_command, and
// gets it again when the server no longer takes it.
package apikey

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"icode/app/textfile"
	"icode/domain/clip"
	"icode/ports"
)

const (
	// patience leaves time to unlock a password manager.
	patience       = time.Minute
	maxOutputBytes = 64 << 10
	maxDetailBytes = 300
)

// Keys runs key commands, and keeps what they print in memory only. It is safe for concurrent use.
type Keys struct {
	processes ports.Processes
	shell     ports.Shell
	dir       string

	mu        sync.Mutex
	byCommand map[string]*slot
	known     []string
}

// slot is one command's key. Whoever holds its turn may read or replace the key.
type slot struct {
	turn chan struct{}
	key  string
}

// New makes Keys whose commands run in dir. That should be no project's folder, whose files a command might pick up.
func New(processes ports.Processes, shell ports.Shell, dir string) *Keys {
	return &Keys{processes: processes, shell: shell, dir: dir, byCommand: map[string]*slot{}}
}

// Known lists every key that a command has given, so that it can be masked.
func (k *Keys) Known() []string {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.Clone(k.known)
}

// get runs the profile's command, unless it has already given a key other than the refused one.
func (k *Keys) get(ctx context.Context, profile ports.ModelProfile, refused string) (string, error) {
	k.mu.Lock()
	s := k.byCommand[profile.KeyCommand]
	if s == nil {
		s = &slot{turn: make(chan struct{}, 1)}
		k.byCommand[profile.KeyCommand] = s
	}
	k.mu.Unlock()

	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if s.key != "" && s.key != refused {
		return s.key, nil
	}
	key, err := k.run(ctx, profile.KeyCommand)
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if err != nil {
		return "", ports.Errorf(ports.CodeModelNotConfigured,
			"%s has no API key: %s %w. Run that command in a terminal; it must print the key.",
			profile.Name, profile.KeyHint, err)
	}
	s.key = key
	k.mu.Lock()
	defer k.mu.Unlock()
	k.known = append(k.known, key)
	return key, nil
}

// run takes the first line, since password managers print notes after it.
func (k *Keys) run(ctx context.Context, command string) (string, error) {
	var stdout, stderr output
	process, err := k.processes.Start(ports.ProcessSpec{
		Argv: k.shell.Command(command), Dir: k.dir, Stdout: &stdout, Stderr: &stderr,
	})
	if err != nil {
		return "", fmt.Errorf("did not start (%w)", err)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	select {
	case <-process.Exited():
	case <-ctx.Done():
		process.Stop()
		return "", fmt.Errorf("did not finish within %.0f seconds", patience.Seconds())
	}
	printed, _ := textfile.Text([]byte(stdout.String())) // only the first line has to be text
	key, _, _ := strings.Cut(strings.TrimSpace(printed), "\n")
	key = strings.TrimSpace(key)
	switch code := process.Exit().Code; {
	case code != 0:
		return "", fmt.Errorf("ended with status %d%s", code, complaint(stderr.String(), key))
	case key == "":
		return "", errors.New("printed nothing" + complaint(stderr.String(), key))
	case len(key) >= maxOutputBytes/2 || strings.ContainsFunc(key, func(c rune) bool { return c <= ' ' || c > '~' }):
		return "", errors.New("printed something other than a key on its first line")
	}
	return key, nil
}

// complaint is what a command said of its failure, without any key that it printed.
func complaint(stderr, key string) string {
	if key != "" {
		stderr = strings.ReplaceAll(stderr, key, "[redacted]")
	}
	words := strings.FieldsFunc(stderr, func(c rune) bool { return unicode.IsSpace(c) || unicode.IsControl(c) })
	if len(words) == 0 {
		return ""
	}
	return " (" + clip.Head(strings.Join(words, " "), maxDetailBytes) + ")"
}

// output keeps the start of what a program writes, which it may go on doing after it has ended.
type output struct {
	mu   sync.Mutex
	text []byte
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.text = append(o.text, data[:min(len(data), maxOutputBytes-len(o.text))]...)
	return len(data), nil
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return string(o.text)
}
