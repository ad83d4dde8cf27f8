package goal_test

import (
	"testing"
	"time"

	"icode/app/goal"
	rules "icode/domain/goal"
	"icode/ports"
	"icode/test/fakeclock"
	"icode/test/harness"
)

func TestOnlyTheTimeOfItsTurnsCountsAgainstAGoal(t *testing.T) {
	clock := fakeclock.New(time.Unix(0, 0))
	keeper := goal.NewKeeper(clock, func() {})
	keeper.Adopt(ports.Goals{Current: &ports.Goal{
		Objective: "Go", Status: ports.GoalActive, Budget: ports.GoalAmounts{MS: time.Minute.Milliseconds()},
	}})
	keeper.BeginTurn(1)
	clock.Advance(40 * time.Second)
	keeper.EndTurn(rules.Turn{End: ports.TurnEnded{Outcome: ports.TurnOK}}, nil)
	clock.Advance(time.Hour)

	keeper.BeginTurn(2)
	clock.Advance(19 * time.Second)
	harness.Must(t, keeper.Allowance().Permit(ports.ModelProfile{}))
	clock.Advance(time.Second)
	refusal := ports.AsError(keeper.Allowance().Permit(ports.ModelProfile{}))
	left, next := keeper.EndTurn(rules.Turn{End: ports.TurnEnded{Outcome: ports.TurnFailed, Error: refusal}}, nil)

	harness.Equal(t, "status", left.Status, ports.GoalBlocked)
	harness.Contains(t, left.Reason, "budget of 1m is")
	harness.Equal(t, "next", next, nil)
}

func TestABudgetOutlivesItsGoalAndChargesNoOther(t *testing.T) {
	keeper := goal.NewKeeper(fakeclock.New(time.Unix(0, 0)), func() {})
	begin := func() ports.Allowance {
		keeper.Adopt(ports.Goals{Current: &ports.Goal{Status: ports.GoalActive, Budget: ports.GoalAmounts{Tokens: 100}}})
		keeper.BeginTurn(1)
		return keeper.Allowance()
	}
	first := begin()
	first.Spend(ports.Usage{Input: 60})
	harness.Must(t, keeper.Change(ports.ChangeGoal{Action: ports.CancelGoal}))
	second := begin()

	harness.Must(t, first.Permit(ports.ModelProfile{}))
	first.Spend(ports.Usage{Input: 60})

	harness.Equal(t, "the first", ports.AsError(first.Permit(ports.ModelProfile{})).Code, ports.CodeGoalBlocked)
	harness.Must(t, second.Permit(ports.ModelProfile{}))
	harness.Equal(t, "the second's tokens", keeper.Goals().Current.Spent.Tokens, 0)
}
