package chat

import (
	"context"
	"slices"

	"icode/adapters/tui/action"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// withShared adds the commands that every front end has. One that the chat lists
// itself keeps its place, its keys and its screen.
func (s *Screen) withShared(table action.Table) action.Table {
	for _, command := range s.deps.Slash.List() {
		i := slices.IndexFunc(table, func(a action.Action) bool { return a.Name == command.Name })
		if i < 0 {
			i, table = len(table), append(table, action.Action{Name: command.Name})
		}
		a := &table[i]
		a.Aliases, a.Usage, a.Help, a.More = command.Aliases, command.Usage, ui.Msg(command.Help), ui.Msg(command.More)
		a.Disabled = s.whyNot(command, *a)
		if a.Run == nil {
			a.Run = func(argument string) { s.runSlash(command.Name, argument) }
		}
	}
	return table
}

func (s *Screen) whyNot(command ports.SlashCommand, own action.Action) func() ui.Msg {
	return func() ui.Msg {
		if why := s.needsSession(); why != "" && !own.Sessionless {
			return why
		}
		if why := s.needsIdle(); why != "" && command.NeedsIdle {
			return why
		}
		return own.WhyNot()
	}
}

// unlessAlone runs a shared command, or without an argument opens the chat's screen for it.
func (s *Screen) unlessAlone(name string, screen func()) func(string) {
	return func(argument string) {
		if argument == "" {
			screen()
		} else {
			s.runSlash(name, argument)
		}
	}
}

func (s *Screen) runSlash(name, argument string) {
	s.link.queue(func(ctx context.Context) func() {
		result, err := s.link.slash(ctx, s.deps.Slash, ports.SlashCall{Name: name, Argument: argument})
		if err != nil {
			return func() { s.complain(err) }
		}
		return func() { s.showResult(name, result) }
	})
}

// showResult shows a view in the user's language, and else the command's own text.
func (s *Screen) showResult(name string, result ports.SlashResult) {
	switch view := result.View; {
	case result.Turn != nil, view.Rollback != nil: // the session's events show these
	case view.Switched != nil:
		s.reread()
	case view.Rebuilt:
		s.transcript.Note(ui.Info, s.env.T("The context is rebuilt from the files on disk. The conversation is kept."))
	case view.Preview != nil:
		widget.ShowText(s.env, s.env.T("Prompt"), s.previewLayout(*view.Preview))
	case view.Fork != nil:
		s.offerFork(*view.Fork)
	case view.Exported != "":
		s.transcript.Note(ui.Info, s.env.T("Exported to %s", view.Exported))
	default:
		widget.ShowText(s.env, "/"+name, widget.Paragraph(theme.Text, result.Text))
	}
}
