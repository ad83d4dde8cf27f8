// Package goal holds the rules of goals: their limits and budgets, what a turn's
// end makes of one, what counts as progress, and the words for all that.
package goal

import (
	"cmp"
	"fmt"
	"strings"

	"icode/ports"
)

const (
	// MaxTextBytes bounds an objective with its criterion, which no compaction drops.
	MaxTextBytes = 16 << 10
	// MaxUpcoming bounds the queue.
	MaxUpcoming = 50
	// MaxStalls is how many turns running may make no progress.
	MaxStalls = 3
)

// Validate refuses a goal that could not be pursued. Its check has rules of its own.
func Validate(g ports.Goal) error {
	switch {
	case strings.TrimSpace(g.Objective) == "":
		return invalid("The goal is empty. Say what the agent should achieve.")
	case len(g.Objective)+len(g.Criterion) > MaxTextBytes:
		return invalid("The goal is longer than %d KiB. Put the details in a file, and name that.", MaxTextBytes>>10)
	case g.Budget.Turns < 0 || g.Budget.Tokens < 0 || g.Budget.MS < 0 || !(g.Budget.Cost >= 0):
		return invalid("A budget cannot be negative. Give 0 for no limit.")
	}
	return nil
}

func invalid(format string, args ...any) error {
	return ports.Errorf(ports.CodeInvalidInput, format, args...)
}

// Overspent says which budget allows no further request, or is empty.
func Overspent(g ports.Goal) (reason string) {
	switch budget, spent := g.Budget, g.Spent; {
	case reached(spent.Tokens, budget.Tokens):
		return spentReason(ports.Counted(budget.Tokens, "token"), "--tokens")
	case reached(spent.MS, budget.MS):
		return spentReason(Duration(budget.MS), "--time")
	case reached(spent.Cost, budget.Cost):
		return spentReason(fmt.Sprintf("$%g", budget.Cost), "--cost")
	}
	return ""
}

// Exhausted says which budget allows no further turn, or is empty.
func Exhausted(g ports.Goal) (reason string) {
	if reached(g.Spent.Turns, g.Budget.Turns) {
		return spentReason(ports.Counted(g.Budget.Turns, "turn"), "--turns")
	}
	return Overspent(g)
}

func reached[N int | int64 | float64](spent, limit N) bool { return limit > 0 && spent >= limit }

func spentReason(budget, option string) string {
	return fmt.Sprintf("Its budget of %s is spent. Give a larger one with /goal resume %s.", budget, option)
}

// Tighten is a budget with the limits that the model asks for. It reports false if one would rise.
func Tighten(budget, asked ports.GoalAmounts) (_ ports.GoalAmounts, allowed bool) {
	rises := above(asked.Turns, budget.Turns) || above(asked.Tokens, budget.Tokens) ||
		above(asked.MS, budget.MS) || above(asked.Cost, budget.Cost)
	if rises {
		return budget, false
	}
	return ports.GoalAmounts{
		Turns: cmp.Or(asked.Turns, budget.Turns), Tokens: cmp.Or(asked.Tokens, budget.Tokens),
		MS: cmp.Or(asked.MS, budget.MS), Cost: cmp.Or(asked.Cost, budget.Cost),
	}, true
}

func above[N int | int64 | float64](asked, limit N) bool { return limit > 0 && asked > limit }

// Report is what the model has said of its goal in a turn. The zero value is silence.
type Report struct {
	Status ports.GoalStatus
	Reason string
}

// Baseline is how a goal's check stood before the work.
type Baseline int

// The baselines.
const (
	Untried Baseline = iota
	FailedFirst
	PassedFirst
)

// SaysDone reports whether an answer after this report is to be held to the goal's check.
// Only a check that has failed can show by itself that work is done; any other needs the model's word too.
func (r Report) SaysDone(baseline Baseline) bool {
	return r.Status == ports.GoalComplete || r.Status == "" && baseline == FailedFirst
}

// Turn is how a turn that worked on a goal has ended.
type Turn struct {
	End    ports.TurnEnded
	Report Report
	// Stopped is set if the user interrupted it, be it too late to change its outcome.
	Stopped  bool
	Planning bool
	// OutOfSteps is set if the prompt's limit of steps leaves none for another turn.
	OutOfSteps bool
	// Stalls counts the turns running, this one included, that made no progress.
	Stalls int
}

// Settle says how a goal stands after a turn.
func Settle(g ports.Goal, turn Turn) (status ports.GoalStatus, reason string) {
	failure := turn.End.Error
	switch {
	case turn.End.Outcome == ports.TurnOK && achieved(g, turn):
		return ports.GoalComplete, ""
	case g.Status != ports.GoalActive:
		return g.Status, g.Reason
	case failure != nil && failure.Code == ports.CodeGoalBlocked:
		return ports.GoalBlocked, Overspent(g)
	case failure != nil && failure.Code == ports.CodeCheckFailed:
		return ports.GoalBlocked, failure.Message
	case failure != nil:
		return ports.GoalPaused, failure.Message
	case turn.Stopped || turn.End.Outcome == ports.TurnInterrupted:
		return ports.GoalPaused, "The turn was interrupted."
	case turn.Report.Status == ports.GoalBlocked:
		return ports.GoalBlocked, turn.Report.Reason
	case Exhausted(g) != "":
		return ports.GoalBlocked, Exhausted(g)
	case turn.Stalls >= MaxStalls:
		return ports.GoalBlocked, fmt.Sprintf("%d turns running made no progress.", turn.Stalls)
	case turn.Planning:
		return ports.GoalPaused, "Plan mode is on."
	case turn.OutOfSteps:
		return ports.GoalPaused, "The limit of steps was reached."
	}
	return ports.GoalActive, ""
}

func achieved(g ports.Goal, turn Turn) bool {
	if g.Check.Command == "" {
		return turn.Report.Status == ports.GoalComplete
	}
	result := turn.End.Check
	return result != nil && result.Passed && result.Command == g.Check.Command
}
