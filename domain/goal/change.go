package goal

import (
	"cmp"
	"slices"

	"icode/ports"
)

// Start is the goals once a prompt has begun one, or taken one up again.
func Start(goals ports.Goals, prompt ports.Prompt) (ports.Goals, error) {
	g := ports.Goal{Objective: prompt.Text}
	switch start := prompt.Goal; {
	case start.Resume && goals.Current != nil:
		g = *goals.Current
	case start.Resume && len(goals.Upcoming) > 0:
		g, goals.Upcoming = goals.Upcoming[0], goals.Upcoming[1:]
	case start.Resume:
		return goals, errNoGoal()
	case goals.Current != nil && !start.Replace:
		return goals, invalid("The session has a goal already. Take it up with /goal resume, " +
			"or use /goal replace, /goal next or /goal cancel.")
	}
	g.Check, g.MaxRounds = cmp.Or(prompt.Check, g.Check), cmp.Or(prompt.MaxRounds, g.MaxRounds)
	g.Status, g.Reason, g.Budget = ports.GoalActive, "", prompt.Goal.Budget
	if reason := Exhausted(g); reason != "" {
		return goals, ports.Errorf(ports.CodeGoalBlocked, "The goal cannot go on. %s", reason)
	}
	goals.Current = &g
	return goals, Validate(g)
}

// Advance is the goals after one is complete.
func Advance(goals ports.Goals) ports.Goals {
	if len(goals.Upcoming) == 0 {
		return ports.Goals{}
	}
	next := goals.Upcoming[0]
	next.Status = ports.GoalActive
	return ports.Goals{Current: &next, Upcoming: goals.Upcoming[1:]}
}

// Change is the goals after the user's command. It leaves those that it was given as they are.
func Change(goals ports.Goals, change ports.ChangeGoal) (_ ports.Goals, err error) {
	switch change.Action {
	case ports.PauseGoal, ports.CancelGoal, ports.BudgetGoal:
		goals.Current, err = changeCurrent(goals.Current, change)
	case ports.QueueGoal:
		if len(goals.Upcoming) >= MaxUpcoming {
			return goals, invalid("%d goals are queued already. Drop one with /goal next drop N.", MaxUpcoming)
		}
		goals.Upcoming, err = append(slices.Clip(goals.Upcoming), change.Goal), Validate(change.Goal)
	case ports.DropGoal, ports.PromoteGoal:
		i := change.Position - 1
		if i < 0 || i >= len(goals.Upcoming) {
			return goals, invalid("The queue has no goal %d. /goal next manage lists it.", change.Position)
		}
		var front []ports.Goal
		if change.Action == ports.PromoteGoal {
			front = goals.Upcoming[i : i+1]
		}
		goals.Upcoming = slices.Concat(front, goals.Upcoming[:i], goals.Upcoming[i+1:])
	default:
		err = invalid("%.40q is nothing that can be done to a goal.", change.Action)
	}
	return goals, err
}

func changeCurrent(current *ports.Goal, change ports.ChangeGoal) (*ports.Goal, error) {
	if current == nil {
		return nil, errNoGoal()
	}
	g := *current
	switch change.Action {
	case ports.CancelGoal:
		return nil, nil
	case ports.PauseGoal:
		g.Status, g.Reason = ports.GoalPaused, ""
	default:
		g.Budget = change.Goal.Budget
	}
	return &g, Validate(g)
}

func errNoGoal() error { return invalid("There is no goal. Set one with /goal TEXT.") }
