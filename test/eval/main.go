// Command eval gives small coding tasks to a real model through icode, and
// reports how many it solved and at what cost. See docs/dev/eval.md.
package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"time"
)

// evaluation is one agent's run over some tasks.
type evaluation struct {
	agent   agent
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

func parse(args []string) (e evaluation, err error) {
	var a icode
	var globs []string
	flags := flag.NewFlagSet("just eval MODEL", flag.ExitOnError)
	flags.StringVar(&a.model, "m", "", "the `model`, as icode's -m takes it")
	flags.StringVar(&a.binary, "icode", "bin/icode", "the `binary` to measure")
	flags.StringVar(&a.sandbox, "sandbox", "workspace", "icode's sandbox `mode`; off where the system has none")
	flags.IntVar(&a.maxSteps, "steps", 30, "the most model replies in one attempt")
	flags.IntVar(&e.repeats, "repeat", 1, "attempts at each task")
	flags.DurationVar(&e.limit, "timeout", 10*time.Minute, "the longest attempt")
	flags.StringVar(&e.keep, "keep", "", "a `folder` for the transcripts and the output of failed checks")
	flags.StringVar(&e.dir, "dir", "", "a `folder` to work in, so that caches stay warm from one run to the next")
	flags.BoolVar(&e.checked, "check", false, "pass each task's visible check to icode's --check")
	flags.Func("tasks", "only these: open, held or `globs` of names, with commas between", func(list string) error {
		globs = strings.Split(list, ",")
		return nil
	})
	_ = flags.Parse(args) // it exits on an error
	if a.model == "" || flags.NArg() > 0 || e.repeats < 1 || a.maxSteps < 1 {
		return e, errors.New("give one model, then flags; -repeat and -steps are at least 1. -h lists the flags")
	}
	userHome, errHome := os.UserHomeDir()
	home, errAbs := filepath.Abs(cmp.Or(os.Getenv("CHRYS_HOME"), filepath.Join(userHome, ".chrys")))
	binary, errBinary := filepath.Abs(a.binary)
	a.home, a.binary = home, binary
	e.agent = a
	e.tasks, err = loadTasks(globs...)
	return e, errors.Join(err, errHome, errAbs, errBinary)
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
	limited, cancel := context.WithTimeout(ctx, e.limit)
	defer cancel()
	var check string
	if e.checked {
		check = t.visible
	}
	cmd, err := e.agent.command(limited, s, t.prompt, check)
	if err != nil {
		return w, false, err
	}
	var transcript, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &transcript, &stderr
	exit := cmd.Run() // an agent that failed may still have solved the task
	if w, err = e.agent.read(transcript.Bytes()); err != nil {
		return w, false, fmt.Errorf("%w\n%s", errors.Join(err, exit), &stderr)
	}
	unsolved := s.check(ctx, t, w.answer)
	return w, unsolved == nil, e.save(t, n, transcript.Bytes(), unsolved)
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
