package chat

import (
	"slices"
	"time"

	"icode/adapters/tui/action"
	"icode/adapters/tui/details"
	"icode/adapters/tui/question"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// bars are the header, the status row and the footer.
type bars struct {
	env       ui.Env
	state     *State
	commands  *commandList
	place     *place
	questions *question.Queue
	userHome  string
	others    func() Tally

	cycleMode   func()
	pickAgent   func()
	showDetails func(details.Tab)
}

// drawHeader says which session this is and where it works.
func (b bars) drawHeader(c ui.Canvas) {
	width, _ := c.Size()
	place := ui.Line{ui.Ink(theme.Muted, widget.ShortPath(b.state.Dir(), b.userHome, width/3))}.Truncate(width / 3)
	if branch := b.place.branch; branch != "" {
		place = append(place, ui.Line{ui.Ink(theme.Faint, " · "), ui.Ink(theme.Accent, branch)}.Truncate(width/4)...)
	}
	title := ui.Line{ui.Strong(theme.Primary, "icode"), ui.Ink(theme.Muted, "  "+b.state.Info.Title)}
	segments := []segment{{line: title.Truncate(width - place.Width() - 2), click: b.commands.click("rename")}}
	if id := ports.ShortID(b.state.Info.ID); len(b.state.turns) > 0 {
		segments = append(segments, segment{
			line:  ui.Line{ui.Ink(theme.Faint, id)},
			click: func() { b.env.Copy(id) },
			spare: 1,
		})
	}
	drawBar(c, "  ", append(segments, segment{line: place, click: b.commands.click("chdir"), right: true}))
}

// drawStatus says what the session runs with and what it has used.
func (b bars) drawStatus(c ui.Canvas) {
	if !b.state.IsOpen() {
		return
	}
	width, _ := c.Size()
	info, spent := b.state.Info, b.state.usage.Session
	label := func(colour theme.Token, text string) ui.Line {
		return ui.Line{ui.Ink(colour, text)}.Truncate(width / 3)
	}
	segments := []segment{
		{line: b.modeLabel(), click: b.cycleMode},
		{line: label(theme.Text, info.AgentLabel), click: b.pickAgent},
		{line: label(theme.Text, info.ModelLabel), click: b.commands.click("model")},
	}
	if name := info.Persona.Name; name != "" {
		segments = slices.Insert(segments, 1, segment{line: label(theme.Accent, name), click: b.commands.click("persona")})
	}
	if info.Effort != "" {
		segments = append(segments, segment{line: label(theme.Muted, info.Effort), click: b.commands.click("effort")})
	}
	if goal := b.state.goals.Current; goal != nil {
		status := ui.Line{goalViews{b.env}.status(*goal)}
		segments = append(segments, segment{line: status, click: b.commands.click("goal"), right: true})
	}
	if others := b.others().Busy(b.env.Catalogue); len(others) > 0 {
		segments = append(segments, segment{line: others, click: b.commands.click("dashboard"), right: true})
	}
	if running := len(b.state.RunningJobs()); running > 0 {
		segments = append(segments, segment{
			line:  label(theme.Accent, b.env.N(running, "%d job", "%d jobs")),
			click: b.commands.click("jobs"),
			right: true,
		})
	}
	figure := func(spare int, tab details.Tab, colour theme.Token, text string) {
		segments = append(segments, segment{
			line:  label(colour, text),
			click: func() { b.showDetails(tab) },
			right: true,
			spare: spare,
		})
	}
	if skills := len(b.state.runtime.Skills); skills > 0 {
		figure(4, details.Skills, theme.Muted, b.env.N(skills, "%d skill", "%d skills"))
	}
	if took := time.Duration(b.state.last.DurationMS) * time.Millisecond; took >= time.Second && !b.state.Running {
		figure(5, details.Model, theme.Muted, elapsed(took))
	}
	if tokens := spent.Input + spent.Output; tokens > 0 {
		figure(3, details.Model, theme.Muted, b.env.T("%s tokens", amount(tokens)))
	}
	if spent.Cost > 0 {
		figure(2, details.Model, theme.Muted, dollars(spent.Cost))
	}
	figure(1, details.Model, fullness(b.state.contextPercent()), b.env.T("%d%% context", b.state.contextPercent()))
	drawBar(c, " · ", segments)
}

func (b bars) modeLabel() ui.Line {
	mode := describeMode(b.state.Mode())
	line := ui.Line{ui.Strong(mode.colour, "● "+b.env.T(mode.label))}
	if b.questions.Reviewing() {
		line = append(line, ui.Ink(theme.Muted, " "+b.env.T("Reviewing")))
	}
	return line
}

// DrawFooter offers keys, and drops the least needed where room is short.
func DrawFooter(env ui.Env, c ui.Canvas, offered action.Table) {
	var segments []segment
	for _, a := range offered {
		key := ui.Span{Text: ui.KeyLabel(a.Keys[0]), Style: ui.Style{Fg: theme.FooterKeyText, Bg: theme.FooterKey}}
		segments = append(segments, segment{
			line:  ui.Line{key, ui.Ink(theme.FooterText, " "+env.T(a.Footer))},
			click: func() { a.Try(env, "") },
			spare: a.Spare,
		})
	}
	drawBar(c.Fill(theme.Footer).Inset(2, 0), "  ", segments)
}
