package dashboard

import (
	"icode/adapters/tui/chat"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
)

const (
	// besideFrom is the width from which the conversation stands beside the list.
	besideFrom = 110
	// roomyFrom is the height from which there are blank rows around the list.
	roomyFrom = 20
	// leastGlimpse is the rows, with its border, that a conversation needs to be worth showing.
	leastGlimpse = 6
)

// Draw implements ui.Widget.
func (s *Screen) Draw(c ui.Canvas) {
	s.refresh()
	var tally chat.Tally
	for _, r := range s.list.rows {
		tally.Add(r.Chat)
	}
	width, height := c.Size()
	if width >= besideFrom {
		width -= 2
		c = c.Sub(1, 0, width, height)
	}
	top, bottom := 1, height
	take := func(rows int) ui.Canvas {
		bottom -= rows
		return c.Sub(0, bottom, width, rows)
	}
	s.drawHeader(c.Sub(0, 0, width, 1).Inset(2, 0), tally)
	if height >= roomyFrom {
		top++
	}
	beside := width+2 >= besideFrom
	switch {
	case s.card != nil && beside:
		s.drawBody(c.Sub(0, top, width, bottom-top), beside)
	case s.card != nil:
		s.card.Draw(take(min(s.card.Height(width), bottom-top-rowHeight)))
		s.list.draw(c.Sub(0, top, width, bottom-top))
	default:
		s.drawFoot(take, width, height)
		body := c.Sub(0, top, width, bottom-top)
		s.drawBody(body, beside)
		s.task.DrawPopup(body)
	}
	s.measure()
	s.animate(tally)
}

func (s *Screen) drawHeader(c ui.Canvas, tally chat.Tally) {
	width, _ := c.Size()
	figures := tally.Busy(s.env.Catalogue)
	add := func(colour theme.Token, text string) {
		if len(figures) > 0 {
			figures = append(figures, ui.Ink(theme.Faint, " · "))
		}
		figures = append(figures, ui.Ink(colour, text))
	}
	if tally.Failed > 0 {
		add(theme.Error, s.env.T("%d failed", tally.Failed))
	}
	if tally.Done > 0 {
		add(theme.Success, s.env.T("%d done", tally.Done))
	}
	if cost := tally.Cost(); cost != "" {
		add(theme.Muted, cost)
	}
	title := ui.Line{ui.Strong(theme.Primary, "icode"), ui.Ink(theme.Muted, "  "+s.env.T("Dashboard"))}
	c.Line(0, 0, widget.Spread(title, figures, width)...)
}

// drawFoot stacks the keys, what a task would run with, and the field for it.
func (s *Screen) drawFoot(take func(rows int) ui.Canvas, width, height int) {
	chat.DrawFooter(s.env, take(1), s.actions())
	dir := ui.Line{ui.Ink(theme.Muted, widget.ShortPath(s.deps.Task.Dir(), s.deps.UserHome, width/3))}
	take(1).Line(2, 0, widget.Spread(s.deps.Current().Outline.Setup(), dir, width-4)...)
	s.task.Placeholder = s.env.T("Start a task in a new session")
	s.task.Draw(take(min(s.task.Height(width), height/3)))
}

// drawBody puts the selected conversation beside the list, or else below it if there is room.
func (s *Screen) drawBody(c ui.Canvas, beside bool) {
	width, height := c.Size()
	if beside {
		left := min(width*9/20, 72)
		s.list.draw(c.Sub(0, 0, left, height))
		right := width - left - 1
		if s.card != nil {
			rows := min(s.card.Height(right), height)
			height -= rows
			defer s.card.Draw(c.Sub(left+1, height, right, rows))
		}
		s.drawGlimpse(c.Sub(left+1, 0, right, height))
		return
	}
	rows := s.list.height(false) + 1
	if height-rows < leastGlimpse {
		s.list.draw(c)
		return
	}
	s.list.draw(c.Sub(0, 0, width, rows-1))
	s.drawGlimpse(c.Sub(0, rows, width, height-rows))
}

// drawGlimpse shows the end of the selected conversation. A click opens it.
func (s *Screen) drawGlimpse(c ui.Canvas) {
	width, height := c.Size()
	if height < leastGlimpse {
		return
	}
	selected := s.Selected()
	c.Border(theme.Border)
	model := ui.Line{ui.Ink(theme.Muted, " "+selected.State.Info.ModelLabel+" ")}.Truncate(width / 3)
	if selected.State.IsOpen() {
		c.Line(width-2-model.Width(), 0, model...)
	}
	title := ui.Line{ui.Strong(theme.Text, " "+selected.Outline.Title())}.Truncate(width - model.Width() - 7)
	c.Line(2, 0, append(title, ui.Span{Text: " "})...)
	selected.Outline.DrawEnd(c.Inset(2, 1))
	c.OnMouse(func(m ui.Mouse) bool {
		if m.Action == ui.Press {
			s.deps.Open(selected)
		}
		return true
	})
}
