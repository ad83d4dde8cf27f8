package chat

import (
	"fmt"
	"strings"

	"icode/adapters/tui/action"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// sidebarFrom is the screen width from which the sidebar shows unasked.
const sidebarFrom = 120

// sidebar shows the context, the goal, the tasks and the turns.
type sidebar struct {
	env   ui.Env
	state *State
	jump  func(turn int)
	// drawFoot draws what the shell puts under the turns, and returns the room above it.
	drawFoot func(ui.Canvas) ui.Canvas

	chosen, showing bool
	back            int // how many of the newest turns are scrolled out of sight
}

func (b *sidebar) actions() action.Table {
	return action.Table{
		{
			Name:   "sidebar",
			Keys:   []string{"ctrl+g"},
			Footer: "Sidebar",
			Spare:  7,
			Help:   "Show or hide the sidebar",
			Run:    action.Plain(b.toggle),
		},
	}
}

func (b *sidebar) toggle() { b.chosen, b.showing = true, !b.showing }

// width is what the sidebar takes of a screen.
func (b *sidebar) width(screen int) int {
	if !b.chosen {
		b.showing = screen >= sidebarFrom
	}
	if !b.showing {
		return 0
	}
	return min(max(screen/4, 28), 44)
}

func (b *sidebar) draw(c ui.Canvas) {
	c = b.drawFoot(c.Fill(theme.Surface).Inset(2, 1))
	width, height := c.Size()
	if width == 0 {
		return
	}
	lines := b.context(width)
	if goals := b.state.goals; goals.Current != nil || len(goals.Upcoming) > 0 {
		lines = append(append(lines, nil), goalViews{b.env}.summary(goals, width)...)
	}
	if len(b.state.todos) > 0 {
		tasks := b.tasks(width, max(1, height-len(lines)-5))
		lines = append(append(lines, nil), tasks...)
	}
	if len(b.state.turns) > 0 {
		lines = append(lines, nil, heading(b.env.T("Turns"), fmt.Sprint(len(b.state.turns)), width))
	}
	for y, line := range lines {
		c.Line(0, y, line...)
	}
	b.drawTurns(c.Sub(0, len(lines), width, height-len(lines)))
}

func heading(title, aside string, width int) ui.Line {
	return widget.Spread(ui.Line{ui.Strong(theme.Text, title)}, ui.Line{ui.Ink(theme.Muted, aside)}, width)
}

func figureLine(label, value string, width int) ui.Line {
	return widget.Spread(ui.Line{ui.Ink(theme.Muted, label)}, ui.Line{ui.Ink(theme.Muted, value)}, width)
}

func (b *sidebar) context(width int) []ui.Line {
	usage, percent := b.state.usage, b.state.contextPercent()
	filled, colour := (width*percent+99)/100, theme.Primary
	if fullness(percent) != theme.Muted {
		colour = fullness(percent)
	}
	used := "" // there is no window until there is a model
	if usage.ContextWindow > 0 {
		used = amount(usage.ContextTokens) + " / " + amount(usage.ContextWindow)
	}
	lines := []ui.Line{
		heading(b.env.T("Context"), used, width),
		{ui.Ink(colour, strings.Repeat("━", filled)), ui.Ink(theme.Faint, strings.Repeat("─", width-filled))},
	}
	figure := func(label, value string, known bool) {
		if known {
			lines = append(lines, figureLine(label, value, width))
		}
	}
	spent := usage.Session
	figure(b.env.T("Tokens in"), amount(spent.Input), spent.Input > 0)
	figure(b.env.T("Of those, cached"), amount(spent.CacheRead), spent.CacheRead > 0)
	figure(b.env.T("Tokens out"), amount(spent.Output), spent.Output > 0)
	figure(b.env.T("Cost"), dollars(spent.Cost), spent.Cost > 0)
	return lines
}

// tasks leaves out finished ones from the top, and then late ones, if rows are short.
func (b *sidebar) tasks(width, rows int) []ui.Line {
	todos := b.state.todos
	progress := fmt.Sprintf("%d/%d", ports.TodoView{Todos: todos}.Completed(), len(todos))
	lines := []ui.Line{heading(b.env.T("Tasks"), progress, width)}
	for len(todos) > rows && todos[0].Status == ports.TodoCompleted {
		todos = todos[1:]
	}
	for _, todo := range todos[:min(rows, len(todos))] {
		line := ui.Line{ui.Ink(theme.Faint, "○ "), ui.Ink(theme.Text, todo.Content)}
		switch todo.Status {
		case ports.TodoCompleted:
			line = ui.Line{ui.Ink(theme.Success, "✓ "), ui.Ink(theme.Muted, todo.Content)}
		case ports.TodoInProgress:
			line = ui.Line{ui.Ink(theme.Primary, "● "), ui.Strong(theme.Text, todo.Content)}
		case ports.TodoPending:
		}
		lines = append(lines, line.Truncate(width))
	}
	return lines
}

func (b *sidebar) drawTurns(c ui.Canvas) {
	width, height := c.Size()
	turns := b.state.turns
	b.back = max(0, min(b.back, len(turns)-height))
	turns = turns[:len(turns)-b.back]
	turns = turns[max(0, len(turns)-height):]
	c.OnMouse(func(m ui.Mouse) bool {
		switch m.Action {
		case ui.WheelUp:
			b.back++
		case ui.WheelDown:
			b.back--
		case ui.Press:
			if m.Y < len(turns) {
				b.jump(turns[m.Y].number)
			}
		default:
		}
		return true
	})
	for y, t := range turns {
		digits := len(fmt.Sprint(turns[len(turns)-1].number))
		line := ui.Line{ui.Ink(theme.Faint, fmt.Sprintf("%*d ", digits, t.number)), ui.Ink(theme.Muted, t.label)}
		c.Line(0, y, line.Truncate(width)...)
	}
}
