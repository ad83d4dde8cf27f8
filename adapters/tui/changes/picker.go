package changes

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/domain/clip"
	"icode/domain/rollback"
	"icode/ports"
)

// previewRows is the room that the preview has even while it is short, so that the dialog holds still.
const previewRows = 6

// picker chooses a turn to go back to before, and shows what that would do.
type picker struct {
	env                 ui.Env
	deps                Deps
	turns               *widget.List[ports.TurnChanges]
	conversation, files *widget.Toggle
	preview             *widget.Text
	asked               int // counts the previews, so that a late one is dropped
}

// Pick opens the picker of /rollback.
func Pick(env ui.Env, deps Deps, chosen func(ports.Rollback)) {
	p := &picker{env: env, deps: deps, preview: widget.NewText(nil)}
	d := &widget.Dialog{Title: env.T("Roll back to before…"), Width: 90}
	finish := func(command ports.Rollback) {
		d.Close()
		Confirm(env, deps, command, chosen)
	}
	turns := slices.Clone(deps.Log.Turns)
	slices.Reverse(turns)
	p.turns = widget.NewList(env, turns, widget.ListOptions[ports.TurnChanges]{
		Row: p.row, SelectFirst: true,
		Moved:  func(ports.TurnChanges) { p.refresh() },
		Choose: func(ports.TurnChanges) { finish(p.command()) },
	})
	changed := func(bool) { p.refresh() }
	p.conversation = &widget.Toggle{Field: widget.Field{Label: env.T("Drop the conversation (c)")}, On: true, Changed: changed}
	p.files = &widget.Toggle{Field: widget.Field{Label: env.T("Restore files (f)")}, On: true, Changed: changed}
	d.Body = letters{widget.NewForm(p.turns, widget.Gap{}, p.conversation, p.files, widget.Gap{}, p.preview), p}
	d.Hints = []widget.Hint{
		{Key: "enter", Label: env.T("roll back"), Do: func() { finish(p.command()) }},
		{Key: "d", Label: env.T("diff"), Do: func() { ShowDiff(env, deps, p.command().Keep+1) }},
	}
	if deps.Log.CanUndo {
		d.Hints = append(d.Hints, widget.Hint{Key: "u", Label: env.T("undo the last"), Do: func() { finish(ports.Rollback{Undo: true}) }})
	}
	d.Hints = append(d.Hints, d.Escape(env.T("cancel")))
	p.refresh()
	d.Open(env)
}

// letters gives the toggles their keys, and the preview those that scroll.
type letters struct {
	*widget.Form
	picker *picker
}

func (l letters) Handle(input ui.Input) bool {
	switch widget.KeyName(input) {
	case "c":
		l.picker.conversation.Flip()
	case "f":
		l.picker.files.Flip()
	case "pgup", "pgdn":
		return l.picker.preview.Handle(input) || l.Form.Handle(input)
	default:
		return l.Form.Handle(input)
	}
	return true
}

func (p *picker) row(turn ports.TurnChanges, width int) ui.Line {
	detail := ""
	if turn.Turn <= p.deps.Log.Floor {
		detail = p.env.T("no snapshot")
	} else if len(turn.Files) > 0 {
		detail = p.env.N(len(turn.Files), "%d file", "%d files")
	}
	left := ui.Line{widget.Cell(theme.Muted, strconv.Itoa(turn.Turn), 4), widget.Cell(theme.Text, clip.Line(turn.Prompt, labelChars), width-18)}
	return widget.Spread(left, ui.Line{ui.Ink(theme.Muted, detail)}, width)
}

func (p *picker) command() ports.Rollback {
	turn, _ := p.turns.Selected()
	return ports.Rollback{Keep: turn.Turn - 1, Conversation: p.conversation.On, Files: p.files.On}
}

func (p *picker) refresh() {
	p.asked++
	asked, command := p.asked, p.command()
	p.say(widget.Paragraph(theme.Muted, p.env.T("Reading…")))
	p.env.Go(func(ctx context.Context) func() {
		report, err := p.deps.Changes.Preview(ctx, p.deps.SessionID, command)
		return func() {
			switch {
			case asked != p.asked:
			case err != nil:
				p.say(widget.Paragraph(theme.Warning, ports.AsError(err).Message))
			default:
				p.say(func(width int) []ui.Line { return p.describe(report, width) })
			}
		}
	})
}

func (p *picker) say(text widget.Label) {
	p.preview.Set(func(width int) []ui.Line {
		lines := text(width)
		return append(lines, make([]ui.Line, max(0, previewRows-len(lines)))...)
	})
}

func (p *picker) describe(report ports.RollbackReport, width int) []ui.Line {
	heading := p.env.N(report.Turns, "%d turn is dropped.", "%d turns are dropped.")
	if len(report.Files) == 0 {
		heading += " " + p.env.T("No file changes.")
	}
	lines := widget.Paragraph(theme.Muted, heading)(width)
	for _, file := range report.Files {
		text := ui.Wrap(nameAndReason(file), width-verbWidth)
		lines = append(lines, widget.Indent(verb(p.env, file), text)...)
	}
	for _, gap := range report.Gaps {
		lines = append(lines, widget.Paragraph(theme.Warning, gap)(width)...)
	}
	if len(report.Uncovered) > 0 {
		lines = append(lines, widget.Paragraph(theme.Muted, UncoveredNote(p.env, report))(width)...)
	}
	return lines
}

// UncoveredNote names the folders that a rollback leaves as they are.
func UncoveredNote(env ui.Env, report ports.RollbackReport) string {
	return env.T("Snapshots leave out these folders, so other changes in them stay: %s", rollback.ListNames(report.Uncovered))
}

const verbWidth = 9

// verb says what a rollback would do to a file.
func verb(env ui.Env, file ports.RestoredFile) ui.Span {
	switch {
	case file.Unsure:
		return widget.Cell(theme.Warning, env.T("unsure"), verbWidth)
	case file.Outcome == ports.FileLeft:
		return widget.Cell(theme.Warning, env.T("leave"), verbWidth)
	case file.Outcome == ports.FileRemoved:
		return widget.Cell(theme.Error, env.T("remove"), verbWidth)
	case file.Outcome == ports.FileMerged:
		return widget.Cell(theme.Accent, env.T("merge"), verbWidth)
	}
	return widget.Cell(theme.Success, env.T("restore"), verbWidth)
}

func nameAndReason(file ports.RestoredFile) ui.Line {
	return ui.Line{{Text: file.Name}, ui.Ink(theme.Muted, strings.TrimRight("  "+file.Reason, " "))}
}
