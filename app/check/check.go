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
	// Since is the turn that began the task, if that was an earlier one.
	Since int
	// Due, if set, reports whether an answer claims that the task is done.
	Due func() bool
}

// FromSettings is the standing check of the settings. A project's is among them only once the user trusts it.
func FromSettings(settings ports.Settings) ports.Check {
	command := settings.Text(ports.CheckCommand)
	return ports.Check{Command: command, FromUser: command != ""}
}

// Verifier holds one turn to a check.
type Verifier struct {
	// Request has its MaxRounds set.
	Request
	// Run runs the check, and stores its result for the model to read.
	Run func(context.Context, ports.Check) (ports.ToolResult, error)
	// Changes lists what the agent has done to files in this task.
	Changes func() []ports.Difference
	Notify  func(...ports.Notice) error

	rounds int
	last   *ports.CheckResult // nil until it has run
}

// Verify runs the check, and reports whether the model must go on.
func (v *Verifier) Verify(ctx context.Context) (again bool, err error) {
	if v.Due != nil && !v.Due() || v.Standing && v.last == nil && len(v.Changes()) == 0 {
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
	case v.rounds >= *v.MaxRounds:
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
	result.TestsChanged, result.TestsDeleted = rules.Touched(v.Command, v.Changes())
	return result
}
