package goal

import (
	"fmt"
	"strings"
	"time"

	"icode/ports"
)

// Continuation is the message that starts each automatic turn.
const Continuation = "This message is from icode, not from the user:\n\n" +
	"The goal is not complete yet. Look at how things stand, and do the next piece of work. " +
	"If it is all done, or you cannot go on without the user, say so as you were told."

// Notice tells the model of the goal, which may be nil. It leaves out what changes with every request.
func Notice(g *ports.Goal) string {
	if g == nil {
		return "The session has no goal any more."
	}
	author := "the user has set"
	if g.ByModel {
		author = "you have set yourself"
	}
	text := "This is the goal that " + author + ":\n" + g.Objective + "\n\n"
	if g.Criterion != "" {
		text += "It is complete when: " + g.Criterion + "\n\n"
	}
	switch {
	case g.Status == ports.GoalPaused:
		return text + "It is paused. Do not work on it unless the user asks; they resume it with /goal resume."
	case g.Status == ports.GoalBlocked:
		return text + "It is blocked: " + g.Reason +
			"\nIf the user removes the obstacle, update it to active with the goal tool."
	case g.Check.Command != "":
		return text + "Work on it until it is done. Only its check completes it. Before you answer, update the goal " +
			"with the goal tool: to complete, which has the check run; to active if work is left; " +
			"or to blocked if you cannot go on without the user."
	}
	return text + "Work on it until it is done: icode starts another turn whenever you end one. " +
		"When you have verified that all of it is done, update it to complete with the goal tool; " +
		"if you cannot go on without the user, to blocked."
}

// Headline says in a sentence or two how a goal stands.
func Headline(g ports.Goal) string {
	return strings.TrimSpace(fmt.Sprintf("The goal is %s. %s", g.Status, g.Reason))
}

// Failure is the error of a task that has left its goal paused or blocked, or else nil.
func Failure(g *ports.Goal) *ports.Error {
	switch {
	case g == nil:
	case g.Status == ports.GoalBlocked:
		return ports.Errorf(ports.CodeGoalBlocked, "%s", Headline(*g))
	case g.Status == ports.GoalPaused:
		return ports.Errorf(ports.CodeGoalPaused, "%s", Headline(*g))
	}
	return nil
}

// Describe is a goal in Markdown, with what it has spent.
func Describe(g ports.Goal) string {
	text := Headline(g) + "\n\n" + g.Objective + "\n\n"
	if g.Criterion != "" {
		text += "- Complete when: " + g.Criterion + "\n"
	}
	if g.Check.Command != "" {
		text += "- Check: `" + g.Check.Command + "`\n"
	}
	row := func(label string, spent, limit any, limited bool) {
		text += fmt.Sprintf("- %s: %v", label, spent)
		if limited {
			text += fmt.Sprintf(" of %v", limit)
		}
		text += "\n"
	}
	spent, budget := g.Spent, g.Budget
	row("Turns", spent.Turns, budget.Turns, budget.Turns > 0)
	row("Tokens", spent.Tokens, budget.Tokens, budget.Tokens > 0)
	row("Time", Duration(spent.MS), Duration(budget.MS), budget.MS > 0)
	if spent.Cost > 0 || budget.Cost > 0 {
		row("Cost", fmt.Sprintf("$%.4f", spent.Cost), fmt.Sprintf("$%g", budget.Cost), budget.Cost > 0)
	}
	return text
}

// DescribeAll is Describe with the queue, which is for the user alone.
func DescribeAll(goals ports.Goals) string {
	text := "There is no goal. Set one with /goal TEXT.\n"
	if goals.Current != nil {
		text = Describe(*goals.Current)
	}
	if len(goals.Upcoming) > 0 {
		text += "\nNext:\n\n"
	}
	for i, g := range goals.Upcoming {
		line, _, _ := strings.Cut(g.Objective, "\n")
		text += fmt.Sprintf("%d. %s\n", i+1, line)
	}
	return text
}

// Duration spells milliseconds, in whole seconds from one second on, and with no zeros at the end.
func Duration(ms int64) string {
	d := time.Duration(ms) * time.Millisecond
	if d >= time.Second {
		d = d.Truncate(time.Second)
	}
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}
