package headless

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"time"

	"icode/domain/goal"
	"icode/domain/termtext"
	"icode/ports"
)

// Runner carries out one task in a session and reports on it.
type Runner struct {
	Printer
	Hub   ports.Hub
	Slash ports.Slash
	// Finish waits for the sessions that the task has woken.
	Finish func(context.Context) error
	// Used is what all sessions of the process have used so far.
	Used func() ports.Usage
	// Events writes every event to Out as JSON Lines, in place of the answer.
	Events bool
	Quiet  bool
	// OutIsTerminal keeps control characters in the answer from being written as they are.
	OutIsTerminal bool
	Colour        bool // in progress lines
	UserHome      string
}

// taskError is the failure of a task that has a stored session.
type taskError struct {
	sessionID string
	err       *ports.Error
	check     *ports.CheckResult
	goal      *ports.Goal
}

func (e *taskError) Error() string { return e.err.Message }
func (e *taskError) Unwrap() error { return e.err }

type resultJSON struct {
	SessionID string             `json:"session_id"`
	Result    string             `json:"result"`
	Duration  float64            `json:"duration"`
	Output    json.RawMessage    `json:"output,omitempty"`
	Check     *ports.CheckResult `json:"check,omitempty"`
	Goal      *ports.Goal        `json:"goal,omitempty"`
	// Usage is that of the whole run: sub-agents, the judge, summaries and other sessions too.
	Usage ports.Usage `json:"usage"`
}

// Run carries out the task, and then lets the sessions that it woke end their turns.
func (r Runner) Run(ctx context.Context, options ports.OpenOptions, prompt ports.Prompt) error {
	if err := r.carryOut(ctx, options, prompt); err != nil {
		return err
	}
	return r.Finish(ctx)
}

// carryOut sends the prompt, waits for the end of its turn and closes the session. When
// the context ends, the turn is interrupted, and waited for all the same.
func (r Runner) carryOut(ctx context.Context, options ports.OpenOptions, prompt ports.Prompt) error {
	session, err := r.Hub.Open(ctx, options)
	if err != nil {
		return err
	}
	snapshot, events := session.Watch(context.WithoutCancel(ctx))
	report := r.reporter(snapshot.Info)
	for _, warning := range snapshot.Warnings {
		report(warning)
	}
	if id := ports.ShortID(snapshot.Info.ID); options.Worktree && !r.JSON && !r.Quiet {
		defer writeLine(r.Err, "The work is in a worktree. `icode sessions apply "+id+"` brings it to the checkout.")
	}
	follower := r.Hub.Follow(session, events, report)
	defer func() {
		if err := follower.Close(); err != nil {
			r.Warn(ports.Warnf("shutdown", "%v", err))
		}
	}()

	var command ports.Command = prompt
	if call, found := r.Slash.Find(prompt.Text); found && len(prompt.Images) == 0 {
		call.OneShot = true
		result, err := r.Slash.Run(ctx, session, call)
		if err == nil && result.Aside != nil {
			result.Text, err = result.Aside(ctx)
			if ctx.Err() != nil {
				return r.finish(ctx, snapshot.Info.ID, ports.TurnEnded{Outcome: ports.TurnInterrupted})
			}
		}
		if err != nil {
			return err
		}
		command = result.Turn
		if task, prompts := command.(ports.Prompt); prompts {
			command = withFlags(task, prompt)
		} else if command != nil && prompt.Check.Command != "" { // or the run would succeed unchecked
			return ports.Errorf(ports.CodeInvalidInput,
				"/%s cannot take --check. Give a task in words, such as \"Go on\".", call.Name)
		}
		if command == nil {
			_ = follower.Close() // so that the command's events come first; the deferred call reports a failure
			return r.print(ctx, snapshot.Info.ID, result.Text)
		}
	}
	started := time.Now()
	wait, err := follower.Run(ctx, command)
	if err != nil {
		return err
	}
	end := wait()
	if end.Goal != nil { // which may have taken many turns
		end.DurationMS = time.Since(started).Milliseconds()
	}
	return r.finish(ctx, snapshot.Info.ID, end)
}

// withFlags is a slash command's task under the run's limits. A check in the flags comes first.
func withFlags(task, flags ports.Prompt) ports.Prompt {
	flags.Text, flags.Goal = task.Text, task.Goal
	flags.Check, flags.MaxRounds = cmp.Or(flags.Check, task.Check), cmp.Or(flags.MaxRounds, task.MaxRounds)
	return flags
}

// print gives a slash command's text in the place of an answer.
func (r Runner) print(ctx context.Context, sessionID, text string) error {
	text = strings.TrimSpace(text)
	if r.Events {
		writeEvent(r.Out, ports.Delta{Kind: ports.PartText, Text: text})
		return nil
	}
	_, err := io.WriteString(r.Out, r.answer(ctx, sessionID, ports.TurnEnded{Answer: text}))
	return err
}

func (r Runner) warnOf(event ports.Event) {
	if warning, ok := event.(ports.Warning); ok {
		r.Warn(warning)
	}
}

func (r Runner) warnOfFailure(event ports.Event) {
	if end, ok := event.(ports.TurnEnded); ok && end.Error != nil {
		r.Warn(ports.Warnf("thread_failed", "%s", strings.TrimSpace(end.Error.Message+" "+end.Error.Detail)))
	}
}

// reporter announces the session and returns the function that reports its events.
func (r Runner) reporter(info ports.SessionInfo) func(ports.Event) {
	show := func(ports.Event) {}
	switch {
	case r.Events:
		writeEvent(r.Out, info)
		show = func(event ports.Event) { writeEvent(r.Out, event) }
	case !r.JSON && !r.Quiet:
		show = newProgress(r.Err, r.Colour, info, r.UserHome).show
	}
	return func(event ports.Event) {
		show(event)
		r.warnOf(event)
		if end, ended := event.(ports.TurnEnded); ended && end.LeavesIdle() {
			show = r.warnOfFailure // the last hooks may follow, or a turn that a woken session's reply starts
		}
	}
}

func (r Runner) finish(ctx context.Context, sessionID string, end ports.TurnEnded) error {
	if err := r.deliver(ctx, sessionID, end); err != nil {
		return &taskError{sessionID: sessionID, err: err, check: end.Check, goal: end.Goal}
	}
	return nil
}

// deliver writes the answer, or says why there is none.
func (r Runner) deliver(ctx context.Context, sessionID string, end ports.TurnEnded) *ports.Error {
	limit, timedOut := errors.AsType[*ports.Error](context.Cause(ctx))
	stopped := goal.Failure(end.Goal)
	switch {
	case end.Outcome == ports.TurnInterrupted && timedOut:
		return ports.Errorf(limit.Code, "%v Continue with -s %s.", limit, ports.ShortID(sessionID))
	case end.Outcome == ports.TurnInterrupted:
		return ports.Errorf(ports.CodeInterrupted, "Interrupted. Continue with -s %s.", ports.ShortID(sessionID))
	case stopped != nil:
		stopped.Detail = end.Answer
		if end.Error != nil {
			stopped.Detail = end.Error.Detail
		}
		return stopped
	case end.Outcome == ports.TurnFailed:
		return end.Error
	case r.Events:
		return nil
	}
	if _, err := io.WriteString(r.Out, r.answer(ctx, sessionID, end)); err != nil {
		return ports.Errorf(ports.CodeOther,
			"The answer could not be written (%w). Read it with `icode sessions show %s`.",
			err, ports.ShortID(sessionID))
	}
	return nil
}

func (r Runner) answer(ctx context.Context, sessionID string, end ports.TurnEnded) string {
	if r.JSON {
		_ = r.Finish(ctx) // so that their usage is in; Run reports a wait that was cut short
		var line strings.Builder
		writeJSON(&line, resultJSON{
			SessionID: sessionID,
			Result:    end.Answer,
			Duration:  float64(end.DurationMS) / 1000,
			Output:    end.Output,
			Check:     end.Check,
			Goal:      end.Goal,
			Usage:     r.Used(),
		})
		return line.String()
	}
	answer := end.Answer
	if r.OutIsTerminal {
		answer = termtext.Safe(answer)
	}
	if answer != "" && !strings.HasSuffix(answer, "\n") {
		answer += "\n"
	}
	return answer
}

func writeEvent(w io.Writer, event ports.Event) {
	if line, err := ports.MarshalEvent(event); err == nil {
		_, _ = w.Write(append(line, '\n'))
	}
}
