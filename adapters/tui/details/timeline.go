package details

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/domain/clip"
	"icode/domain/trajectory"
	"icode/ports"
)

// The widths of a step's figures.
const (
	timeCells   = 8
	inputCells  = 10
	outputCells = 8
)

// timeline shows one turn at a time.
type timeline struct {
	env ui.Env
	ports.Timeline
}

// pager moves between turns on the left and right keys.
type pager struct {
	widget.Control
	move func(by int)
}

// Handle implements widget.Control.
func (p pager) Handle(input ui.Input) bool {
	by, found := map[string]int{"left": -1, "right": 1}[widget.KeyName(input)]
	if found {
		p.move(by)
	}
	return found || p.Control.Handle(input)
}

// NewTimeline makes the dialog of where a turn's time and tokens went.
func NewTimeline(env ui.Env, view ports.Timeline) *widget.Dialog {
	d := &widget.Dialog{Title: env.T("Timeline"), Width: 120}
	if len(view.Turns) == 0 {
		note := widget.Paragraph(theme.Muted, env.T("There is no turn yet."))
		d.Width, d.Body = 0, widget.NewForm(widget.NewText(note))
		d.Hints = append(d.Hints, d.Escape(env.T("close")))
		return d
	}
	t := &timeline{env, view}
	text := widget.NewText(t.lines)
	move := func(by int) {
		t.Shown = max(0, min(t.Shown+by, len(t.Turns)-1))
		d.Aside = ui.Ink(theme.Muted, env.T("turn %d of %d", t.Turns[t.Shown].Number, t.Turns[len(t.Turns)-1].Number))
		text.Set(t.lines)
		text.ScrollTo(0)
	}
	move(0)
	if len(t.Turns) > 1 {
		d.Hints = append(d.Hints, widget.Hint{Key: "←→", Label: env.T("turn")})
	}
	d.Body = pager{widget.NewForm(text), move}
	d.Hints = append(d.Hints, widget.Hint{Key: "↑↓", Label: env.T("scroll")}, d.Escape(env.T("close")))
	return d
}

func (t *timeline) lines(width int) []ui.Line {
	turn := t.Turns[t.Shown]
	lines := []ui.Line{ui.Line{ui.Strong(theme.Text, clip.Line(turn.Prompt, width))}.Truncate(width)}
	lines = append(lines, t.times(turn).Truncate(width), t.tokens(turn.Usage).Truncate(width))
	if findings := t.findings(turn.Number, width); len(findings) > 0 {
		lines = append(append(lines, nil), findings...)
	}
	heads := rightAligned(t.env.T("Time"), timeCells) + rightAligned(t.env.T("Input"), inputCells) +
		rightAligned(t.env.T("Output"), outputCells)
	lines = append(lines, nil, widget.Spread(nil, ui.Line{ui.Ink(theme.Muted, heads)}, width))
	for _, step := range turn.Steps {
		lines = append(lines, t.step(turn, step, width))
	}
	return lines
}

// times is also the key to the colours of the bars.
func (t *timeline) times(turn ports.TimedTurn) ui.Line {
	line := ui.Line{ui.Ink(theme.Text, trajectory.Brief(turn.Elapsed))}
	add := func(colour theme.Token, name string, took time.Duration) {
		percent := (100*took + turn.Elapsed/2) / max(1, turn.Elapsed)
		line = append(line, ui.Ink(colour, "   ━ "), ui.Ink(theme.Text, name+" "+trajectory.Brief(took)),
			ui.Ink(theme.Muted, fmt.Sprintf(" %d%%", int(percent))))
	}
	add(theme.Primary, t.env.T("model"), turn.Model)
	add(theme.Success, t.env.T("tools"), turn.Tools)
	if turn.Wait > 0 {
		add(theme.Muted, t.env.T("waiting"), turn.Wait)
	}
	return line
}

func (t *timeline) tokens(u ports.Usage) ui.Line {
	text := t.env.T("%s tokens in (%d%% cached), %s out",
		humanize.Comma(int64(u.Input)), u.CachePercent(), humanize.Comma(int64(u.Output)))
	if u.Cost > 0 {
		text += fmt.Sprintf(" · $%.4f", u.Cost)
	}
	return ui.Line{ui.Ink(theme.Muted, text)}
}

func (t *timeline) findings(turn, width int) (lines []ui.Line) {
	wording := trajectory.Wording()
	colours := map[string]theme.Token{"error": theme.Error, "warning": theme.Warning, "info": theme.Muted}
	for _, f := range t.Findings {
		if f.Turn == turn {
			sentence := t.env.T(ui.Msg(wording[f.Rule]), f.Amount, clip.Line(f.Subject, width))
			lines = append(lines, widget.Paragraph(colours[trajectory.Severity(f.Rule)], sentence)(width)...)
		}
	}
	return lines
}

func (t *timeline) step(turn ports.TimedTurn, step ports.TimedStep, width int) ui.Line {
	label, colour := clip.Line(trajectory.Label(step), width), theme.Success
	switch step.Kind {
	case ports.StepModel:
		label, colour = t.env.T("model"), theme.Primary
	case ports.StepCompaction:
		label, colour = t.env.T("compaction"), theme.Primary
	case ports.StepWait:
		label, colour = t.env.T("waiting"), theme.Muted
	case ports.StepCall, ports.StepAgent:
	}
	left := ui.Line{{Text: strings.Repeat("  ", step.Depth)}}
	if step.Status != ports.CallOK {
		left, colour = append(left, ui.Ink(theme.Error, "✗ ")), theme.Error
	}
	figures := rightAligned(trajectory.Brief(step.Took), timeCells) +
		rightAligned(someTokens(step.Usage.Input), inputCells) +
		rightAligned(someTokens(step.Usage.Output), outputCells)
	cells := max(1, (width-ui.Width(figures))/2)
	before, length := trajectory.Bar(turn, step, cells)
	left = append(left, ui.Ink(theme.Text, label)).Truncate(max(0, width-cells-ui.Width(figures)-2))
	return widget.Spread(left, ui.Line{
		ui.Ink(theme.Faint, strings.Repeat("·", before)),
		ui.Ink(colour, strings.Repeat("━", length)),
		ui.Ink(theme.Faint, strings.Repeat("·", cells-before-length)),
		ui.Ink(theme.Muted, figures),
	}, width)
}

func someTokens(count int) string {
	if count == 0 {
		return ""
	}
	return humanize.Comma(int64(count))
}

func rightAligned(text string, cells int) string {
	return strings.Repeat(" ", max(1, cells-ui.Width(text))) + text
}
