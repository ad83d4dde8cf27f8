package slash

import (
	"context"
	"strconv"
	"strings"

	"icode/domain/check"
	"icode/domain/goal"
	"icode/ports"
)

// goalCommands are those that say when the agent's work is done.
func goalCommands() []command {
	return []command{
		{
			run: pursue,
			SlashCommand: ports.SlashCommand{
				Name:  "goal",
				Usage: "[text]",
				Hint:  "an objective, or status, pause, resume, cancel, replace, budget or next",
				Help:  "Have the agent work until an objective is met",
				More: "Ahead of the text, --check \"COMMAND\" says what completes it, and --turns, --tokens, --time " +
					"and --cost set budgets. It also takes status, pause, resume, cancel, replace, budget and next.",
				Prompts: true,
			},
		},
		{
			run: standingCheck,
			SlashCommand: ports.SlashCommand{
				Name:  "check",
				Usage: "[command]",
				Hint:  "a command, off or default",
				Help:  "Set a command that must pass after the agent's changes",
				More: "A failure goes back to the agent. /check off ends that for this session, and /check default " +
					"goes back to the settings.",
			},
		},
	}
}

func standingCheck(ctx context.Context, c call) (ports.SlashResult, error) {
	if c.Argument == "" {
		return showCheck(c.before.Check), nil
	}
	if c.OneShot && !c.before.Info.Resumed {
		return fail(ports.CodeInvalidInput, "/check needs an earlier session. Name one with -s, or use --check.")
	}
	var set ports.SetCheck
	switch c.Argument {
	case "default":
	case "off":
		set.Check = &ports.Check{}
	default:
		set.Check = &ports.Check{Command: check.Unquote(c.Argument), FromUser: c.InPerson}
	}
	_, err := c.session.Do(ctx, set)
	return showCheck(c.session.State().Check), err
}

func showCheck(standing ports.Check) ports.SlashResult {
	text := "No check is set. Set one with /check COMMAND."
	if standing.Command != "" {
		text = "After each turn that changes files, this must pass: `" + standing.Command + "`"
	}
	return ports.SlashResult{Text: text, View: ports.SlashView{Check: &standing}}
}

func pursue(ctx context.Context, c call) (ports.SlashResult, error) {
	word, rest := goal.CutWord(c.Argument)
	switch word {
	case "", "status", "pause", "cancel":
		if rest != "" {
			return ports.SlashResult{}, errGoalWords(word)
		}
		if word == "pause" || word == "cancel" {
			return c.changeGoal(ctx, ports.ChangeGoal{Action: ports.GoalAction(word)})
		}
		return showGoals(c.before.Goals, ""), nil
	case "budget", "resume":
		return c.adjustGoal(ctx, word, rest)
	case "replace":
		return c.startGoal(rest, true)
	case "next":
		return c.queueGoal(ctx, rest)
	}
	return c.startGoal(c.Argument, false)
}

func errGoalWords(word string) error {
	return ports.Errorf(ports.CodeInvalidInput,
		"/goal %[1]s takes no text. For a goal that starts with that word, write /goal -- %[1]s ...", word)
}

// parseGoal reads options and an objective. A check runs unasked only if a person typed it.
func (c call) parseGoal(text string, budget ports.GoalAmounts) (ports.Goal, error) {
	g, objective, err := goal.Parse(text, ports.Goal{Budget: budget})
	g.Objective, g.Check.FromUser = objective, c.InPerson && g.Check.Command != ""
	return g, err
}

func (c call) startGoal(text string, replace bool) (ports.SlashResult, error) {
	g, err := c.parseGoal(text, ports.GoalAmounts{})
	return goalTurn(g, ports.GoalStart{Replace: replace}), err
}

func goalTurn(g ports.Goal, start ports.GoalStart) ports.SlashResult {
	start.Budget = g.Budget
	return ports.SlashResult{Turn: ports.Prompt{Text: g.Objective, Check: g.Check, MaxRounds: g.MaxRounds, Goal: &start}}
}

// adjustGoal lays options over the goal's budget, and for resume goes on with it.
func (c call) adjustGoal(ctx context.Context, word, options string) (ports.SlashResult, error) {
	var budget ports.GoalAmounts
	if goals := c.before.Goals; goals.Current != nil {
		budget = goals.Current.Budget
	} else if len(goals.Upcoming) > 0 {
		budget = goals.Upcoming[0].Budget
	}
	g, err := c.parseGoal(options, budget)
	switch {
	case err != nil:
		return ports.SlashResult{}, err
	case word == "resume" && g.Objective != "":
		return ports.SlashResult{}, errGoalWords(word)
	case word == "resume":
		return goalTurn(g, ports.GoalStart{Resume: true}), nil
	case options == "" || g.Objective != "" || g.Check.Command != "" || g.MaxRounds != nil:
		return fail(ports.CodeInvalidInput,
			"/goal budget takes --turns, --tokens, --time and --cost, as in /goal budget --turns 20. 0 lifts one.")
	}
	return c.changeGoal(ctx, ports.ChangeGoal{Action: ports.BudgetGoal, Goal: g})
}

func (c call) queueGoal(ctx context.Context, text string) (ports.SlashResult, error) {
	goals := c.before.Goals
	word, rest := goal.CutWord(strings.TrimPrefix(text, "manage "))
	position, err := strconv.Atoi(rest)
	switch action := ports.GoalAction(word); {
	case text == "" || text == "manage":
		return showGoals(goals, ""), nil
	case err == nil && (action == ports.DropGoal || action == ports.PromoteGoal):
		return c.changeGoal(ctx, ports.ChangeGoal{Action: action, Position: position})
	case goals.Current == nil && len(goals.Upcoming) == 0 && !c.before.Running:
		return c.startGoal(text, false) // there is nothing to wait for
	}
	g, err := c.parseGoal(text, ports.GoalAmounts{})
	if err != nil {
		return ports.SlashResult{}, err
	}
	return c.changeGoal(ctx, ports.ChangeGoal{Action: ports.QueueGoal, Goal: g})
}

func (c call) changeGoal(ctx context.Context, change ports.ChangeGoal) (ports.SlashResult, error) {
	_, err := c.session.Do(ctx, change)
	return showGoals(c.session.State().Goals, change.Action), err
}

func showGoals(goals ports.Goals, done ports.GoalAction) ports.SlashResult {
	return ports.SlashResult{
		Text: goal.DescribeAll(goals),
		View: ports.SlashView{Goals: &ports.GoalsView{Goals: goals, Done: done}},
	}
}
