// Package check holds the rules of checks: what passes, which files are tests,
// and what the model and the user are told.
package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"icode/ports"
)

const (
	// MaxCommandBytes bounds a check, which is repeated to the model.
	MaxCommandBytes = 4 << 10
	// MaxRounds bounds the failures that may go back to the model.
	MaxRounds = 100
	// NotRun is the Problem of a check whose turn ended before it had its say.
	NotRun = "not run"
	// Topic is that of the notice which holds the Announcement.
	Topic = "check"

	namedFiles = 10
)

// Validate refuses a command or a number of rounds that no check can have. Either may be unset.
func Validate(command string, maxRounds *int) error {
	switch {
	case command != "" && strings.TrimSpace(command) == "":
		return ports.Errorf(ports.CodeInvalidInput, "The check is blank. Give a command, such as go test ./...")
	case len(command) > MaxCommandBytes:
		return ports.Errorf(ports.CodeInvalidInput,
			"The check is longer than %d KiB. Put it in a script, and name that.", MaxCommandBytes>>10)
	case maxRounds != nil && (*maxRounds < 0 || *maxRounds > MaxRounds):
		return ports.Errorf(ports.CodeInvalidInput,
			"A check cannot have %d rounds. Give a number from 0 to %d.", *maxRounds, MaxRounds)
	}
	return nil
}

// Unquote takes off the quotes that people put around a whole command, as they must after --check.
// Those around a path are the shell's.
func Unquote(command string) string {
	for _, quote := range []string{`"`, "'", "`"} {
		parts := strings.Split(command, quote)
		if len(parts) != 3 || parts[0]+parts[2] != "" {
			continue
		}
		if words := strings.Fields(parts[1]); len(words) > 0 && !strings.ContainsAny(words[0], `/\`) {
			return parts[1]
		}
	}
	return command
}

// Judge says whether a run has passed. Only an exit status of 0 passes: a command that
// was moved to the background has none.
func Judge(command string, run ports.ToolResult) ports.CheckResult {
	result := ports.CheckResult{Command: command}
	terminal := run.View.Terminal
	result.Passed = run.Status == ports.CallOK && terminal != nil && terminal.ExitCode != nil && *terminal.ExitCode == 0
	if !result.Passed {
		result.Problem = cmp.Or(run.Problem, "did not finish")
	}
	return result
}

// Started reports whether a run got as far as the command. If not, no change by the model can mend it.
func Started(run ports.ToolResult) bool { return run.View.Terminal != nil }

// Announcement tells the model of a check. A standing one runs only after changes.
func Announcement(command string, standing bool) string {
	when := "When you give your answer"
	if standing {
		when = "When you give your answer after changing files"
	}
	return when + ", icode runs this check, and your work is done only if it passes:\n$ " + command +
		"\nMake it pass by fixing the cause. The user is told of every test file that you change or delete."
}

// UncheckedSince is the first turn whose changes an announced check has not passed. That is
// an earlier one than this if the task failed, was interrupted or was killed.
func UncheckedSince(items []ports.Item, announcement string, turn int) int {
	since := 0
	for _, item := range slices.Backward(items) {
		switch notice := item.Notice; {
		case since == 0 && item.IsCheck() && Judge("", *item.Ran).Passed:
			since = min(item.Turn+1, turn)
		case notice == nil || notice.Topic != Topic:
		case notice.Text == announcement:
			return cmp.Or(since, item.Turn)
		default:
			return turn
		}
	}
	return turn
}

// Baseline follows the run of a goal's check that comes before any work.
func Baseline(passed bool) string {
	if passed {
		return "The check passes before you have begun, so it cannot show that the goal is met. " +
			"When all of it is done, update the goal to complete with the goal tool."
	}
	return "That is how the check stands before you have begun."
}

// Feedback sends the model back after a failure, whose output it has just been shown.
func Feedback(result ports.CheckResult, maxRounds int) string {
	return fmt.Sprintf("The check failed (%s), so the task is not done. This is round %d of %d. "+
		"Find the cause in its output and fix it; do not weaken the tests or the check. Then answer again.",
		result.Problem, result.Rounds, maxRounds)
}

// Failure is the error of a turn whose check has had its last round.
func Failure(result ports.CheckResult) *ports.Error {
	after := ""
	if result.Rounds > 0 {
		after = " after " + ports.Counted(result.Rounds, "round") + " of fixes"
	}
	return ports.Errorf(ports.CodeCheckFailed,
		"The check `%.200s` failed (%s)%s. The agent's changes are kept. Continue the session to let it try again.",
		result.Command, result.Problem, after)
}

// Refusal is the error of a turn whose check was not allowed to run.
func Refusal(result ports.CheckResult) *ports.Error {
	return ports.Errorf(ports.CodeCheckFailed,
		"The check `%.200s` did not run: %s. Allow the command, or give the check yourself, in the chat or with --check.",
		result.Command, result.Problem)
}

// Caution names the test files that the agent has touched, if it has.
func Caution(result ports.CheckResult) (warning ports.Warning, due bool) {
	var deeds []string
	if len(result.TestsChanged) > 0 {
		deeds = append(deeds, "changed "+list(result.TestsChanged))
	}
	if len(result.TestsDeleted) > 0 {
		deeds = append(deeds, "deleted "+list(result.TestsDeleted))
	}
	return ports.Warnf("tests_changed", "The agent %s. Review that before you rely on the check.",
		strings.Join(deeds, " and ")), len(deeds) > 0
}

func list(names []string) string {
	if more := len(names) - namedFiles; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:namedFiles], ", "), more)
	}
	return strings.Join(names, ", ")
}
