package chat

import (
	"context"
	"slices"

	"icode/adapters/tui/action"
	"icode/adapters/tui/details"
	"icode/adapters/tui/markdown"
	"icode/adapters/tui/room"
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
	worktrees  *worktrees
	start      func(Opening)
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
		a.Aliases, a.Cedes, a.Usage = command.Aliases, command.Cedes, command.Usage
		a.Help, a.More = ui.Msg(command.Help), ui.Msg(command.More)
		a.Disabled = s.whyNot(command, *a)
		if a.Run == nil {
			a.Shared, a.Run = true, func(argument string) { s.run(command.Name, argument) }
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
	s.call(ports.SlashCall{Name: name, Argument: argument})
}

func (s *sharedCommands) call(call ports.SlashCall) {
	call.InPerson = true
	s.conn.Queue(func(ctx context.Context) func() {
		result, err := s.conn.slash(ctx, s.table, call)
		if err != nil {
			return func() { s.env.Complain(err) }
		}
		return func() { s.showResult(call, result) }
	})
}

// showResult shows a view in the user's language, and else the command's own text.
func (s *sharedCommands) showResult(call ports.SlashCall, result ports.SlashResult) {
	switch view := result.View; {
	case result.Turn != nil:
		s.transcript.Follow()
	case result.Aside != nil:
		showAside(s.env, call.Argument, result.Aside)
	case view.Context != nil:
		details.NewContext(s.env, *view.Context).Open(s.env)
	case view.Timeline != nil:
		details.NewTimeline(s.env, *view.Timeline).Open(s.env)
	case view.Permissions != nil:
		revoke := func(rule string) { s.run("permissions", "revoke "+rule) }
		details.NewPermissions(s.env, *view.Permissions, revoke).Open(s.env)
	case view.Goals != nil:
		goalViews{s.env}.show(*view.Goals, s.state.Running, s.transcript)
	case view.Check != nil:
		s.transcript.Note(ui.Info, goalViews{s.env}.checkText(*view.Check))
	case view.Trust != nil:
		s.offerTrust(*view.Trust, call.Confirms != "")
	case view.Room != nil:
		room.Open(s.env, view.Room, s.config.Settings)
	case view.Resume != "":
		s.commands.run("resume", view.Resume)
	case view.Memory != nil:
		s.showMemory(*view.Memory)
	case view.Remembered != nil:
		s.noteMemory(*view.Remembered)
	case view.StartWith != "":
		s.startWith(view.StartWith)
	case view.Worktree != nil, view.Applied != nil, view.Try != nil:
		s.worktrees.show(view)
	case view.AddedDir != "":
		s.transcript.Note(ui.Info, s.env.T("%s is in the workspace until this session closes.", view.AddedDir))
	case view.Rebuilt && call.Name == "trust":
		s.noteTrust(call.Confirms != "")
	case view.Rollback != nil, view.JobStopped: // the session's events show these
	case view.Switched != nil:
		s.config.Reread()
	case view.Rebuilt:
		s.transcript.Note(ui.Info, s.env.T("The context is rebuilt from the files on disk. The conversation is kept."))
	case view.Preview != nil:
		widget.ShowText(s.env, s.env.T("Prompt"), previewLayout(s.env, *view.Preview))
	case view.Fork != nil:
		s.offerFork(*view.Fork)
	case view.Exported != "":
		s.transcript.Note(ui.Info, s.env.T("Exported to %s", view.Exported))
	default:
		widget.ShowText(s.env, "/"+call.Name, func(width int) []ui.Line { return markdown.Render(result.Text, width) })
	}
}

// startWith opens a session with a persona, or ports.NoPersona, and its agent.
func (s *sharedCommands) startWith(persona string) {
	launched := s.state.Wanted.Agent
	s.start(Opening{Adjust: func(options *ports.OpenOptions) { options.Persona, options.Agent = persona, launched }})
}

func (s *sharedCommands) offerTrust(review ports.TrustReview, again bool) {
	if again {
		s.env.Toast(ui.Caution, s.env.T("The project's files changed meanwhile. Look at them again."))
	}
	confirm := func() { s.call(ports.SlashCall{Name: "trust", Confirms: review.Digest}) }
	details.NewTrust(s.env, review, confirm).Open(s.env)
}

func (s *sharedCommands) noteTrust(granted bool) {
	s.config.Reread()
	if granted {
		s.transcript.Note(ui.Info, s.env.T("This project is trusted, and what it brings is loaded."))
	} else {
		s.transcript.Note(ui.Info, s.env.T("This project is not trusted any more."))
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
