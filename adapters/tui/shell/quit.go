package shell

import (
	"time"

	"icode/adapters/tui/action"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
)

// secondPress is how long a first Ctrl+C waits for the one that leaves.
const secondPress = 2 * time.Second

// quitter leaves or suspends the program.
type quitter struct {
	env      ui.Env
	terminal Terminal
	// stop drops the draft or interrupts the turn, and reports whether there was either.
	stop func() bool
	// loss says what leaving would end, or "".
	loss func() string

	leaving bool // Ctrl+C was pressed a moment ago
}

func (q *quitter) actions() action.Table {
	return action.Table{
		{
			Keys:   []string{"ctrl+c"},
			Yields: true,
			Help:   "Drop the draft, or interrupt; twice to leave",
			Run:    action.Plain(q.stopOrLeave),
		},
		{
			Keys: []string{"ctrl+z"},
			Help: "Suspend to the shell",
			Run:  action.Plain(q.terminal.Suspend),
		},
		{
			Name:    "exit",
			Aliases: []string{"quit"},
			Keys:    []string{"ctrl+q"},
			Footer:  "Quit",
			Spare:   5,
			Help:    "Leave icode",
			Run:     action.Plain(q.terminal.Leave),
		},
		{
			Keys:   []string{"ctrl+d"},
			Yields: true,
			Help:   "Leave, if the draft is empty",
			Run:    action.Plain(q.terminal.Leave),
		},
	}
}

func (q *quitter) stopOrLeave() {
	if q.stop() {
		return
	}
	if q.leaving {
		q.terminal.Leave()
		return
	}
	q.leaving = true
	q.env.After(secondPress, func() { q.leaving = false })
	q.env.Toast(ui.Info, q.env.T("Press Ctrl+C again to leave."))
}

func (q *quitter) offerToLeave() {
	if q.loss() != "" {
		q.terminal.Leave() // which asks about that
		return
	}
	widget.Confirm(q.env, widget.Confirmation{
		Title:     q.env.T("Leave icode?"),
		Text:      q.env.T("The conversation is saved."),
		Action:    q.env.T("Leave"),
		Risky:     true,
		Confirmed: q.terminal.Leave,
	})
}
