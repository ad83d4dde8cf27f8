package goal

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"icode/app/tools"
	"icode/domain/clip"
	rules "icode/domain/goal"
	"icode/ports"
)

//go:embed goal.md
var description string

const (
	reasonBytes  = 1000
	subjectChars = 100
)

type arguments struct {
	Action    string           `json:"action" enum:"update get create set_budget"`
	Status    ports.GoalStatus `json:"status,omitempty" enum:"active complete blocked" jsonschema:"For update"`
	Reason    string           `json:"reason,omitempty" jsonschema:"What blocks it"`
	Objective string           `json:"objective,omitempty" jsonschema:"For create"`
	Criterion string           `json:"completionCriterion,omitempty"`
	Replace   bool             `json:"replace,omitempty"`
	Value     float64          `json:"value,omitempty" jsonschema:"For set_budget"`
	Unit      string           `json:"unit,omitempty" enum:"turns tokens milliseconds seconds minutes hours"`
}

// Spec describes the tool, without its schema.
func Spec() ports.ToolSpec {
	return ports.ToolSpec{Name: "goal", Kind: ports.KindGoal, Description: description}
}

// tool is the model's hand on a keeper. Its actions run with the keeper's lock held.
type tool struct {
	*Keeper
	mayCreate bool
}

// Tool returns the goal tool. Only an agent whose profile names it may create goals.
func (k *Keeper) Tool(mayCreate bool) ports.Tool {
	return tools.Define(Spec(), arguments{}, tool{k, mayCreate}.prepare)
}

func (t tool) prepare(_ context.Context, args arguments) (ports.Plan, error) {
	subject := clip.Line(cmp.Or(string(args.Status), args.Objective, args.Action), subjectChars)
	return ports.Plan{
		Title:   ports.Title{Verb: "goal", Subject: subject},
		Effects: []ports.Effect{{Kind: ports.EffectSession}},
		Run: func(context.Context, func(string)) (ports.Output, error) {
			defer t.changed()
			text, err := t.act(args)
			return ports.Output{Text: text}, err
		},
	}, nil
}

func (t tool) act(args arguments) (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case args.Action == "create":
		return t.create(args)
	case t.goals.Current == nil && args.Action == "get":
		return "There is no goal.", nil
	case t.goals.Current == nil:
		return "", errors.New("there is no goal")
	case args.Action == "update":
		reason := clip.Head(strings.TrimSpace(args.Reason), reasonBytes)
		return t.update(rules.Report{Status: args.Status, Reason: reason})
	case args.Action == "set_budget":
		if err := t.setBudget(args.Value, args.Unit); err != nil {
			return "", err
		}
	}
	return rules.Describe(*t.goals.Current), nil
}

func (t tool) create(args arguments) (string, error) {
	g := ports.Goal{Objective: args.Objective, Criterion: args.Criterion, ByModel: true, Status: ports.GoalActive}
	switch old := t.goals.Current; {
	case !t.mayCreate:
		return "", errors.New("only the user sets goals here, with /goal")
	case old == nil:
	case !old.ByModel || old.Check.Command != "" || old.Status == ports.GoalPaused:
		return "", errors.New("the session has a goal that only the user can replace")
	case !args.Replace:
		return "", errors.New("the session has a goal already. Set replace to drop it")
	default:
		g.Budget, g.Spent = old.Budget, old.Spent // or a new goal would be a way round a budget
	}
	if err := rules.Validate(g); err != nil {
		return "", err
	}
	if reason := rules.Exhausted(g); reason != "" {
		return "", fmt.Errorf("only the user can let the work go on. %s", reason)
	}
	t.goals.Current, t.inUse = &g, true
	t.beginShift()
	return "The goal is set. Work on it now.", nil
}

func (t tool) update(report rules.Report) (string, error) {
	g := *t.goals.Current
	switch {
	case report.Status == "":
		return "", errors.New("update needs a status: active, complete or blocked")
	case t.shift == nil && report.Status == ports.GoalActive && g.Status == ports.GoalBlocked:
		return t.unblock(g)
	case t.shift == nil:
		return "", fmt.Errorf("the goal is %s. The user takes it up again with /goal resume", g.Status)
	}
	report.Reason = cmp.Or(report.Reason, "The agent gave no reason.")
	t.shift.report = report
	switch {
	case report.Status == ports.GoalActive:
		return "Noted. If you end this turn, another follows.", nil
	case report.Status == ports.GoalBlocked:
		return "Noted. End your turn now, and tell the user what you need.", nil
	case g.Check.Command != "":
		return "Only the check completes this goal. Give your answer now, and icode runs it.", nil
	}
	return "Noted. Give your final answer now.", nil
}

func (t tool) unblock(g ports.Goal) (string, error) {
	if reason := rules.Exhausted(g); reason != "" {
		return "", fmt.Errorf("only the user can let the goal go on. %s", reason)
	}
	t.edit(func(g *ports.Goal) { g.Status, g.Reason = ports.GoalActive, "" })
	t.beginShift()
	t.progress = rules.Progress{}
	return "The goal is active again.", nil
}

func (t tool) setBudget(value float64, unit string) error {
	asked, ok := rules.Amount(value, unit)
	if !ok {
		return errors.New("set_budget needs a unit, and a value of at least one turn, token or millisecond")
	}
	budget, allowed := rules.Tighten(t.goals.Current.Budget, asked)
	if !allowed {
		return errors.New("that is more than the goal's budget, which only the user can raise")
	}
	t.edit(func(g *ports.Goal) { g.Budget = budget })
	return nil
}
