package chat

import (
	"fmt"
	"strings"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/transcript"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/domain/goal"
	"icode/ports"
)

// sidebarGoalRows is how much of an objective the sidebar shows.
const sidebarGoalRows = 3

// goalViews words a session's goals and its check, for the sidebar, the status row and the transcript.
type goalViews struct{ env ui.Env }

func (v goalViews) status(g ports.Goal) ui.Span {
	switch g.Status {
	case ports.GoalActive:
		return ui.Ink(theme.Primary, v.env.T("Goal active"))
	case ports.GoalBlocked:
		return ui.Ink(theme.Error, v.env.T("Goal blocked"))
	default:
		return ui.Ink(theme.Warning, v.env.T("Goal paused"))
	}
}

// summary is the sidebar's section.
func (v goalViews) summary(goals ports.Goals, width int) []ui.Line {
	g := goals.Current
	if g == nil {
		return []ui.Line{heading(v.env.T("Next goals"), fmt.Sprint(len(goals.Upcoming)), width)}
	}
	status := v.status(*g)
	lines := []ui.Line{{ui.Strong(status.Style.Fg, status.Text)}}
	objective := ui.WrapText(firstLine(g.Objective), ui.Style{Fg: theme.Text}, width)
	if len(objective) > sidebarGoalRows {
		objective = objective[:sidebarGoalRows]
		last := &objective[sidebarGoalRows-1]
		*last = append(*last, ui.Ink(theme.Text, "…")).Truncate(width)
	}
	lines = append(append(lines, objective...), v.figures(*g, width)...)
	if count := len(goals.Upcoming); count > 0 {
		lines = append(lines, figureLine(v.env.T("Next goals"), fmt.Sprint(count), width))
	}
	return lines
}

func (v goalViews) figures(g ports.Goal, width int) (lines []ui.Line) {
	add := func(label, spent, limit string, limited bool) {
		if limited {
			spent += " / " + limit
		}
		lines = append(lines, figureLine(label, spent, width))
	}
	if label := v.env.T("Check"); g.Check.Command != "" {
		command := ui.Line{{Text: firstLine(g.Check.Command)}}.Truncate(max(1, width-ui.Width(label)-2))
		add(label, command.String(), "", false)
	}
	spent, budget := g.Spent, g.Budget
	add(v.env.T("Turns"), fmt.Sprint(spent.Turns), fmt.Sprint(budget.Turns), budget.Turns > 0)
	add(v.env.T("Tokens"), amount(spent.Tokens), amount(budget.Tokens), budget.Tokens > 0)
	add(v.env.T("Time"), goal.Duration(spent.MS/1000*1000), goal.Duration(budget.MS), budget.MS > 0)
	if spent.Cost > 0 || budget.Cost > 0 {
		add(v.env.T("Cost"), dollars(spent.Cost), dollars(budget.Cost), budget.Cost > 0)
	}
	return lines
}

// details is the text of /goal status.
func (v goalViews) details(goals ports.Goals) widget.Label {
	const figuresWidth = 48
	return func(width int) (lines []ui.Line) {
		paragraph := func(colour theme.Token, text string) {
			if text != "" {
				lines = append(lines, widget.Paragraph(colour, text)(width)...)
			}
		}
		if g := goals.Current; g == nil {
			paragraph(theme.Muted, v.env.T("There is no goal. Set one with /goal TEXT."))
		} else {
			lines = append(lines, ui.Line{v.status(*g)})
			paragraph(theme.Muted, g.Reason)
			lines = append(lines, nil)
			paragraph(theme.Text, g.Objective)
			paragraph(theme.Muted, g.Criterion)
			lines = append(append(lines, nil), v.figures(*g, min(width, figuresWidth))...)
		}
		if len(goals.Upcoming) == 0 {
			return lines
		}
		lines = append(lines, nil, ui.Line{ui.Strong(theme.Text, v.env.T("Next goals"))})
		for i, g := range goals.Upcoming {
			line := ui.Line{ui.Ink(theme.Faint, fmt.Sprint(i+1, " ")), ui.Ink(theme.Text, firstLine(g.Objective))}
			lines = append(lines, line.Truncate(width))
		}
		paragraph(theme.Muted, v.env.T("/goal next first N moves one to the front, and /goal next drop N removes it."))
		return lines
	}
}

// show says what /goal came to.
func (v goalViews) show(view ports.GoalsView, running bool, transcript *transcript.View) {
	var text string
	switch view.Done {
	case ports.PauseGoal:
		text = v.env.T("The goal is paused. /goal resume takes it up again.")
	case ports.CancelGoal:
		text = v.env.T("The goal is cancelled.")
	case ports.QueueGoal:
		transcript.Note(ui.Info, v.env.T("The goal is number %d in the queue.", len(view.Goals.Upcoming)))
		return
	default:
		widget.ShowText(v.env, "/goal", v.details(view.Goals))
		return
	}
	if running {
		text += " " + v.env.T("This turn runs to its end, unless you press Esc.")
	}
	transcript.Note(ui.Info, text)
}

// noteEnd tells of a goal that a turn has completed or stopped.
func (v goalViews) noteEnd(end ports.TurnEnded, transcript *transcript.View) {
	g := end.Goal
	if g == nil || g.Status == ports.GoalActive || g.Status == ports.GoalPaused && g.Reason == "" {
		return
	}
	reason := g.Reason
	if end.Outcome != ports.TurnOK {
		reason = "" // the turn's own end shows it
	}
	switch {
	case g.Status == ports.GoalComplete:
		transcript.Note(ui.Good, v.env.T("The goal is complete.")+" "+strings.Join([]string{
			v.env.N(g.Spent.Turns, "%d turn", "%d turns"), v.env.T("%s tokens", amount(g.Spent.Tokens)),
			goal.Duration(g.Spent.MS / 1000 * 1000),
		}, " · "))
	case end.Error != nil && end.Error.Code == ports.CodeGoalBlocked:
	case g.Status == ports.GoalBlocked:
		transcript.Note(ui.Caution, v.env.T("The goal is blocked. /goal resume takes it up again.")+" "+reason)
	default:
		transcript.Note(ui.Caution, v.env.T("The goal is paused. /goal resume takes it up again.")+" "+reason)
	}
}

func (v goalViews) checkText(check ports.Check) string {
	if check.Command == "" {
		return v.env.T("No check is set. Set one with /check COMMAND.")
	}
	return v.env.T("After each turn that changes files, this must pass: %s", check.Command)
}
