package slash

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"icode/domain/clip"
	"icode/domain/termtext"
	"icode/domain/trajectory"
	"icode/ports"
)

// Trajectories analyses stored sessions.
type Trajectories interface {
	Analyze(ctx context.Context, id string) (trajectory.Analysis, error)
}

const (
	timelineSteps = 200
	labelChars    = 32
	barCells      = 20
)

func timelineCommand() command {
	return command{
		run: stored(timeline),
		SlashCommand: ports.SlashCommand{
			Name:  "timeline",
			Cedes: []string{"timeline"},
			Usage: "[turn]",
			Hint:  "a turn's number",
			Help:  "Show where a turn's time and tokens went",
		},
	}
}

func timeline(ctx context.Context, c call) (ports.SlashResult, error) {
	number, err := strconv.Atoi(c.Argument)
	if err != nil && c.Argument != "" {
		return fail(ports.CodeInvalidInput, "%.40q is not the number of a turn.", c.Argument)
	}
	analysis, err := c.Timeline.Analyze(ctx, c.before.Info.ID)
	if err != nil && ports.AsError(err).Code != ports.CodeSessionNotFound { // it is stored with its first turn
		return ports.SlashResult{}, err
	}
	view := analysis.Timeline
	view.Shown = len(view.Turns) - 1
	if len(view.Turns) == 0 {
		return ports.SlashResult{Text: "There is no turn yet.", View: ports.SlashView{Timeline: &view}}, nil
	}
	if last := view.Turns[view.Shown].Number; c.Argument != "" {
		view.Shown = slices.IndexFunc(view.Turns, func(t ports.TimedTurn) bool { return t.Number == number })
		if view.Shown < 0 {
			return fail(ports.CodeInvalidInput, "There is no turn %d: the session has %d.", number, last)
		}
	}
	return ports.SlashResult{Text: timelineText(view), View: ports.SlashView{Timeline: &view}}, nil
}

func timelineText(view ports.Timeline) string {
	turn, brief := view.Turns[view.Shown], trajectory.Brief
	text := fmt.Sprintf("Turn %d took %s: model %s, tools %s, waiting %s. %s.\n\n",
		turn.Number, brief(turn.Elapsed), brief(turn.Model), brief(turn.Tools), brief(turn.Wait), turn.Usage)
	var lines []string
	for _, step := range turn.Steps[:min(len(turn.Steps), timelineSteps)] {
		lines = append(lines, stepLine(turn, step))
	}
	if more := len(turn.Steps) - timelineSteps; more > 0 {
		lines = append(lines, fmt.Sprintf("... and %d more, which icode trajectory exports", more))
	}
	var findings []string
	wording := trajectory.Wording()
	for _, f := range view.Findings {
		if f.Turn == turn.Number {
			sentence := fmt.Sprintf(wording[f.Rule], f.Amount, termtext.SafeLine(clip.Line(f.Subject, 100)))
			findings = append(findings, trajectory.Severity(f.Rule)+": "+sentence)
		}
	}
	return strings.TrimSpace(text + fenced("text", lines) + fenced("text", findings))
}

func stepLine(turn ports.TimedTurn, step ports.TimedStep) string {
	label := trajectory.Label(step)
	switch step.Kind {
	case ports.StepModel:
		label = "model"
	case ports.StepCompaction, ports.StepWait:
		label = string(step.Kind)
	case ports.StepCall, ports.StepAgent:
	}
	before, length := trajectory.Bar(turn, step, barCells)
	bar := strings.Repeat(" ", before) + strings.Repeat("=", length)
	line := fmt.Sprintf("|%-*s| %7s  %s%s", barCells, bar, trajectory.Brief(step.Took),
		strings.Repeat("  ", step.Depth), termtext.SafeLine(clip.Line(label, labelChars)))
	if step.Status != ports.CallOK {
		line += " (" + string(step.Status) + ")"
	}
	if step.Usage != (ports.Usage{}) {
		line += fmt.Sprintf(": %d in, %d out", step.Usage.Input, step.Usage.Output)
	}
	return line
}
