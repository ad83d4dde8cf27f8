// Package question puts a session's questions to the user: approvals, plans and
// the agent's own forms. A Queue takes the events and shows one Card at a time.
package question

import (
	"time"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// AsideKey sets an approval or a plan aside, and brings it back.
const AsideKey = "ctrl+l"

// typingPause is how long the keyboard must rest before a card listens to it.
const typingPause = 350 * time.Millisecond

// Deps is how answers reach the session. Only Answer is needed.
type Deps struct {
	Answer func(ports.Answer)
	// Interrupt cancels the turn.
	Interrupt func()
	// TypeAhead gets the text that was meant for the draft and came as a card opened.
	TypeAhead func(ui.Input)
	// Settings gives the values in force, and must not wait for the disk.
	Settings func() ports.Settings
	// Workflow marks the questions of a run, which are written in Markdown and have no place in the chat.
	Workflow bool
}

// Card is one question on the screen.
type Card struct {
	env      ui.Env
	deps     Deps
	question ports.Question
	dialog   widget.Dialog
	// refresh brings the dialog up to date with the question and what was entered.
	refresh func()
	// dock moves the card into the chat, if there is a place for it there.
	dock func()
	// setAside takes the card off the screen until it is asked for. It is nil outside a Queue.
	setAside func()
	waiting  int // how many questions stand behind it

	listensAt   time.Time
	cancelFrame func()
	answered    bool
}

// New makes the card for a question. It is drawn as a dialog on the whole screen.
func New(env ui.Env, question ports.Question, deps Deps) *Card {
	c := &Card{env: env, deps: deps, question: question, cancelFrame: func() {}}
	switch {
	case question.Approval != nil:
		c.refresh = newApproval(c).refresh
	case question.Plan != nil:
		c.refresh = newPlan(c).refresh
	default:
		c.refresh = newForm(c).refresh
	}
	c.dialog.Body.Focus(true)
	c.guard()
	return c
}

// Revise takes a new state of the same question, and keeps what was typed.
func (c *Card) Revise(question ports.Question) {
	if question.Approval != nil && question.Approval.Review != c.question.Approval.Review {
		c.guard() // a key already on its way was pressed without this news
	}
	c.question = question
}

func (c *Card) guard() { c.listensAt = c.env.Now().Add(typingPause) }

// Height is the number of rows that it would like in the chat.
func (c *Card) Height(width int) int { return c.dialog.Height(width) }

// Draw implements ui.Widget.
func (c *Card) Draw(canvas ui.Canvas) {
	c.refresh()
	c.dialog.Aside = c.aside()
	if wait := c.listensAt.Sub(c.env.Now()); wait > 0 {
		c.dialog.Hints = nil // the keys are offered once they work
		c.drawAgain(wait)
	}
	c.dialog.Draw(canvas)
	canvas.OnMouse(func(m ui.Mouse) bool { return m.Action == ui.Press && c.env.Now().Before(c.listensAt) })
}

func (c *Card) aside() ui.Span {
	aside := ui.Ink(theme.Muted, c.question.Agent)
	if c.waiting > 0 {
		aside.Text += " · " + c.env.T("%d more waiting", c.waiting)
	}
	if c.question.Deadline.IsZero() {
		return aside
	}
	left, unit, phrase := max(0, c.question.Deadline.Sub(c.env.Now())), time.Minute, ui.Msg("%d min left")
	if left <= time.Minute {
		unit, phrase, aside.Style.Fg = time.Second, ui.Msg("%d s left"), theme.Warning
	}
	aside.Text += " · " + c.env.T(phrase, int((left+unit-1)/unit))
	if left > 0 {
		c.drawAgain((left-1)%unit + 1)
	}
	return aside
}

// drawAgain asks for a frame, in place of the last request. Only Draw calls it,
// so a card that has left the screen stops asking.
func (c *Card) drawAgain(after time.Duration) {
	c.cancelFrame()
	c.cancelFrame = c.env.After(after, func() {})
}

// Handle implements ui.Widget.
func (c *Card) Handle(input ui.Input) bool {
	if name := widget.KeyName(input); (name == "ctrl+b" || name == "ctrl+c") && c.deps.Interrupt != nil {
		c.deps.Interrupt()
		return true
	}
	if c.env.Now().Before(c.listensAt) {
		c.typeAhead(input)
		return true
	}
	c.refresh()
	if c.dialog.Handle(input) {
		return true
	}
	if isText(input) { // someone is still writing, and has not seen the card
		c.typeAhead(input)
		return true
	}
	return false
}

// typeAhead waits for another pause, and saves the text for the draft.
func (c *Card) typeAhead(input ui.Input) {
	c.guard()
	if c.deps.TypeAhead != nil && (isText(input) || widget.KeyName(input) == "backspace") {
		c.deps.TypeAhead(input)
	}
}

func isText(input ui.Input) bool {
	key, isKey := input.(ui.Key)
	return !isKey || key.Text != ""
}

func (c *Card) answer(answer ports.Answer) {
	if !c.answered {
		c.answered, answer.QuestionID = true, c.question.ID
		c.deps.Answer(answer)
	}
}

// readChat is the hint that sets the card aside.
func (c *Card) readChat() widget.Hint {
	return widget.Hint{Key: AsideKey, Label: c.env.T("read the chat"), Do: c.setAside}
}

// withInterrupt adds the hint for ending the whole turn.
func (c *Card) withInterrupt(hints ...widget.Hint) []widget.Hint {
	if c.deps.Interrupt == nil {
		return hints
	}
	return append(hints, widget.Hint{Key: "ctrl+b", Label: c.env.T("interrupt"), Do: c.deps.Interrupt})
}
