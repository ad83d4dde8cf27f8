// Package check holds a turn to its check: it runs the command when the model
// has answered, and sends a failure back.
package check

import (
	"context"

	rules "icode/domain/check"
	"icode/domain/clip"
	"icode/ports"
)

// outputBytes is how much of its output a result keeps.
const outputBytes = 2000

// Request is what a turn asks to be held to. The zero value is no check.
type Request struct {
	ports.Check
	// MaxRounds is how many failures go back to the model; nil leaves it to the settings.
	MaxRounds *int
	// Standing marks a check that was not given for this task, and so waits until files have changed.
	Standing bool
	// Since is the turn that began the task, which may be an earlier one.
	Since int
	// Owed runs a standing check for the changes of the whole task, even if this turn makes none.
	Owed bool
	// Due, if set, reports whether an answer claims that the task is done.
	Due func() bool
	// Tried, if set, has the check run before any work, and is told whether it passes already.
	Tried func(passed bool)
}

// FromSettings is the standing check of the settings. A project's is among them only once the user trusts it.
func FromSettings(settings ports.Settings) ports.Check {
	command := settings.Text(ports.CheckCommand)
	return ports.Check{Command: command, FromUser: command != ""}
}

// Verifier holds one turn to a check.
type Verifier struct {
	// Request has its MaxRounds and its Since set.
	Request
	Turn int
	// Run runs the check, and stores its result for the model to read.
	Run func(context.Context, ports.Check) (ports.ToolResult, error)
	// Changes lists what the agent has done to files since a turn began.
	Changes func(since int) []ports.Difference
	// Planning reports whether plan mode is on, in which the model can mend nothing.
	Planning func() bool
	Notify   func(...ports.Notice) error

	rounds int
	last   *ports.CheckResult // nil until it has run
}

// Try runs the check ahead of the work, if the request asks for that.
func (v *Verifier) Try(ctx context.Context) error {
	if v.Tried == nil || v.Planning() {
		return nil
	}
	run, err := v.Run(ctx, v.Check)
	if err != nil || ctx.Err() != nil { // the turn's loop reports an interruption
		return err
	}
	passed := rules.Judge(v.Command, run).Passed
	v.Tried(passed)
	return v.Notify(ports.Notice{Text: rules.Baseline(passed)})
}

// due reports whether an answer is held to the check.
func (v *Verifier) due() bool {
	switch {
	case v.Due != nil:
		return v.Due() && !v.Planning()
	case !v.Standing:
		return true
	case v.Planning():
		return false
	case v.last != nil:
		return true
	case v.Owed:
		return len(v.Changes(v.Since)) > 0
	}
	return len(v.Changes(v.Turn)) > 0
}

// Verify runs the check, and reports whether the model must go on.
func (v *Verifier) Verify(ctx context.Context) (again bool, err error) {
	if !v.due() {
		return false, nil
	}
	run, err := v.Run(ctx, v.Check)
	if err != nil {
		return false, err
	}
	v.last = new(rules.Judge(v.Command, run))
	v.last.Rounds, v.last.Output = v.rounds, clip.Tail(run.Text, outputBytes)
	switch {
	case ctx.Err() != nil:
		return false, ctx.Err()
	case v.last.Passed:
		return false, nil
	case !rules.Started(run):
		return false, rules.Refusal(*v.last)
	case v.rounds >= *v.MaxRounds || v.Planning():
		return false, rules.Failure(*v.last)
	}
	v.rounds++
	v.last.Rounds = v.rounds
	return true, v.Notify(ports.Notice{Text: rules.Feedback(*v.last, *v.MaxRounds)})
}

// Result is how the check stands at the end of the turn, or nil if it had no cause to run.
func (v *Verifier) Result() *ports.CheckResult {
	result := v.last
	switch {
	case result == nil && (v.Standing || v.Due != nil):
		return nil
	case result == nil:
		result = &ports.CheckResult{Command: v.Command, Problem: rules.NotRun}
	}
	result.TestsChanged, result.TestsDeleted = rules.Touched(v.Command, v.Changes(v.Since))
	return result
}
