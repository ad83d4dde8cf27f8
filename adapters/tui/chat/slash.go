package chat

import (
	"context"
	"slices"

	"icode/adapters/tui/action"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/transcript"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// sharedCommands offers and runs the slash commands that every front end has.
type sharedCommands struct {
	env        ui.Env
	state      *State
	conn       *Connection
	transcript *transcript.View
	commands   *commandList
	config     *Config
	table      ports.Slash
}

// addTo completes a table with the shared commands. One that has an entry there
// keeps its keys and its screen, and takes its texts from the shared table.
func (s *sharedCommands) addTo(table action.Table) action.Table {
	for _, command := range s.table.List() {
		i := slices.IndexFunc(table, func(a action.Action) bool { return a.Name == command.Name })
		if i < 0 {
			i, table = len(table), append(table, action.Action{Name: command.Name})
		}
		a := &table[i]
		a.Aliases, a.Usage = command.Aliases, command.Usage
		a.Help, a.More = ui.Msg(command.Help), ui.Msg(command.More)
		a.Disabled = s.whyNot(command, *a)
		if a.Run == nil {
			a.Run = func(argument string) { s.run(command.Name, argument) }
		}
	}
	return table
}

func (s *sharedCommands) whyNot(command ports.SlashCommand, own action.Action) func() ui.Msg {
	return func() ui.Msg {
		if why := s.conn.NeedsSession(); why != "" && !own.Sessionless {
			return why
		}
		if why := s.state.NeedsIdle(); why != "" && command.NeedsIdle {
			return why
		}
		return own.WhyNot()
	}
}

// runOr runs a shared command, or without an argument opens the chat's screen for it.
func (s *sharedCommands) runOr(name string, screen func()) func(string) {
	return func(argument string) {
		if argument == "" {
			screen()
		} else {
			s.run(name, argument)
		}
	}
}

func (s *sharedCommands) run(name, argument string) {
	s.conn.Queue(func(ctx context.Context) func() {
		result, err := s.conn.slash(ctx, s.table, ports.SlashCall{Name: name, Argument: argument})
		if err != nil {
			return func() { s.env.Complain(err) }
		}
		return func() { s.showResult(name, result) }
	})
}

// showResult shows a view in the user's language, and else the command's own text.
func (s *sharedCommands) showResult(name string, result ports.SlashResult) {
	switch view := result.View; {
	case result.Turn != nil, view.Rollback != nil, view.JobStopped: // the session's events show these
	case view.Switched != nil:
		s.config.reread()
	case view.Rebuilt:
		s.transcript.Note(ui.Info, s.env.T("The context is rebuilt from the files on disk. The conversation is kept."))
	case view.Preview != nil:
		widget.ShowText(s.env, s.env.T("Prompt"), previewLayout(s.env, *view.Preview))
	case view.Fork != nil:
		s.offerFork(*view.Fork)
	case view.Exported != "":
		s.transcript.Note(ui.Info, s.env.T("Exported to %s", view.Exported))
	default:
		widget.ShowText(s.env, "/"+name, widget.Paragraph(theme.Text, result.Text))
	}
}

func (s *sharedCommands) offerFork(record ports.SessionRecord) {
	id := ports.ShortID(record.ID)
	widget.Confirm(s.env, widget.Confirmation{
		Title:  s.env.T("Switch to the fork?"),
		Text:   s.env.T("The session was copied as %s. Whichever you leave stays in /sessions.", id),
		Action: s.env.T("Switch"), Decline: s.env.T("Stay"),
		Confirmed: func() { s.commands.run("resume", record.ID) },
	})
}
