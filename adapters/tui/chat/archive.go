package chat

import (
	"icode/adapters/tui/action"
	"icode/adapters/tui/details"
	"icode/adapters/tui/widget"
	"icode/ports"
)

func (s *Screen) archiveActions() action.Table {
	needsTurn := unless(func() bool { return len(s.state.turns) > 0 }, "There is no turn yet.")
	return action.Table{
		{Name: "fork", Disabled: needsTurn},
		{Name: "export", Disabled: needsTurn},
		{Name: "usage", Run: plain(s.showUsage)},
	}
}

func (s *Screen) offerFork(record ports.SessionRecord) {
	widget.Confirm(s.env, widget.Confirmation{
		Title:  s.env.T("Switch to the fork?"),
		Text:   s.env.T("The session was copied as %s. Whichever you leave stays in /sessions.", ports.ShortID(record.ID)),
		Action: s.env.T("Switch"), Decline: s.env.T("Stay"),
		Confirmed: func() { s.resume(record.ID) },
	})
}

func (s *Screen) showUsage() {
	details.NewUsage(s.env, func() (ports.UsageTotals, ports.Usage) { return s.state.usage, s.state.last.Usage }).Open(s.env)
}
