package goal_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"icode/domain/goal"
	"icode/ports"
)

func TestSettle(t *testing.T) {
	ok := ports.TurnEnded{Outcome: ports.TurnOK}
	failed := func(code ports.Code) ports.TurnEnded {
		return ports.TurnEnded{Outcome: ports.TurnFailed, Error: ports.Errorf(code, "No.")}
	}
	passed := func(command string) ports.TurnEnded {
		return ports.TurnEnded{Outcome: ports.TurnOK, Check: &ports.CheckResult{Command: command, Passed: true}}
	}
	done := goal.Report{Status: ports.GoalComplete}
	plain := ports.Goal{Status: ports.GoalActive}
	checked, lastTurn, paused := plain, plain, ports.Goal{Status: ports.GoalPaused}
	checked.Check.Command, lastTurn.Budget.Turns, lastTurn.Spent.Turns = "make", 2, 2
	for name, c := range map[string]struct {
		goal ports.Goal
		turn goal.Turn
		want ports.GoalStatus
	}{
		"silence":                  {plain, goal.Turn{End: ok}, ports.GoalActive},
		"the model's word":         {plain, goal.Turn{End: ok, Report: done}, ports.GoalComplete},
		"its word, then a fault":   {plain, goal.Turn{End: failed(ports.CodeTurnFailed), Report: done}, ports.GoalPaused},
		"its word against a check": {checked, goal.Turn{End: ok, Report: done}, ports.GoalActive},
		"the check":                {checked, goal.Turn{End: passed("make")}, ports.GoalComplete},
		"another check":            {checked, goal.Turn{End: passed("true")}, ports.GoalActive},
		"a standing check":         {plain, goal.Turn{End: passed("true")}, ports.GoalActive},
		"the check's last round":   {checked, goal.Turn{End: failed(ports.CodeCheckFailed)}, ports.GoalBlocked},
		"the last turn":            {lastTurn, goal.Turn{End: ok}, ports.GoalBlocked},
		"done in the last turn":    {lastTurn, goal.Turn{End: ok, Report: done}, ports.GoalComplete},
		"a late interruption":      {plain, goal.Turn{End: ok, Stopped: true}, ports.GoalPaused},
		"two stalls":               {plain, goal.Turn{End: ok, Stalls: 2}, ports.GoalActive},
		"three stalls":             {plain, goal.Turn{End: ok, Stalls: 3}, ports.GoalBlocked},
		"plan mode":                {plain, goal.Turn{End: ok, Planning: true}, ports.GoalPaused},
		"paused meanwhile":         {paused, goal.Turn{End: ok}, ports.GoalPaused},
	} {
		if got, _ := goal.Settle(c.goal, c.turn); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestOnlyNewOutcomesAreProgress(t *testing.T) {
	call := func(kind ports.ToolKind, status ports.CallStatus, text string) ports.Item {
		return ports.Item{Result: &ports.ToolResult{
			CallInfo: ports.CallInfo{Kind: kind}, Status: status, Output: ports.Output{Text: text},
		}}
	}
	var progress goal.Progress
	for i, turn := range []struct {
		item   ports.Item
		stalls int
	}{
		{call(ports.KindShell, ports.CallOK, "10:00:01 9 left, 0.25s"), 0},
		{call(ports.KindShell, ports.CallOK, "10:00:07 9 left, 0.31s"), 1},
		{call(ports.KindShell, ports.CallDenied, "denied"), 2},
		{call(ports.KindTodo, ports.CallOK, "1 of 2"), 3},
		{call(ports.KindShell, ports.CallOK, "10:00:09 8 left, 0.25s"), 0},
		{ports.Item{User: &ports.UserMessage{From: "a timer", Injected: true}}, 1},
		{ports.Item{User: &ports.UserMessage{Injected: true}}, 0},
	} {
		if got := progress.Observe([]ports.Item{turn.item}); got != turn.stalls {
			t.Errorf("turn %d: %d stalls, want %d", i+1, got, turn.stalls)
		}
	}
}

func TestParse(t *testing.T) {
	text := "--check \"grep -q 'a b' x\" --turns=3 --tokens 1.5m\n--time 90s --cost $2.5 --max-rounds 0 -- --fix it"
	got, rest, err := goal.Parse(text, ports.Goal{})
	want := ports.Goal{
		Check: ports.Check{Command: "grep -q 'a b' x"}, MaxRounds: new(0),
		Budget: ports.GoalAmounts{Turns: 3, Tokens: 1_500_000, MS: 90_000, Cost: 2.5},
	}
	if err != nil || rest != "--fix it" || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %q, %v", got, rest, err)
	}
	for text, want := range map[string]string{
		"--turns":           "a whole number",
		"--turns 0.5 x":     "a whole number",
		"--tokens -1 x":     "a whole number",
		"--tokens 1e99 x":   "a whole number",
		"--time 10 x":       "such as 30m",
		"--time 1us x":      "such as 30m",
		"--cost NaN x":      "US dollars",
		"--max-rounds -1":   "a whole number",
		`--check "make x`:   "not closed",
		`--check "" x`:      "a command",
		"Fix it --cost 5":   "ahead of the text",
		"Fix it --turns=5":  "ahead of the text",
		"--verbose logging": "no option --verbose",
	} {
		if _, _, err := goal.Parse(text, ports.Goal{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`--check "a b" --turns=3 --time 1m -- text`)
	f.Add(`--cost=' --check=`)
	f.Fuzz(func(t *testing.T, text string) {
		g, rest, err := goal.Parse(text, ports.Goal{Objective: "x"})
		if err == nil && (!strings.Contains(text, rest) || goal.Validate(g) != nil) {
			t.Errorf("%q gives %+v and %q", text, g, rest)
		}
	})
}

func TestTheQueueHasItsLimitsAndIsNeverChangedInPlace(t *testing.T) {
	var goals ports.Goals
	change := func(change ports.ChangeGoal) (err error) {
		before, spelled := goals, fmt.Sprint(goals)
		next, err := goal.Change(goals, change)
		if fmt.Sprint(before) != spelled {
			t.Errorf("%+v changed what it was given", change)
		}
		if err == nil {
			goals = next
		}
		return err
	}
	for i := 1; i <= goal.MaxUpcoming+1; i++ {
		err := change(ports.ChangeGoal{Action: ports.QueueGoal, Goal: ports.Goal{Objective: fmt.Sprint(i)}})
		if (err != nil) != (i > goal.MaxUpcoming) {
			t.Fatalf("goal %d: %v", i, err)
		}
	}
	for _, c := range []struct {
		action   ports.GoalAction
		position int
		refused  bool
	}{
		{ports.PromoteGoal, 3, false}, {ports.DropGoal, 2, false},
		{ports.DropGoal, 0, true}, {ports.DropGoal, goal.MaxUpcoming, true}, {ports.PauseGoal, 0, true},
	} {
		if err := change(ports.ChangeGoal{Action: c.action, Position: c.position}); (err != nil) != c.refused {
			t.Errorf("%+v: %v", c, err)
		}
	}
	if got := goals.Upcoming[0].Objective + goals.Upcoming[1].Objective + goals.Upcoming[2].Objective; got != "324" {
		t.Errorf("the queue starts with %s", got)
	}
}
