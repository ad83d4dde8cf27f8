// Package changes holds the screens of /diff and /rollback.
package changes

import (
	"context"
	"strings"

	"icode/adapters/tui/diffview"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/domain/clip"
	"icode/ports"
)

const (
	// From sideBySide columns up, the files stand beside the lines; below it, in at most fileRows above them.
	sideBySide, fileRows = 110, 5
	labelChars           = 200
)

// Deps is the session whose changes are shown.
type Deps struct {
	Changes   ports.ChangeReader
	SessionID string
	Log       ports.ChangeLog
}

// diffScreen lists the files of one turn or of all, with the lines of the selected one.
type diffScreen struct {
	env  ui.Env
	deps Deps
	// page is 0 for all turns, and otherwise counts into turns from 1.
	page    int
	turns   []ports.TurnChanges
	dialog  *widget.Dialog
	files   *widget.List[ports.ChangedFile]
	lines   *widget.Text
	message string // in place of the files
}

// ShowDiff opens the changes of a turn, or with 0 those of all.
func ShowDiff(env ui.Env, deps Deps, turn int) {
	s := &diffScreen{env: env, deps: deps}
	for _, t := range deps.Log.Turns {
		if len(t.Files) > 0 || t.Turn == turn {
			if s.turns = append(s.turns, t); t.Turn == turn {
				s.page = len(s.turns)
			}
		}
	}
	s.files = widget.NewList(env, nil, widget.ListOptions[ports.ChangedFile]{
		Row: fileRow, Moved: s.show, Choose: s.show, Empty: func() string { return s.message },
	})
	s.dialog = &widget.Dialog{Width: 180, Rows: 200, Body: s}
	s.dialog.Hints = []widget.Hint{
		{Key: "↑↓", Label: env.T("file")}, {Key: "←→", Label: env.T("turn")}, {Key: "pgdn", Label: env.T("scroll")},
		s.dialog.Escape(env.T("close")),
	}
	s.turnTo(s.page)
	s.dialog.Open(env)
}

func (s *diffScreen) turnTo(page int) {
	pages := len(s.turns) + 1
	s.page, s.message, s.dialog.Aside = (page+pages)%pages, s.env.T("Reading…"), ui.Span{}
	turn, wanted := 0, s.page
	if s.dialog.Title = s.env.T("Changes of all turns"); s.page > 0 {
		t := s.turns[s.page-1]
		turn, s.dialog.Title = t.Turn, s.env.T("Changes of turn %d: %s", t.Turn, clip.Line(t.Prompt, 30))
	}
	s.list(nil)
	s.env.Go(func(ctx context.Context) func() {
		files, err := s.deps.Changes.Diff(ctx, s.deps.SessionID, turn)
		return func() {
			if s.page != wanted {
				return
			}
			if s.message = s.env.T("No changes to files are on record."); err != nil {
				s.message = ports.AsError(err).Message
			}
			s.dialog.Aside = ui.Ink(theme.Muted, s.env.N(len(files), "%d file", "%d files"))
			s.list(files)
		}
	})
}

func (s *diffScreen) list(files []ports.ChangedFile) {
	s.files.SetItems(files)
	s.files.Select(0)
	file, _ := s.files.Selected()
	s.show(file)
}

func (s *diffScreen) show(file ports.ChangedFile) {
	s.lines = widget.NewText(func(width int) []ui.Line {
		lines := []ui.Line{}
		if file.Note != "" {
			lines = widget.Paragraph(theme.Muted, file.Note)(width)
		}
		return append(lines, diffview.Lines(file.DiffView, width)...)
	})
}

func fileRow(file ports.ChangedFile, width int) ui.Line {
	mark := ui.Ink(theme.Warning, "~ ")
	switch file.Operation {
	case ports.OpCreate:
		mark = ui.Ink(theme.Success, "+ ")
	case ports.OpDelete:
		mark = ui.Ink(theme.Error, "- ")
	case ports.OpModify:
	}
	var stat ui.Line
	if file.Added+file.Removed > 0 {
		stat = diffview.Stat(file.DiffView)
	}
	return widget.Spread(ui.Line{mark, {Text: widget.ShortPath(file.Name, "", width-12)}}, stat, width)
}

func (s *diffScreen) Height(int) int { return s.dialog.Rows }
func (s *diffScreen) Focus(on bool)  { s.files.Focus(on) }

func (s *diffScreen) Draw(c ui.Canvas) {
	width, height := c.Size()
	switch rows, side := min(fileRows, s.files.Len(), height/3), width/4+8; {
	case s.files.Len() == 0:
		s.files.Draw(c)
	case width >= sideBySide:
		s.files.Draw(c.Sub(0, 0, side, height))
		s.lines.Draw(c.Sub(side+2, 0, width-side-2, height))
	default:
		s.files.Draw(c.Sub(0, 0, width, rows))
		widget.Paragraph(theme.Faint, strings.Repeat("─", width)).Draw(c.Sub(0, rows, width, 1))
		s.lines.Draw(c.Sub(0, rows+1, width, height-rows-1))
	}
}

func (s *diffScreen) Handle(input ui.Input) bool {
	switch widget.KeyName(input) {
	case "left", "shift+tab":
		s.turnTo(s.page - 1)
	case "right", "tab":
		s.turnTo(s.page + 1)
	case "pgup", "pgdn", "home", "end":
		s.lines.Handle(input)
	default:
		return s.files.Handle(input)
	}
	return true
}
