// Package compare is the screen of /try: the attempts as they run, and then their
// ranking with the diff of the one that is selected.
package compare

import (
	"context"
	"slices"
	"strings"
	"time"

	"icode/adapters/tui/question"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/domain/attempt"
	"icode/domain/clip"
	"icode/ports"
)

const dialogWidth, dialogRows, titleChars = 180, 200, 44

// Deps is what the screen needs of its chat.
type Deps struct {
	Worktrees ports.Worktrees
	Settings  func() ports.Settings
	// Keep applies an attempt's worktree.
	Keep func(worktree string)
	Note func(tone ui.Tone, text string)
	// Ended runs once the last attempt has.
	Ended func()
}

// Screen follows some attempts, whether or not it is shown.
type Screen struct {
	Deps
	env       ui.Env
	try       ports.Try
	state     ports.TryState
	questions *question.Queue
	// began is when each attempt was first seen at work, and diffs what each has changed, by its number.
	began map[int]time.Time
	diffs map[int][]ports.ChangedFile

	dialog *widget.Dialog
	list   *widget.List[ports.Attempt]
	detail *widget.Text
}

// New starts to follow the attempts.
func New(env ui.Env, deps Deps, try ports.Try) *Screen {
	s := &Screen{Deps: deps, env: env, try: try, began: map[int]time.Time{}, diffs: map[int][]ports.ChangedFile{}}
	s.questions = question.NewQueue(env, question.Deps{
		Answer: s.answer, Interrupt: try.Stop, Settings: deps.Settings, Workflow: true,
	})
	s.detail = widget.NewText(s.layOutDetail)
	s.list = widget.NewList(env, nil, widget.ListOptions[ports.Attempt]{
		Header: s.header, Row: s.row,
		Moved: func(ports.Attempt) { s.detail = widget.NewText(s.layOutDetail) },
	})
	title := env.T("Attempts: %s", clip.Line(try.Request().Task, titleChars))
	s.dialog = &widget.Dialog{Title: title, Width: dialogWidth, Rows: dialogRows, Leavable: true, Body: s}
	s.follow()
	return s
}

// Running reports whether an attempt has yet to end.
func (s *Screen) Running() bool { return !s.state.Done }

// Title names the attempts by their task.
func (s *Screen) Title() string { return s.dialog.Title }

// Step says in a few words how they stand.
func (s *Screen) Step() string {
	switch {
	case s.Running():
		return s.env.T("Attempts: %s", s.progress().Text)
	case s.state.Err != nil:
		return s.state.Err.Message
	}
	return s.env.T("The attempts have ended. /try shows them.")
}

// Open shows the screen.
func (s *Screen) Open() {
	if !s.dialog.IsOpen() {
		s.dialog.Open(s.env)
		s.tick()
	}
	s.questions.BringBack()
}

// tick keeps the attempts' times moving.
func (s *Screen) tick() {
	if s.dialog.IsOpen() && s.Running() {
		s.env.After(time.Second, s.tick)
	}
}

func (s *Screen) follow() {
	version := s.state.Version
	s.env.Go(func(ctx context.Context) func() {
		state := s.try.After(ctx, version)
		if ctx.Err() != nil {
			return nil
		}
		return func() {
			if s.adopt(state); !state.Done {
				s.follow()
			} else {
				s.Ended()
			}
		}
	})
}

func (s *Screen) adopt(state ports.TryState) {
	before := s.state
	s.state = state
	for _, warning := range state.Warnings[len(before.Warnings):] {
		s.Note(ui.Caution, warning.Message)
	}
	s.showQuestions(before.Questions)
	selected, _ := s.list.Selected()
	s.list.SetItems(state.Attempts)
	s.list.SelectWhere(func(a ports.Attempt) bool { return a.Number == selected.Number })
	for _, a := range state.Attempts {
		if _, seen := s.began[a.Number]; !seen && a.State == ports.AttemptWorking {
			s.began[a.Number] = s.env.Now()
		}
		if _, asked := s.diffs[a.Number]; !asked && attempt.Ended(a) && a.Worktree != "" {
			s.readDiff(a)
		}
	}
	switch {
	case state.Err != nil:
		s.dialog.Close()
		s.Note(ui.Bad, strings.TrimSpace(state.Err.Message+"\n"+state.Err.Detail))
	case state.Done && !s.dialog.IsOpen():
		s.list.Select(0)
		s.Note(ui.Info, s.env.T("The attempts have ended. /try shows them."))
	case state.Done && selected.Number <= 1: // unless the user is reading another
		s.list.Select(0)
	}
	s.detail.Set(s.layOutDetail)
}

func (s *Screen) showQuestions(before []ports.Question) {
	for _, old := range before {
		if !slices.ContainsFunc(s.state.Questions, func(q ports.Question) bool { return q.ID == old.ID }) {
			s.questions.Apply(ports.QuestionClosed{ID: old.ID})
		}
	}
	for _, open := range s.state.Questions {
		s.questions.Apply(ports.QuestionOpened{Question: open})
	}
}

func (s *Screen) answer(answer ports.Answer) {
	s.env.Go(func(context.Context) func() {
		s.try.Answer(answer)
		return nil
	})
}

func (s *Screen) readDiff(a ports.Attempt) {
	s.diffs[a.Number] = nil
	s.env.Go(func(ctx context.Context) func() {
		files, err := s.Worktrees.Diff(ctx, a.Worktree)
		return func() {
			s.env.Complain(err)
			s.diffs[a.Number] = files
			s.detail.Set(s.layOutDetail)
		}
	})
}

func (s *Screen) hints() (hints []widget.Hint) {
	if s.questions.IsAside() {
		hints = append(hints, widget.Hint{
			Key: question.AsideKey, Label: s.env.T("back to the question"), Do: s.questions.BringBack,
		})
	}
	if a, _ := s.list.Selected(); attempt.Ended(a) && a.Files > 0 {
		hints = append(hints, widget.Hint{Key: "a", Label: s.env.T("apply this one"), Do: func() {
			s.dialog.Close()
			s.Keep(a.Worktree)
		}})
	}
	if s.Running() {
		hints = append(hints, widget.Hint{Key: "s", Label: s.env.T("stop"), Do: s.try.Stop})
	} else if len(s.state.Attempts) > 0 {
		hints = append(hints, widget.Hint{Key: "d", Label: s.env.T("discard"), Do: s.offerDiscard})
	}
	return append(hints,
		widget.Hint{Key: "↑↓", Label: s.env.T("select")},
		widget.Hint{Key: "PgUp PgDn", Label: s.env.T("scroll")},
		s.dialog.Escape(s.env.T("close")))
}

func (s *Screen) offerDiscard() {
	a, _ := s.list.Selected()
	widget.Confirm(s.env, widget.Confirmation{
		Title:  s.env.T("Discard attempt %d?", a.Number),
		Text:   s.env.T("Its worktree is removed, with all that is not applied. An apply of it can no longer be undone."),
		Action: s.env.T("Discard"), Risky: true,
		Confirmed: func() { s.discard(a) },
	})
}

func (s *Screen) discard(a ports.Attempt) {
	s.env.Go(func(ctx context.Context) func() {
		removal, err := s.Worktrees.Remove(ctx, a.Worktree, true)
		return func() {
			if err != nil && ports.AsError(err).Code != ports.CodeWorktreeNotFound {
				s.env.Complain(err)
			} else if removal.Reason != "" {
				s.env.Toast(ui.Caution, s.env.T("The worktree is kept: %s.", removal.Reason))
			} else {
				gone := func(other ports.Attempt) bool { return other.Number == a.Number }
				s.state.Attempts = slices.DeleteFunc(slices.Clone(s.state.Attempts), gone)
				s.list.SetItems(s.state.Attempts)
				s.detail = widget.NewText(s.layOutDetail)
			}
		}
	})
}

// Draw implements widget.Block.
func (s *Screen) Draw(c ui.Canvas) {
	s.dialog.Hints, s.dialog.Aside = s.hints(), s.progress()
	width, height := c.Size()
	rows := min(s.list.Len()+1, max(height/2, 2))
	s.list.Draw(c.Sub(0, 0, width, rows))
	c.Line(0, rows, ui.Ink(theme.Faint, strings.Repeat("─", width)))
	s.detail.Draw(c.Sub(0, rows+1, width, height-rows-1))
}

// Height implements widget.Block.
func (s *Screen) Height(int) int { return dialogRows }

// Focus implements widget.Control.
func (s *Screen) Focus(on bool) { s.list.Focus(on) }

// Handle gives the arrows to the list, and the other keys to the diff.
func (s *Screen) Handle(input ui.Input) bool {
	if name := widget.KeyName(input); name == "up" || name == "down" {
		return s.list.Handle(input)
	}
	return s.detail.Handle(input)
}
