// Command eval gives small coding tasks to a real model through icode or a peer,
// and reports how many it solved and at what cost. See docs/dev/eval.md.
package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"time"
)

// evaluation is one agent's run over some tasks.
type evaluation struct {
	agent   agent
	server  *server // nil if the agent brings its own model
	tasks   []task
	repeats int
	limit   time.Duration // of one attempt
	dir     string        // "" for a temporary one
	keep    string        // the folder for transcripts, or ""
	checked bool          // the agent is held to each task's visible check
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	e, err := parse(os.Args[1:])
	if err == nil {
		err = e.run(ctx, os.Stdout)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "eval:", err)
		os.Exit(1)
	}
}

func (e evaluation) run(ctx context.Context, out io.Writer) (err error) {
	if e.dir == "" {
		if e.dir, err = os.MkdirTemp("", "icode-eval-"); err != nil {
			return err
		}
		defer os.RemoveAll(e.dir)
	}
	if e.dir, err = filepath.Abs(e.dir); err != nil {
		return err
	}
	s := scratch{root: filepath.Join(e.dir, "eval-attempt"), goCache: filepath.Join(e.dir, "eval-go-cache")}
	defer os.RemoveAll(s.root)
	scores := newReport(out)
	defer scores.finish()
	for _, t := range e.tasks {
		for n := 1; n <= e.repeats; n++ {
			w, solved, err := e.attempt(ctx, s, t, n)
			if err = cmp.Or(ctx.Err(), err); err != nil {
				return fmt.Errorf("%s: %w", t.name, err)
			}
			scores.add(t, w, solved)
		}
	}
	return nil
}

// attempt lets the agent try a task. An error means that nothing was measured.
func (e evaluation) attempt(ctx context.Context, s scratch, t task, n int) (w work, solved bool, err error) {
	if err := s.setUp(ctx, t); err != nil {
		return w, false, err
	}
	j := job{prompt: t.prompt}
	if e.checked {
		j.check = t.visible
	}
	w, transcript, err := e.measure(ctx, s, j, n)
	if err != nil {
		return w, false, err
	}
	unsolved := s.check(ctx, t, w.answer)
	return w, unsolved == nil, e.save(t, n, transcript, unsolved)
}

// measure runs the agent, behind a meter if the evaluation has a server.
func (e evaluation) measure(ctx context.Context, s scratch, j job, seed int) (w work, transcript []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, e.limit)
	defer cancel()
	var m *meter
	if e.server != nil {
		m = startMeter(*e.server, seed)
		defer m.stop()
		j.server = m.address()
	}
	cmd, err := e.agent.command(ctx, s, j)
	if err != nil {
		return w, nil, err
	}
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	exit := cmd.Run() // an agent that failed may still have solved the task
	if m == nil {
		w, err = e.agent.read(trace{stdout: stdout.Bytes()})
	} else {
		w, err = m.stop().score(e.agent, stdout.Bytes())
	}
	if err != nil {
		return w, nil, fmt.Errorf("%w\n%s", errors.Join(err, exit), &stderr)
	}
	if ctx.Err() != nil {
		w.ending = "interrupted"
	}
	return w, stdout.Bytes(), nil
}

func (e evaluation) save(t task, n int, transcript []byte, unsolved error) error {
	if e.keep == "" {
		return nil
	}
	base := filepath.Join(e.keep, t.group(), fmt.Sprintf("%s.%d", t.name, n))
	verdict := "solved\n"
	if unsolved != nil {
		verdict = unsolved.Error()
	}
	return errors.Join(os.MkdirAll(filepath.Dir(base), 0o700),
		os.WriteFile(base+".jsonl", transcript, 0o600), os.WriteFile(base+".check", []byte(verdict), 0o600))
}
