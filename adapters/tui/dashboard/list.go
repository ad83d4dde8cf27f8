package dashboard

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"icode/adapters/tui/chat"
	"icode/adapters/tui/diffview"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
)

const rowHeight = 2

// group is a part of the list. The groups stand in this order.
type group int

const (
	waiting group = iota
	working
	done
	unused
)

func groupOf(status chat.Status) group {
	switch status {
	case chat.Waiting:
		return waiting
	case chat.Working:
		return working
	case chat.Unused:
		return unused
	default:
		return done
	}
}

func (g group) heading() (ui.Msg, theme.Token) {
	return [...]ui.Msg{"Waiting for you", "Working", "Done", "New"}[g],
		[...]theme.Token{theme.Warning, theme.Secondary, theme.Success, theme.Muted}[g]
}

type row struct {
	Session
	group group
}

// list is the sessions by group, with a cursor that stays on its session as that moves.
type list struct {
	env   ui.Env
	open  func(*chat.Chat)
	moved func()

	rows     []row
	selected *chat.Chat
	index    int // of selected
	top      int // the first line in view
}

func (l *list) update(sessions []Session) {
	l.rows = l.rows[:0]
	for _, session := range sessions {
		l.rows = append(l.rows, row{session, groupOf(session.Outline.Status())})
	}
	slices.SortStableFunc(l.rows, func(a, b row) int { return cmp.Compare(a.group, b.group) })
	if i := slices.IndexFunc(l.rows, func(r row) bool { return r.Chat == l.selected }); i >= 0 {
		l.index = i
	} else {
		l.move(0)
	}
}

func (l *list) choose(c *chat.Chat) {
	l.selected = c
	l.moved()
}

func (l *list) move(by int) {
	l.index = max(0, min(l.index+by, len(l.rows)-1))
	l.choose(l.rows[l.index].Chat)
}

func (l *list) handle(key string) bool {
	const page = 8
	by, moves := map[string]int{"up": -1, "down": 1, "pgup": -page, "pgdn": page}[key]
	if moves {
		l.move(by)
	}
	return moves
}

// nextWaiting is the selected session if that waits, or else the first that does, or nil.
func (l *list) nextWaiting() *chat.Chat {
	for _, r := range []row{l.rows[l.index], l.rows[0]} {
		if r.group == waiting {
			return r.Chat
		}
	}
	return nil
}

// arrange gives the line at which each row starts. A group's heading is on the line above its first.
func (l *list) arrange(airy bool) (starts []int) {
	y := 0
	for i := range l.rows {
		if airy && i > 0 {
			y++
		}
		if l.opensGroup(i) {
			y++
		}
		starts, y = append(starts, y), y+rowHeight
	}
	return starts
}

func (l *list) opensGroup(i int) bool { return i == 0 || l.rows[i-1].group != l.rows[i].group }

func (l *list) height(airy bool) int { return l.arrange(airy)[len(l.rows)-1] + rowHeight }

// draw keeps the cursor in view, and lays out only the rows that are.
func (l *list) draw(c ui.Canvas) {
	width, height := c.Size()
	airy := l.height(true) <= height
	starts, total := l.arrange(airy), l.height(airy)
	l.top = max(0, min(l.top, starts[l.index]-1, total-height), starts[l.index]+rowHeight-height)
	c.OnMouse(l.wheel)
	for i, r := range l.rows {
		y := starts[i] - l.top
		if y < 0 || y+rowHeight > height {
			continue
		}
		if l.opensGroup(i) {
			l.drawHeading(c.Sub(2, y-1, width-4, 1), r.group)
		}
		l.drawRow(c.Sub(0, y, width, rowHeight), r)
	}
	if total > height {
		size := max(1, height*height/total)
		from := l.top * (height - size) / (total - height)
		for y := from; y < from+size; y++ {
			c.Line(width-1, y, ui.Ink(theme.ScrollThumb, "┃"))
		}
	}
}

func (l *list) wheel(m ui.Mouse) bool {
	switch m.Action {
	case ui.WheelUp:
		l.move(-1)
	case ui.WheelDown:
		l.move(1)
	default:
		return false
	}
	return true
}

func (l *list) drawHeading(c ui.Canvas, g group) {
	width, _ := c.Size()
	count := 0
	for _, r := range l.rows {
		if r.group == g {
			count++
		}
	}
	title, colour := g.heading()
	x := c.Line(0, 0, ui.Strong(colour, l.env.T(title)), ui.Ink(theme.Muted, " "+strconv.Itoa(count)+" "))
	c.Line(x, 0, ui.Ink(theme.Border, strings.Repeat("─", max(0, width-x))))
}

// drawRow selects its session at a click, and opens it at another.
func (l *list) drawRow(c ui.Canvas, r row) {
	width, _ := c.Size()
	summary, selected := r.Outline.Summary(), r.Chat == l.selected
	if selected {
		c = c.Sub(0, 0, width-1, rowHeight).Fill(theme.Surface)
		c.Line(0, 0, ui.Ink(theme.Primary, "▌"))
		c.Line(0, 1, ui.Ink(theme.Primary, "▌"))
		c.OnClick(func() { l.open(r.Chat) })
	} else {
		c.OnClick(func() { l.choose(r.Chat) })
	}
	mark, stepColour := l.look(summary.Status)
	title := ui.Ink(theme.Text, summary.Title)
	if selected || r.Unseen || r.group == waiting {
		title.Style.Attr = ui.Bold
	}
	room := width - 6
	c.Line(2, 0, mark)
	c.Line(4, 0, fit(title, figures(summary), room)...)
	c.Line(4, 1, fit(ui.Ink(stepColour, summary.Step), whereabouts(summary, room/3), room)...)
}

func (l *list) look(status chat.Status) (mark ui.Span, step theme.Token) {
	switch status {
	case chat.Waiting:
		return ui.Ink(theme.Warning, "●"), theme.Warning
	case chat.Working:
		return ui.Ink(theme.Secondary, ui.Spinner(l.env.Now()).Text), theme.Muted
	case chat.Done:
		return ui.Ink(theme.Success, "✓"), theme.Muted
	case chat.Failed:
		return ui.Ink(theme.Error, "✗"), theme.Error
	default:
		return ui.Ink(theme.Muted, "○"), theme.Muted
	}
}

// fit spreads a row on which the right part has the first claim.
func fit(left ui.Span, right ui.Line, width int) ui.Line {
	right = right.Truncate(width / 2)
	return append(ui.Line{
		{Text: widget.Cell(theme.Text, left.Text, width-right.Width()-2).Text + "  ", Style: left.Style},
	}, right...)
}

// column pads text from the left, so that the figures of all rows line up.
func column(colour theme.Token, text string) ui.Span {
	const width = 7
	return ui.Ink(colour, strings.Repeat(" ", max(1, width-ui.Width(text)))+text)
}

func figures(s chat.Summary) (line ui.Line) {
	if s.Lines.Added+s.Lines.Removed > 0 {
		line = diffview.Stat(s.Lines)
	}
	return append(line, column(theme.Muted, s.Cost))
}

func whereabouts(s chat.Summary, width int) ui.Line {
	place := ui.Ink(theme.Accent, s.Branch)
	if s.Branch == "" && s.Dir != "" {
		place = ui.Ink(theme.Muted, filepath.Base(s.Dir))
	}
	return append(ui.Line{place}.Truncate(width), column(theme.Faint, s.Took))
}
