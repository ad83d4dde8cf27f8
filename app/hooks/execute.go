package hooks

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"icode/app/textfile"
	"icode/domain/hooks"
	"icode/ports"
)

// executor starts the programs of the loaded hooks, at once or in the background.
type executor struct {
	Deps
	scope   hooks.Scope
	emit    func(ports.Event)
	set     hooks.Set
	sources map[string]Source
	pool    *pool
}

// execute runs a hook to its end. Only a blocking one has a result.
func (e *executor) execute(ctx context.Context, hook hooks.Hook, payload []byte) (hooks.Result, error) {
	spec, exchange, err := e.prepare(hook, payload)
	if err != nil {
		return hooks.Result{}, err
	}
	defer exchange.Remove()
	out := &output{flooded: make(chan struct{})}
	spec.Stdout = out
	answer := &output{flooded: make(chan struct{})}
	if hook.Foreign != nil {
		spec.Stdin, spec.Stdout, spec.Stderr = bytes.NewReader(hook.Foreign.Input(payload)), answer, out
	}
	process, err := e.Processes.Start(spec)
	if err != nil {
		return hooks.Result{}, err
	}
	select {
	case <-process.Exited():
		if code := process.Exit().Code; hook.Foreign != nil && (code == 0 || code == hooks.StatusBlock) {
			return hooks.ForeignResult(hook.Event, code, answer.answer(), out.answer()), nil
		} else if code == 1 && hook.Foreign != nil && out.quote() == "" {
			e.warn(hook, "exited with 1 and gave no reason, which is no objection") // as `grep -q bad && exit 2` does
			return hooks.Result{}, nil
		} else if code != 0 {
			return hooks.Result{}, fmt.Errorf("it exited with %d%s", code, out.quote())
		}
		return e.result(ctx, hook, exchange.Result)
	case <-time.After(hook.Timeout):
		err = fmt.Errorf("it was stopped after %g s, its execution.timeout_seconds", hook.Timeout.Seconds())
	case <-out.flooded:
		err = fmt.Errorf("it was stopped after printing %d MiB", floodBytes>>20)
	case <-ctx.Done():
		err = ctx.Err()
	}
	process.Stop()
	return hooks.Result{}, err
}

func (e *executor) result(ctx context.Context, hook hooks.Hook, path string) (result hooks.Result, err error) {
	if hook.Mode != hooks.Blocking {
		return result, nil
	}
	text, err := textfile.Read(ctx, e.Files, path, hooks.MaxResultBytes)
	if err == nil {
		result, err = hooks.ParseResult(text)
	}
	switch {
	case ctx.Err() != nil:
		return result, ctx.Err()
	case err == nil || errors.Is(err, fs.ErrNotExist):
	case hook.OnError == hooks.Block:
		return result, fmt.Errorf("its result cannot be read: %w", cause(err))
	default:
		e.warn(hook, "wrote a result that is ignored: %v", cause(err))
	}
	return result, nil
}

// prepare works out a hook's process, and writes its files.
func (e *executor) prepare(hook hooks.Hook, payload []byte) (spec ports.ProcessSpec, exchange ports.HookExchange, err error) {
	if !e.sources[hook.File].trusted() {
		return spec, exchange, errors.New("its folder has changed, or is no longer trusted; review it and run `icode trust`")
	}
	if spec.Argv, err = e.argv(hook); err != nil {
		return spec, exchange, err
	}
	if exchange, err = e.Machine.Exchange(payload); err != nil {
		return spec, exchange, fmt.Errorf("its input could not be written: %w", err)
	}
	scope := e.scopeOf(hook)
	spec.Dir = ports.AbsPath(scope.Base(), e.UserHome, scope.Expand(hook.Run.Dir))
	spec.Env = []string{"PYTHONUTF8=1", "PYTHONIOENCODING=utf-8"}
	for _, variable := range hook.Run.Env {
		spec.Env = append(spec.Env, scope.Expand(variable))
	}
	spec.Env = append(spec.Env, "CHRYS_HOOK_ID="+hook.ID, "CHRYS_HOOK_EVENT="+string(hook.Event),
		"CHRYS_HOOK_PAYLOAD_FILE="+exchange.Payload, "CHRYS_HOOK_RESULT="+exchange.Result)
	return spec, exchange, nil
}

func (e *executor) argv(hook hooks.Hook) ([]string, error) {
	run, bash := hook.Run, e.Shell.Interpreter("bash")
	switch {
	case hook.Foreign != nil && run.Shell == "":
		argv := slices.Clone(run.Argv)
		for i, word := range argv {
			argv[i] = e.scope.Expand(word)
		}
		argv[0] = cmp.Or(e.Shell.Interpreter(argv[0]), argv[0])
		return argv, nil
	case hook.Foreign != nil && e.Installed(bash): // whatever the user's shell, these are written for bash
		return []string{bash, "-c", run.Shell}, nil
	case hook.Foreign != nil && ports.OnWindows:
		return append(e.Machine.Shell(), run.ForCmd()), nil
	case run.Shell != "":
		return append(e.Machine.Shell(), run.Shell), nil
	case run.Script == "":
		return slices.Concat(run.Argv, run.Args), nil
	}
	script := ports.AbsPath(filepath.Dir(hook.File), e.UserHome, run.Script)
	if _, err := e.Files.Stat(script); err != nil {
		return nil, fmt.Errorf("its script %s cannot be read (%w); run.path starts at the folder of the hooks file", script, cause(err))
	}
	var tried []string
	for _, interpreter := range hooks.Interpreters(script) {
		if program := e.Shell.Interpreter(interpreter[0]); e.Installed(program) {
			return slices.Concat([]string{program}, interpreter[1:], []string{script}, run.Args), nil
		}
		tried = append(tried, interpreter[0])
	}
	return nil, fmt.Errorf("its script needs %s on the PATH", strings.Join(tried, " or "))
}

func (e *executor) failed(hook hooks.Hook, err error) {
	if hook.OnError != hooks.Ignore {
		e.warn(hook, "failed: %v", err)
	}
}

// warn says each thing once in a session, since a hook may run at every call.
func (e *executor) warn(hook hooks.Hook, format string, args ...any) {
	warning := ports.Warnf("hook_failed", "The hook %q of %s %s", hook.ID, hook.File, fmt.Sprintf(format, args...))
	if !e.pool.repeats(warning) {
		e.emit(warning)
	}
}
