// Package dashboard is the screen of all the sessions that are open in the process.
// It lists them by what they are at, shows the end of one, puts their questions and
// starts tasks. It keeps no state of theirs: each frame reads the chats afresh.
package dashboard

import (
	"slices"
	"strings"

	"icode/adapters/tui/action"
	"icode/adapters/tui/chat"
	"icode/adapters/tui/composer"
	"icode/adapters/tui/question"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
)

// Session is an entry of the list.
type Session struct {
	*chat.Chat
	// Unseen says that its turn ended while the user was elsewhere.
	Unseen bool
}

// Task is the first message of a new session.
type Task struct {
	composer.Submission
	InWorktree bool
}

// Deps is what the dashboard asks of the shell.
type Deps struct {
	// Sessions lists at least one, oldest first.
	Sessions func() []Session
	// Current is the chat that the user came from. Tasks run as its session does.
	Current     func() *chat.Chat
	Open, Close func(*chat.Chat)
	// Start ends in a call of Started or of Restore.
	Start func(Task)
	// Task is what the field for a task needs, but for Submit.
	Task     composer.Deps
	UserHome string
}

// Screen is a ui.Widget.
type Screen struct {
	env  ui.Env
	deps Deps
	list *list
	task *composer.Composer
	// card has the keyboard while the selected session's question is being answered.
	card *question.Card

	inWorktree bool // of the task that is being submitted
	measuring  bool
	ticking    bool // a frame of the spinners is due
}

// New makes the screen. It does no I/O.
func New(env ui.Env, deps Deps) *Screen {
	s := &Screen{env: env, deps: deps}
	s.list = &list{env: env, open: deps.Open, moved: func() { s.card = nil }}
	deps.Task.Submit = func(draft composer.Submission) bool {
		task := Task{Submission: draft, InWorktree: s.inWorktree}
		s.inWorktree = false
		deps.Start(task)
		return true
	}
	s.task = composer.New(env, deps.Task)
	return s
}

// Select moves the cursor to a session.
func (s *Screen) Select(c *chat.Chat) { s.list.choose(c) }

// Selected is the session under the cursor as of the last frame.
func (s *Screen) Selected() *chat.Chat { return s.list.selected }

// Started shows a new task's session, unless the user is answering another.
func (s *Screen) Started(c *chat.Chat) {
	if s.card == nil {
		s.Select(c)
	}
}

// Restore hands back a task for which no session could be opened.
func (s *Screen) Restore(task Task) { s.task.Restore(task.Submission) }

// Draft is the task that has been typed and not started.
func (s *Screen) Draft() string { return s.task.Text() }

// refresh reads the sessions, and drops a card whose question has closed.
func (s *Screen) refresh() {
	s.list.update(s.deps.Sessions())
	if s.card != nil && !s.Selected().Questions.Refresh(s.card) {
		s.card = nil
	}
}

// Handle implements ui.Widget.
func (s *Screen) Handle(input ui.Input) bool {
	s.refresh()
	name := widget.KeyName(input)
	shared, isShared := s.deps.Current().Actions().ForKey(name)
	if isShared && slices.Contains([]string{"dashboard", "next", "sessions", "new", "help", "exit"}, shared.Name) {
		shared.Try(s.env, "")
		return true
	}
	if s.card != nil {
		return s.card.Handle(input)
	}
	if s.task.Active() {
		return s.task.Handle(input)
	}
	if a, bound := s.actions().ForKey(name); bound {
		a.Try(s.env, "")
		return true
	}
	// In a task of several lines, the arrows move the caret.
	if !strings.Contains(s.task.Text(), "\n") && s.list.handle(name) {
		return true
	}
	return s.task.Handle(input)
}

// actions are the keys that apply now, in the footer's order.
func (s *Screen) actions() action.Table {
	key := func(name string, label ui.Msg, spare int, run func()) action.Action {
		return action.Action{Keys: []string{name}, Footer: label, Spare: spare, Run: action.Plain(run)}
	}
	selected := s.Selected()
	back := key("esc", "Back", 0, func() { s.deps.Open(s.deps.Current()) })
	if s.task.Text() != "" {
		return action.Table{
			key("enter", "Start", 0, func() { s.submit(false) }),
			key("ctrl+t", "Start in a worktree", 0, func() { s.submit(true) }),
			key("ctrl+c", "Clear", 1, func() { s.task.SetText("") }),
			back,
		}
	}
	table := action.Table{key("enter", "Open", 0, func() { s.deps.Open(selected) })}
	if s.list.nextWaiting() != nil {
		table = append(table, key("tab", "Answer", 0, s.answer))
	}
	if selected.State.Running {
		table = append(table, key("ctrl+b", "Interrupt", 2, selected.Interrupt))
	}
	return append(table, key("ctrl+x", "Close", 1, func() { s.deps.Close(selected) }), back)
}

func (s *Screen) submit(inWorktree bool) {
	s.inWorktree = inWorktree
	s.task.Handle(ui.Key{Name: "enter"})
}

// answer puts the question of the selected session, or of the next that waits.
func (s *Screen) answer() {
	c := s.list.nextWaiting()
	s.Select(c)
	s.card = c.Questions.Copy(s.env, func() { s.deps.Open(c) }, func() { s.card = nil })
	if s.card == nil {
		s.deps.Open(c) // a failed sub-agent is answered in the conversation
	}
}

// measure counts changed lines for one session at a time.
func (s *Screen) measure() {
	for _, r := range s.list.rows {
		if !s.measuring {
			s.measuring = r.Outline.Measure(s.env, func() { s.measuring = false })
		}
	}
}

// animate keeps the spinners turning.
func (s *Screen) animate(tally chat.Tally) {
	if tally.Working > 0 && !s.ticking {
		s.ticking = true
		s.env.After(ui.SpinnerStep, func() { s.ticking = false })
	}
}
