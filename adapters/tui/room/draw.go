package room

import (
	"slices"
	"strings"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/domain/clip"
	"icode/ports"
)

const (
	maxDraftRows = 5
	stepChars    = 36
)

// frame brings the dialog's border up to date.
func (s *screen) frame() {
	s.dialog.Title = s.env.T("Room %s", s.state.Name)
	s.dialog.Aside = ui.Ink(theme.Muted, s.env.T("%d of %d messages", s.state.Spent, s.state.Budget))
	s.dialog.Hints = s.hints()
	if s.questions.Inline() != nil {
		s.dialog.Hints = nil // the keys are the question's
	}
}

// Draw implements widget.Block.
func (s *screen) Draw(c ui.Canvas) {
	width, height := c.Size()
	members := s.memberRows(width)
	for y, row := range members {
		c.Line(0, y, row...)
	}
	rule(c, len(members))
	top := len(members) + 1
	if card := s.questions.Inline(); card != nil {
		rows := min(card.Height(width), height-top)
		s.log.draw(c.Sub(0, top, width, height-top-rows))
		card.Draw(c.Sub(0, height-rows, width, rows))
		return
	}
	rows := min(s.draft.Height(width-2), maxDraftRows)
	s.log.draw(c.Sub(0, top, width, max(0, height-top-rows-2)))
	rule(c, height-rows-1)
	if status := s.status().Truncate(width - 3); len(status) > 0 {
		c.Line(0, height-rows-1, append(status, ui.Span{Text: " "})...)
	}
	c.Line(0, height-rows, ui.Strong(theme.Primary, "›"))
	s.draft.Placeholder = s.env.T("%s answers, unless you @mention others", s.state.Members[0].Name)
	if s.state.Members[0].Muted {
		s.draft.Placeholder = s.env.T("The host is muted, so @mention who should answer")
	}
	s.draft.Draw(c.Sub(2, height-rows, width-2, rows))
}

func rule(c ui.Canvas, y int) {
	width, _ := c.Size()
	c.Line(0, y, ui.Ink(theme.Faint, strings.Repeat("─", max(0, width))))
}

// memberRows names the members, and breaks only between two of them.
func (s *screen) memberRows(width int) []ui.Line {
	rows := []ui.Line{nil}
	for i, member := range s.state.Members {
		entry := ui.Line{ui.Strong(colourOf(s.state.Room, member.ID), member.Name), ui.Ink(theme.Muted, " @"+member.ID)}
		if i == 0 {
			entry = append(entry, ui.Ink(theme.Faint, " "+s.env.T("host")))
		}
		if member.Muted {
			entry = append(entry, ui.Ink(theme.Faint, " "+s.env.T("muted")))
		}
		last := len(rows) - 1
		switch gap := (ui.Span{Text: "   "}); {
		case i == 0:
			rows[last] = entry
		case rows[last].Width()+len(gap.Text)+entry.Width() > width:
			rows = append(rows, entry)
		default:
			rows[last] = append(append(rows[last], gap), entry...)
		}
	}
	return rows
}

// status says who speaks and who is next, or why nobody does.
func (s *screen) status() (line ui.Line) {
	add := func(colour theme.Token, text string) {
		if line != nil {
			line = append(line, ui.Ink(theme.Muted, " · "))
		}
		line = append(line, ui.Ink(colour, text))
	}
	state := s.state
	switch speaker := nameOf(state.Room, state.Speaking); {
	case s.questions.Asking():
		add(theme.Warning, s.env.T("%s is waiting for you", speaker))
	case speaker != "":
		line = ui.Line{ui.Spinner(s.env.Now()), ui.Ink(theme.Text, " "+s.env.T("%s is at work", speaker))}
		if step := strings.TrimSpace(state.Step.Verb + " " + state.Step.Subject); step != "" {
			add(theme.Muted, clip.Line(step, stepChars))
		}
	}
	switch state.Paused {
	case ports.PausedByUser:
		add(theme.Warning, s.env.T("Paused"))
	case ports.PausedByBudget:
		add(theme.Warning, s.env.T("Paused at the message limit"))
	}
	var next []string
	for _, wake := range state.Queue {
		next = append(next, nameOf(state.Room, wake.Member))
	}
	if len(next) > 0 {
		add(theme.Muted, s.env.T("next: %s", strings.Join(next, ", ")))
	}
	return line
}

func indexOf(room ports.Room, id string) int {
	return slices.IndexFunc(room.Members, func(member ports.RoomMember) bool { return member.ID == id })
}

func nameOf(room ports.Room, id string) string {
	if i := indexOf(room, id); i >= 0 {
		return room.Members[i].Name
	}
	return id
}

func colourOf(room ports.Room, id string) theme.Token {
	colours := []theme.Token{theme.Accent, theme.Success, theme.Secondary, theme.Text} // the user has Primary
	return colours[max(0, indexOf(room, id))%len(colours)]
}
