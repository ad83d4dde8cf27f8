package chat

import (
	"cmp"
	"time"

	"icode/adapters/tui/question"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/ports"
)

const (
	queueShowing = 3
	// slowCommand is how long a turn runs before it offers to move a command to the background.
	slowCommand = 2 * time.Second
)

// activity is the rows above the composer: what the turn is at, and what waits for it.
type activity struct {
	env       ui.Env
	state     *State
	questions *question.Queue
	agents    *subAgents
	commands  *commandList

	ticking bool // a frame of the spinner is due
}

func (a *activity) lines(width int) []ui.Line {
	if !a.state.Running {
		return nil
	}
	since := max(0, a.env.Now().Sub(a.state.started))
	head := ui.Line{ui.Spinner(a.env.Now()), ui.Ink(theme.Text, " "+a.doing())}
	hint := a.env.T("Esc interrupts")
	if len(a.state.queue) > 0 {
		hint = a.env.T("Esc takes queued text back")
	}
	if key := a.commands.actions.KeyLabel("skip"); key != "" && a.state.commanding() && since >= slowCommand {
		hint += " · " + a.env.T("%s moves it to the background", key)
	}
	tail := ui.Ink(theme.Faint, "  "+elapsed(since)+" · "+hint)
	if a.waits() {
		head, tail = ui.Line{ui.Ink(theme.Warning, "● "+a.env.T("Waiting for you"))}, ui.Span{}
	}
	if a.questions.IsAside() {
		tail = ui.Ink(theme.Muted, "  "+a.env.T("%s answers · /diff shows the changes", ui.KeyLabel(question.AsideKey)))
	}
	lines := []ui.Line{append(head.Truncate(width-ui.Width(tail.Text)), tail)}
	queue := a.state.queue
	if hidden := len(queue) - queueShowing; hidden > 1 {
		lines = append(lines, ui.Line{ui.Ink(theme.Faint, "  "+a.env.T("%d more queued", hidden))})
		queue = queue[hidden:]
	}
	for _, message := range queue {
		text := cmp.Or(firstLine(message.Text), a.env.N(len(message.Images), "%d image", "%d images"))
		line := ui.Line{ui.Ink(theme.Secondary, "› "+a.env.T("Queued")+"  "), ui.Ink(theme.Muted, text)}
		lines = append(lines, line.Truncate(width))
	}
	return lines
}

// waits reports whether the turn needs a person.
func (a *activity) waits() bool { return a.questions.Asking() || a.agents.paused() != "" }

// phase says in a word whether the chat works, waits or is done. It is "" if none of that applies.
// The usual tick and cross hold the byte 0x9C, at which some terminals end a title.
func (a *activity) phase() string {
	switch outcome := a.state.last.Outcome; {
	case a.state.Running && a.waits():
		return "● " + a.env.T("Waiting for you")
	case a.state.Running:
		return "… " + a.env.T("Working")
	case outcome == ports.TurnOK:
		return "√ " + a.env.T("Done")
	case outcome == ports.TurnFailed:
		return "× " + a.env.T("Failed")
	}
	return ""
}

func (a *activity) doing() string {
	if a.state.compacting {
		return a.env.T("Compacting conversation")
	}
	for _, todo := range a.state.todos {
		if todo.Status == ports.TodoInProgress && todo.ActiveForm != "" {
			return todo.ActiveForm
		}
	}
	return a.env.T("Working")
}

// animate keeps the spinner turning, but not while the turn waits for a person.
func (a *activity) animate() {
	if a.state.Running && !a.questions.Asking() && !a.ticking {
		a.ticking = true
		a.env.After(ui.SpinnerStep, func() { a.ticking = false })
	}
}
