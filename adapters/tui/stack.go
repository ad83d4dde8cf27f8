package tui

import (
	"slices"
	"strings"
	"time"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
)

const (
	minWidth, minHeight = 60, 15

	toastTime     = 2 * time.Second
	toastTimeEach = 40 * time.Millisecond // for each cell, to read it
	toastWidth    = 56
	maxToasts     = 3
)

// stack is the main screen, the layers over it and the toasts over those.
type stack struct {
	env    ui.Env
	main   ui.Widget
	layers []*ui.Widget
	toasts []*toast
	// cramped is set while the terminal is too small to show anything.
	cramped bool
	// leaving asks whether to lose unsaved changes.
	leaving *widget.Dialog
}

// toastRoom is a main screen that keeps toasts off its right side.
type toastRoom interface{ ToastColumns(screen int) int }

type toast struct {
	tone ui.Tone
	text string
}

// Push implements ui.Layers.
func (p *Program) Push(layer ui.Widget) (remove func()) {
	s := &p.stack
	s.layers = append(s.layers, &layer)
	return func() { s.layers = slices.DeleteFunc(s.layers, func(w *ui.Widget) bool { return w == &layer }) }
}

// Leave ends the program. If that would lose changes or work it asks first, and a second call answers yes.
func (p *Program) Leave() {
	s := &p.stack
	unsaved := func(w *ui.Widget) bool {
		draft, ok := (*w).(ui.Draft)
		return ok && draft.Unsaved()
	}
	question := widget.Confirmation{
		Title: s.env.T("Leave icode?"), Action: s.env.T("Leave"), Risky: true, Confirmed: func() { p.Exit(nil) },
	}
	if busy, ok := s.main.(ui.Busy); ok {
		question.Text = busy.Loss()
	}
	if unsaved(&s.main) || slices.ContainsFunc(s.layers, unsaved) {
		question.Text = strings.TrimSpace(s.env.T("An editor has changes that are not saved.") + "\n\n" + question.Text)
		question.Action, question.Decline = s.env.T("Discard"), s.env.T("Keep editing")
	}
	asked := s.leaving != nil && s.leaving.IsOpen()
	if asked || s.cramped || question.Text == "" {
		p.Exit(nil)
		return
	}
	s.leaving = widget.Confirm(s.env, question)
}

// Toast implements ui.Layers.
func (p *Program) Toast(tone ui.Tone, text string) {
	s, fresh := &p.stack, &toast{tone, text}
	s.toasts = append(slices.DeleteFunc(s.toasts, func(t *toast) bool { return *t == *fresh }), fresh)
	s.toasts = s.toasts[max(0, len(s.toasts)-maxToasts):]
	p.After(toastTime+time.Duration(min(ui.Width(text), 200))*toastTimeEach, func() { s.dismiss(fresh) })
}

func (s *stack) dismiss(gone *toast) {
	s.toasts = slices.DeleteFunc(s.toasts, func(t *toast) bool { return t == gone })
}

// Handle gives input to the top layer. What cannot be seen cannot be answered.
func (s *stack) Handle(input ui.Input) bool {
	switch {
	case s.cramped:
		return false
	case len(s.layers) > 0:
		return (*s.layers[len(s.layers)-1]).Handle(input)
	}
	return s.main.Handle(input)
}

func (s *stack) Draw(c ui.Canvas) {
	width, height := c.Size()
	if s.cramped = width < minWidth || height < minHeight; s.cramped {
		text := s.env.T("The terminal is %d×%d. icode needs at least %d×%d: make it larger, or press Ctrl+Q to leave.",
			width, height, minWidth, minHeight)
		rows := ui.WrapText(text, ui.Style{Fg: theme.Warning}, max(1, width))
		for y, row := range rows {
			c.Line(max(0, width-row.Width())/2, max(0, height-len(rows))/2+y, row...)
		}
		return
	}
	s.main.Draw(c)
	for _, layer := range slices.Clone(s.layers) {
		c.Cover()
		(*layer).Draw(c)
	}
	s.drawToasts(c)
}

func (s *stack) drawToasts(c ui.Canvas) {
	width, _ := c.Size()
	if main, ok := s.main.(toastRoom); ok {
		width = main.ToastColumns(width)
	}
	y := 1
	for _, t := range s.toasts {
		rows, widest := ui.WrapText(t.text, ui.Style{}, min(toastWidth, width-2)-4), 0
		for _, row := range rows {
			widest = max(widest, row.Width())
		}
		box := c.Sub(width-widest-5, y, widest+4, len(rows)+2).Fill(theme.Overlay)
		box.Border([...]theme.Token{
			ui.Info: theme.Secondary, ui.Good: theme.Success, ui.Caution: theme.Warning, ui.Bad: theme.Error,
		}[t.tone])
		for i, row := range rows {
			box.Line(2, 1+i, row...)
		}
		box.OnClick(func() { s.dismiss(t) })
		y += len(rows) + 2
	}
}
