package main

import (
	"cmp"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// options are the flags that choose the agent and its model.
type options struct {
	icode     icode
	pi, chrys string // the program of a peer to measure instead
	server    server
}

func parse(args []string) (e evaluation, err error) {
	var o options
	var globs []string
	flags := flag.NewFlagSet("just eval MODEL", flag.ExitOnError)
	o.declare(flags)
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
	if o.icode.model == "" || flags.NArg() > 0 || e.repeats < 1 || o.icode.maxSteps < 1 {
		return e, errors.New("give one model, then flags; -repeat and -steps are at least 1. -h lists the flags")
	}
	if e.server, err = o.chooseServer(flags, e.limit); err != nil {
		return e, err
	}
	if e.agent, err = o.chooseAgent(e.checked); err != nil {
		return e, err
	}
	e.tasks, err = loadTasks(globs...)
	return e, err
}

func (o *options) declare(flags *flag.FlagSet) {
	flags.StringVar(&o.icode.model, "m", "", "the `model`, as icode's -m takes it, or as the -server names it")
	flags.StringVar(&o.icode.binary, "icode", "bin/icode", "the `binary` to measure")
	flags.StringVar(&o.icode.sandbox, "sandbox", "workspace", "icode's sandbox `mode`; off where the system has none")
	flags.IntVar(&o.icode.maxSteps, "steps", 30, "the most model replies in one attempt")
	flags.StringVar(&o.pi, "pi", "", "pi's `program`, to measure in place of icode")
	flags.StringVar(&o.chrys, "chrys", "", "iCode's `program`, to measure in place of icode")
	flags.StringVar(&o.server.url, "server", "", "the `URL` of a Chat Completions server, used alike by every agent")
	flags.IntVar(&o.server.window, "window", 0, "the window of the -server's model, in `tokens`")
	flags.IntVar(&o.server.reply, "reply", 2048, "the -server's longest reply, in `tokens`")
	flags.Float64Var(&o.server.temperature, "temperature", 0, "the -server's temperature")
}

func (o *options) chooseServer(flags *flag.FlagSet, patience time.Duration) (_ *server, err error) {
	s := o.server
	if s.url == "" {
		flags.Visit(func(f *flag.Flag) {
			switch f.Name {
			case "pi", "chrys", "window", "reply", "temperature":
				err = errors.New("-" + f.Name + " needs -server")
			}
		})
		return nil, err
	}
	if s.reply < 1 || s.window <= s.reply {
		return nil, errors.New("-server needs the model's -window, and a -reply that is shorter")
	}
	s.url, s.model, s.steps, s.patience = strings.TrimSuffix(s.url, "/"), o.icode.model, o.icode.maxSteps, patience
	return &s, nil
}

func (o *options) chooseAgent(checked bool) (agent, error) {
	program, err := filepath.Abs(cmp.Or(o.pi, o.chrys, o.icode.binary))
	switch {
	case err != nil:
		return nil, err
	case o.pi != "" && o.chrys != "":
		return nil, errors.New("give -pi or -chrys: a run measures one agent")
	case checked && o.pi+o.chrys != "":
		return nil, errors.New("only icode takes a check. Leave out -check")
	case o.pi != "":
		return pi{program}, requireIsolation()
	case o.chrys != "":
		return chrys{program}, requireIsolation()
	}
	a := o.icode
	userHome, errHome := os.UserHomeDir()
	a.binary = program
	a.home, err = filepath.Abs(cmp.Or(os.Getenv("CHRYS_HOME"), filepath.Join(userHome, ".chrys")))
	return a, errors.Join(errHome, err)
}
