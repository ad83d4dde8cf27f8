// Package hookdir is the working folder of hooks: the files that they are
// passed, the logs of detached ones, and the outbox of durable ones. It lies in
// icode's home, since sandboxed commands can write to the temporary folder.
package hookdir

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"icode/ports"
)

// keepFor is how long what a killed process left behind is kept. A detached hook may still read it.
const keepFor = 24 * time.Hour

// Dir implements ports.HookMachine.
type Dir struct {
	Path   string
	Getenv func(string) string
	// Inherit picks the variables of this process that a detached hook gets.
	Inherit func(environment []string) []string

	swept sync.Once
}

// Exchange makes private files with a payload and for a result.
func (d *Dir) Exchange(payload []byte) (ports.HookExchange, error) {
	root := filepath.Join(d.Path, "tmp")
	d.swept.Do(func() { sweep(root) })
	if err := os.MkdirAll(root, 0o700); err != nil {
		return ports.HookExchange{}, err
	}
	dir, err := os.MkdirTemp(root, "")
	if err != nil {
		return ports.HookExchange{}, err
	}
	exchange := ports.HookExchange{
		Payload: filepath.Join(dir, "payload.json"),
		Result:  filepath.Join(dir, "result.json"),
		Remove:  func() { os.RemoveAll(dir) },
	}
	if err := errors.Join(os.WriteFile(exchange.Payload, payload, 0o600), os.WriteFile(exchange.Result, nil, 0o600)); err != nil {
		exchange.Remove()
		return ports.HookExchange{}, err
	}
	return exchange, nil
}

// Detach starts a program that outlives this one.
func (d *Dir) Detach(spec ports.ProcessSpec, label string, exchange ports.HookExchange) error {
	logs := filepath.Join(d.Path, "logs")
	if err := os.MkdirAll(logs, 0o700); err != nil {
		return err
	}
	log, err := os.OpenFile(filepath.Join(logs, fmt.Sprintf("%.100s.log", url.QueryEscape(label))), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd, err := d.detached(spec, filepath.Dir(exchange.Payload))
	if err != nil {
		return err
	}
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() {
		_ = cmd.Wait() // its log says how it went
		exchange.Remove()
	}()
	return nil
}

func (d *Dir) command(spec ports.ProcessSpec, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = spec.Dir
	cmd.Env = append(d.Inherit(cmd.Environ()), spec.Env...)
	return cmd
}

func sweep(dir string) {
	entries, _ := os.ReadDir(dir) // nothing there is nothing to do
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepFor {
			os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}
