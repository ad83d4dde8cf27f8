package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"icode/adapters/tui/diffview"
	"icode/adapters/tui/markdown"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/domain/attempt"
	"icode/domain/clip"
	"icode/ports"
)

const (
	numberWidth, linesWidth, timeWidth, costWidth = 3, 12, 8, 8
	maxModelWidth, maxResultWidth                 = 36, 44
	answerBytes, answerRows                       = 4000, 6
)

// widths shares what the figures leave between the model and the result.
func (s *Screen) widths(width int) (model, result int) {
	room := max(0, width-numberWidth-linesWidth-timeWidth-costWidth)
	model = ui.Width(s.env.T("Model"))
	for _, a := range s.state.Attempts {
		model = max(model, ui.Width(a.Model))
	}
	model = min(model+2, maxModelWidth, room/2)
	result = maxResultWidth // for the steps
	if !s.Running() {
		result = ui.Width(s.env.T("Result")) + 3
		for _, a := range s.state.Attempts {
			_, words := s.result(a)
			result = max(result, ui.Width(words)+3)
		}
	}
	return model, min(room-model, result)
}

func (s *Screen) header(width int) ui.Line {
	model, result := s.widths(width)
	return ui.Line{
		widget.Cell(theme.Muted, "#", numberWidth),
		widget.Cell(theme.Muted, s.env.T("Model"), model),
		widget.Cell(theme.Muted, s.env.T("Result"), result),
		widget.Cell(theme.Muted, s.env.T("Lines"), linesWidth),
		widget.Cell(theme.Muted, s.env.T("Time"), timeWidth),
		widget.Cell(theme.Muted, s.env.T("Cost"), costWidth),
	}
}

func (s *Screen) row(a ports.Attempt, width int) ui.Line {
	model, result := s.widths(width)
	colour, words := s.result(a)
	var added, removed, took string
	if attempt.Ended(a) {
		added, removed, took = fmt.Sprintf("+%d ", a.Added), fmt.Sprintf("-%d", a.Removed), attempt.Time(a)
	} else if began, working := s.began[a.Number]; working {
		took = fmt.Sprintf("%.0fs", s.env.Now().Sub(began).Seconds())
	}
	gap := ui.Span{Text: " "}
	return ui.Line{
		widget.Cell(theme.Muted, strconv.Itoa(a.Number), numberWidth),
		widget.Cell(theme.Text, a.Model, max(0, model-1)), gap,
		widget.Cell(colour, words, max(0, result-1)), gap,
		ui.Ink(theme.Success, added), widget.Cell(theme.Error, removed, max(0, linesWidth-len(added))),
		widget.Cell(theme.Muted, took, timeWidth),
		widget.Cell(theme.Muted, attempt.Cost(a), costWidth),
	}
}

func (s *Screen) result(a ports.Attempt) (theme.Token, string) {
	switch a.State {
	case ports.AttemptPreparing:
		return theme.Muted, s.env.T("making its worktree")
	case ports.AttemptQueued:
		return theme.Muted, s.env.T("queued")
	case ports.AttemptWorking:
		return theme.Text, cmp.Or(a.Step, s.env.T("working"))
	case ports.AttemptPassed:
		if len(a.TestsTouched) > 0 {
			return theme.Warning, s.env.T("passed, tests changed")
		}
		return theme.Success, s.env.T("passed")
	case ports.AttemptFinished:
		if len(a.TestsTouched) > 0 {
			return theme.Warning, s.env.T("done, tests changed")
		}
		return theme.Success, s.env.T("done")
	case ports.AttemptCheckFailed:
		return theme.Error, s.env.T("check failed")
	case ports.AttemptFailed:
		return theme.Error, s.env.T("failed")
	default:
		return theme.Muted, s.env.T("stopped")
	}
}

func (s *Screen) progress() ui.Span {
	if !s.Running() {
		return ui.Ink(theme.Muted, s.env.T("best first"))
	}
	ended := slices.DeleteFunc(slices.Clone(s.state.Attempts), func(a ports.Attempt) bool { return !attempt.Ended(a) })
	return ui.Ink(theme.Muted, fmt.Sprintf("%d/%d", len(ended), len(s.state.Attempts)))
}

// layOutDetail is what the selected attempt has said, and then each file that it changed.
func (s *Screen) layOutDetail(width int) (lines []ui.Line) {
	a, found := s.list.Selected()
	say := func(colour theme.Token, text string) {
		if text != "" {
			lines = append(lines, widget.Paragraph(colour, text)(width)...)
		}
	}
	if !found {
		return nil
	}
	if !attempt.Ended(a) {
		say(theme.Muted, s.env.T("Its changes are shown here when it ends. Esc lets the attempts go on out of sight."))
		return lines
	}
	if a.Error != nil {
		say(theme.Error, a.Error.Message)
	}
	if len(a.TestsTouched) > 0 {
		say(theme.Warning, s.env.T("It changed or deleted tests: %s", strings.Join(a.TestsTouched, ", ")))
	}
	answer := markdown.Render(clip.Head(a.Answer, answerBytes), width)
	if lines = append(lines, answer[:min(len(answer), answerRows)]...); len(answer) > answerRows {
		say(theme.Muted, "…")
	}
	if a.Files == 0 {
		say(theme.Muted, s.env.T("It changed no file."))
	}
	for _, file := range s.diffs[a.Number] {
		name := ui.Line{ui.Ink(theme.Primary, file.Name), {Text: "  "}}
		lines = append(lines, nil, append(name, diffview.Stat(file.DiffView)...).Truncate(width))
		say(theme.Muted, file.Note)
		lines = append(lines, diffview.Lines(file.DiffView, width)...)
	}
	return lines
}
