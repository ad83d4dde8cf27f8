package chat

import (
	"icode/adapters/tui/composer"
	"icode/adapters/tui/question"
	"icode/adapters/tui/transcript"
	"icode/adapters/tui/ui"
)

const (
	// roomyFrom is the height from which there is a footer, and a blank row around the transcript.
	roomyFrom = 20
	// leastConversation is the rows that a tall draft or question must leave.
	leastConversation = 2
)

// layout places the parts of a chat on the screen.
type layout struct {
	env        ui.Env
	transcript *transcript.View
	composer   *composer.Composer
	questions  *question.Queue
	sidebar    *sidebar
	activity   *activity
	bars       bars
}

// draw stacks the fixed rows up from the bottom, and gives the transcript the rest.
func (l layout) draw(c ui.Canvas) {
	width, height := c.Size()
	roomy := height >= roomyFrom
	side := l.sidebar.width(width)
	if width >= sidebarFrom { // room for a full column, and for margins
		l.sidebar.draw(c.Sub(width-side, 0, side, height))
		width, side = width-side-2, 0
		c = c.Sub(1, 0, width, height)
	}
	top, bottom := 1, height
	take := func(rows int) ui.Canvas {
		bottom -= rows
		return c.Sub(0, bottom, width, rows)
	}
	l.bars.drawHeader(c.Sub(0, 0, width, 1).Inset(2, 0))
	if roomy {
		DrawFooter(l.env, take(1), l.bars.commands.actions.Footer())
	}
	l.bars.drawStatus(take(1).Inset(2, 0))
	input, activity := l.input(), l.activity.lines(width-4)
	inputCanvas := take(min(input.Height(width), bottom-top-len(activity)-leastConversation))
	above := c.Sub(0, top, width, bottom-top)
	rows := take(len(activity))
	if l.questions.IsAside() {
		rows.OnClick(l.questions.BringBack)
	}
	for y, line := range activity {
		rows.Line(0, y, line...)
	}
	if roomy {
		top, bottom = top+1, bottom-1
	}
	l.drawConversation(c.Sub(0, top, width, bottom-top), side)
	input.Draw(inputCanvas)
	l.composer.DrawPopup(above)
	l.activity.animate()
}

// drawConversation shares its rows with the sidebar on a screen too narrow for a full column.
func (l layout) drawConversation(c ui.Canvas, side int) {
	width, height := c.Size()
	l.sidebar.draw(c.Sub(width-side, 0, side, height))
	c = c.Sub(0, 0, width-side-1, height)
	if l.transcript.Empty() {
		drawWelcome(l.env, c)
	}
	l.transcript.Draw(c)
}

// field is what takes the user's typing at the foot of the screen.
type field interface {
	Draw(ui.Canvas)
	Height(width int) int
}

// input is the composer, unless a question is being answered in its place.
func (l layout) input() field {
	if inline := l.questions.Inline(); inline != nil {
		return inline
	}
	return l.composer
}
