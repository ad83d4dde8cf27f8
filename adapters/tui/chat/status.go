package chat

import (
	"time"

	"icode/adapters/tui/details"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// drawHeader says which session this is and where it works.
func (s *Screen) drawHeader(c ui.Canvas) {
	width, _ := c.Size()
	place := ui.Line{ui.Ink(theme.Muted, widget.ShortPath(s.dir(), s.deps.UserHome, width/3))}.Truncate(width / 3)
	if s.branch != "" {
		place = append(place, ui.Line{ui.Ink(theme.Faint, " · "), ui.Ink(theme.Accent, s.branch)}.Truncate(width/4)...)
	}
	title := ui.Line{ui.Strong(theme.Primary, "icode"), ui.Ink(theme.Muted, "  "+s.state.info.Title)}
	segments := []segment{{line: title.Truncate(width - place.Width() - 2), click: s.command("rename")}}
	if id := ports.ShortID(s.state.info.ID); len(s.state.turns) > 0 {
		segments = append(segments, segment{line: ui.Line{ui.Ink(theme.Faint, id)}, click: func() { s.env.Copy(id) }, spare: 1})
	}
	drawBar(c, "  ", append(segments, segment{line: place, click: s.command("chdir"), right: true}))
}

// drawStatus says what the session runs with and what it has used.
func (s *Screen) drawStatus(c ui.Canvas) {
	if !s.state.isOpen() {
		return
	}
	width, _ := c.Size()
	info, spent := s.state.info, s.state.usage.Session
	label := func(colour theme.Token, text string) ui.Line {
		return ui.Line{ui.Ink(colour, text)}.Truncate(width / 3)
	}
	segments := []segment{
		{line: s.modeLabel(), click: s.cycleMode},
		{line: label(theme.Text, info.AgentLabel), click: s.pickAgent},
		{line: label(theme.Text, info.ModelLabel), click: s.command("model")},
	}
	if info.Effort != "" {
		segments = append(segments, segment{line: label(theme.Muted, info.Effort), click: s.command("effort")})
	}
	figure := func(spare int, tab details.Tab, colour theme.Token, text string) {
		segments = append(segments, segment{line: label(colour, text), click: func() { s.showDetails(tab) }, right: true, spare: spare})
	}
	if skills := len(s.state.runtime.Skills); skills > 0 {
		figure(4, details.Skills, theme.Muted, s.env.N(skills, "%d skill", "%d skills"))
	}
	if took := time.Duration(s.state.last.DurationMS) * time.Millisecond; took >= time.Second && !s.state.running {
		figure(5, details.Model, theme.Muted, elapsed(took))
	}
	if tokens := spent.Input + spent.Output; tokens > 0 {
		figure(3, details.Model, theme.Muted, s.env.T("%s tokens", amount(tokens)))
	}
	if spent.Cost > 0 {
		figure(2, details.Model, theme.Muted, dollars(spent.Cost))
	}
	figure(1, details.Model, fullness(s.state.contextPercent()), s.env.T("%d%% context", s.state.contextPercent()))
	drawBar(c, " · ", segments)
}

func (s *Screen) modeLabel() ui.Line {
	mode := describeMode(s.state.mode())
	line := ui.Line{ui.Strong(mode.colour, "● "+s.env.T(mode.label))}
	if s.questions.Reviewing() {
		line = append(line, ui.Ink(theme.Muted, " "+s.env.T("Reviewing")))
	}
	return line
}

// drawFooter offers the keys that can run now, and drops the least needed where room is short.
func (s *Screen) drawFooter(c ui.Canvas) {
	var segments []segment
	for _, offer := range []struct {
		key   string
		spare int
	}{{"f1", 1}, {"f2", 3}, {"f4", 2}, {"f8", 0}, {"f9", 4}, {"f10", 0}, {"shift+tab", 6}, {"ctrl+g", 7}, {"ctrl+q", 5}} {
		a, _ := s.actions.ForKey(offer.key)
		if a.Footer == "" || a.WhyNot() != "" {
			continue
		}
		key := ui.Span{Text: ui.KeyLabel(offer.key), Style: ui.Style{Fg: theme.FooterKeyText, Bg: theme.FooterKey}}
		segments = append(segments, segment{
			line:  ui.Line{key, ui.Ink(theme.FooterText, " "+s.env.T(a.Footer))},
			click: func() { a.Try(s.env, "") },
			spare: offer.spare,
		})
	}
	drawBar(c.Fill(theme.Footer).Inset(2, 0), "  ", segments)
}
