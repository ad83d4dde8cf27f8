package room

import (
	"time"

	"icode/adapters/tui/markdown"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/domain/clip"
	"icode/ports"
)

const (
	// maxShown bounds what is laid out as a long room opens.
	maxShown   = 500
	quoteChars = 48
)

// log is what has been said. It follows the end, unless the user has scrolled up.
type log struct {
	env   ui.Env
	text  *widget.Text
	state ports.RoomState
	// rows is the first laidOut messages, at width.
	rows           []ui.Line
	laidOut, width int
	// end is the last row that could be at the top, as last drawn.
	end int
}

func newLog(env ui.Env) *log {
	l := &log{env: env}
	l.text = widget.NewText(l.layOut)
	return l
}

func (l *log) show(state ports.RoomState) {
	l.state = state
	l.text.Set(l.layOut)
}

func (l *log) toEnd() { l.end = 0 }

func (l *log) draw(c ui.Canvas) {
	width, height := c.Size()
	following := l.text.Top() >= l.end
	l.end = max(0, l.text.Height(width)-height)
	if following {
		l.text.ScrollTo(l.end)
	}
	l.text.Draw(c)
}

func (l *log) layOut(width int) []ui.Line {
	messages := l.state.Log
	if len(messages) == 0 {
		return widget.Paragraph(theme.Muted, l.env.T("Nothing has been said here yet."))(width)
	}
	if width != l.width {
		l.rows, l.laidOut, l.width = nil, max(0, len(messages)-maxShown), width
	}
	for _, message := range messages[l.laidOut:] {
		if len(l.rows) > 0 {
			l.rows = append(l.rows, nil)
		}
		l.rows = append(l.rows, l.message(message, width)...)
	}
	l.laidOut = len(messages)
	return l.rows
}

// message draws a bar in the speaker's colour beside every row, so that no text can pass for another's.
func (l *log) message(message ports.RoomMessage, width int) (rows []ui.Line) {
	colour, name := colourOf(l.state.Room, message.Member), nameOf(l.state.Room, message.Member)
	var body []ui.Line
	switch {
	case message.Member == "":
		colour, name = theme.Primary, l.env.T("You")
		body = ui.WrapText(message.Text, ui.Style{}, width-2)
	case message.Failed:
		colour, name = theme.Error, l.env.T("%s could not answer", name)
		body = ui.WrapText(message.Text, ui.Style{Fg: theme.Muted}, width-2)
	default:
		body = markdown.Render(message.Text, width-2)
	}
	heading := ui.Line{ui.Strong(colour, name), ui.Ink(theme.Faint, "  "+l.when(message.At))}
	if to := message.ReplyTo; to > 0 && to <= len(l.state.Log) {
		heading = append(heading, ui.Ink(theme.Faint, "  ↩ "+clip.Line(l.state.Log[to-1].Text, quoteChars)))
	}
	for _, row := range append([]ui.Line{heading.Truncate(width - 2)}, body...) {
		rows = append(rows, append(ui.Line{ui.Ink(colour, "▌ ")}, row...))
	}
	return rows
}

func (l *log) when(at time.Time) string {
	if at = at.Local(); at.Format(time.DateOnly) != l.env.Now().Local().Format(time.DateOnly) {
		return at.Format("2006-01-02 15:04")
	}
	return at.Format("15:04")
}
