package chat

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"icode/adapters/tui/action"
	"icode/adapters/tui/composer"
	"icode/adapters/tui/details"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/domain/commands"
	"icode/ports"
)

const retryKey, skipKey, openKey = "f5", "ctrl+x", "f6"

// table is everything that the user can ask for. A new screen adds one entry. An
// entry without Help places a shared command, and gives it the chat's keys or screen.
func (s *Screen) table() action.Table {
	return s.withShared(slices.Concat(
		s.sessionActions(), s.archiveActions(), s.changeActions(), s.runtimeActions(),
		s.editorActions(), s.turnActions(), s.subAgentActions(), s.viewActions(),
		s.themeActions(), s.settingsActions(), s.languageActions(), s.buddyActions(),
		s.guideActions(), s.programActions(),
	))
}

func (s *Screen) sessionActions() action.Table {
	return action.Table{
		{
			Name: "new", Help: "Start a new session, and keep this one",
			More:     "The agent, approval mode and directory carry over, and so does a model that you switched to.",
			Disabled: s.needsIdle, Run: plain(s.startNew),
		},
		{
			Name: "sessions", Keys: []string{"f1"}, Footer: "Sessions", Help: "Browse, resume and delete sessions",
			Disabled: s.needsIdle, Run: plain(s.browse),
		},
		{
			Name: "resume", Usage: "[id]", Help: "Go back to the latest chat",
			More:     "It takes the latest other chat of this directory, or else of any. With an id, or the start of one, it takes that session.",
			Disabled: s.needsIdle, Run: s.resume,
		},
		{Name: "rename", Run: s.unlessAlone("rename", s.askForTitle)},
		{
			Name: "clear", Help: "Delete this session, and start another",
			More:     "It asks first. Files that the session changed stay as they are.",
			Disabled: s.needsIdleSession, Run: plain(s.confirmClear),
		},
		{Name: "compact"},
	}
}

func (s *Screen) runtimeActions() action.Table {
	return action.Table{
		{
			Keys: []string{"shift+tab"}, Yields: true, Footer: "Mode", Help: "Go to the next of manual, auto and plan mode",
			Disabled: s.needsSession, Run: plain(s.cycleMode),
		},
		{Name: "approval", Arguments: modeArguments, Run: s.chooseMode},
		{Name: "model", Sessionless: true, Run: s.switchModel},
		{Name: "effort", Arguments: s.effortArguments, Run: s.unlessAlone("effort", s.pickEffort)},
		{Name: "agent", Sessionless: true, Run: s.agentCommand},
		{Name: "rebuild"},
		{Name: "prompt"},
		{Name: "setup", Help: "Set up a model", Disabled: s.needsIdle, Run: plain(s.setUp)},
		{
			Name: "chdir", Aliases: []string{"cd"}, Usage: "[path]", Help: "Change the working directory",
			More:     "The conversation is kept, and instructions and skills are read again. Without a path it offers recent directories.",
			Disabled: s.needsIdle, Run: s.chdir,
		},
		{Name: "runtime", Run: func(string) { s.showDetails(details.Model) }},
	}
}

func (s *Screen) turnActions() action.Table {
	return action.Table{
		{Keys: []string{"esc"}, Yields: true, Help: "Take queued text back, or interrupt", Run: plain(s.escape)},
		{
			Keys: []string{"ctrl+b"}, Help: "Interrupt the turn",
			Disabled: unless(func() bool { return s.state.running }, "No turn is running."), Run: plain(s.interrupt),
		},
		{
			Name: "retry", Keys: []string{retryKey},
			Disabled: unless(s.canRetry, "The last turn did not fail, and was not interrupted."), Run: s.retry,
		},
		{
			Name: "skip", Keys: []string{skipKey}, Help: "End a countdown now",
			Disabled: unless(s.transcript.CanSkip, "Nothing is counting down."), Run: func(string) { s.do(ports.Skip{}) },
		},
	}
}

func (s *Screen) viewActions() action.Table {
	return action.Table{
		{
			Name: "copy", Usage: "[what]", Help: "Copy messages to the clipboard",
			More:      "Alone, it copies the agent's last message. A number takes that many, as in /copy 3 or /copy user 2, and /copy agent all takes every one.",
			Arguments: copyArguments, Run: s.copy,
		},
		{Name: "find", Usage: "[text]", Keys: []string{"ctrl+s"}, Help: "Search the conversation", Run: s.transcript.Search},
		{
			Name: "turns", Help: "Jump to an earlier turn",
			Disabled: unless(func() bool { return len(s.state.turns) > 0 }, "There is no turn yet."), Run: plain(s.pickTurn),
		},
		{Name: "fold", Help: "Collapse or expand all tool calls", Run: plain(s.transcript.ToggleFold)},
		{
			Name: "open", Keys: []string{openKey}, Help: "Open or close one tool call, group or thought",
			More: "Up and Down move a cursor through the conversation, and Enter opens what it is on.", Run: plain(s.browseCalls),
		},
		{Name: "verbose", Keys: []string{"f3"}, Help: "Show or shorten reasoning and tool output", Run: plain(s.transcript.ToggleDetail)},
		{Name: "sidebar", Keys: []string{"ctrl+g"}, Footer: "Sidebar", Help: "Show or hide the sidebar", Run: plain(s.sidebar.toggle)},
	}
}

func (s *Screen) programActions() action.Table {
	return action.Table{
		{
			Name: "man", Usage: "[command]", Help: "List commands and keys, or explain one",
			Arguments: s.manArguments, Run: s.man,
		},
		{Keys: []string{"ctrl+c"}, Yields: true, Help: "Drop the draft, or interrupt; twice to leave", Run: plain(s.breakOff)},
		{Keys: []string{"ctrl+z"}, Help: "Suspend to the shell", Run: plain(s.terminal.Suspend)},
		{Name: "exit", Aliases: []string{"quit"}, Keys: []string{"ctrl+q"}, Footer: "Quit", Help: "Leave icode", Run: plain(s.quit)},
		{Keys: []string{"ctrl+d"}, Yields: true, Help: "Leave, if the draft is empty", Run: plain(s.quit)},
	}
}

func plain(run func()) func(string) { return func(string) { run() } }

func unless(possible func() bool, why ui.Msg) func() ui.Msg {
	return func() ui.Msg {
		if possible() {
			return ""
		}
		return why
	}
}

func (s *Screen) needsIdle() ui.Msg {
	if s.state.running {
		return "Wait for the turn to end, or interrupt it with Esc."
	}
	return ""
}

// needsSession lets a command through while a session opens, since it will wait for that.
func (s *Screen) needsSession() ui.Msg {
	if !s.state.isOpen() && s.link.idle() {
		return "No session is open. Set a model up with /setup."
	}
	return ""
}

func (s *Screen) needsIdleSession() ui.Msg { return cmp.Or(s.needsSession(), s.needsIdle()) }

// command is a click that stands for a slash command.
func (s *Screen) command(name string) func() {
	return func() {
		if a, found := s.actions.Named(name); found {
			a.Try(s.env, "")
		}
	}
}

// commands is the table as the composer completes it.
func (s *Screen) commands() (commands []composer.Command) {
	for _, a := range s.actions {
		if a.Name == "" {
			continue
		}
		command := composer.Command{Name: a.Name, Aliases: a.Aliases, Help: s.env.T(a.Help), Disabled: s.env.T(a.WhyNot())}
		if a.Arguments != nil {
			command.Arguments = func() (items []composer.Item) {
				for _, argument := range a.Arguments() {
					items = append(items, composer.Item{Name: argument.Value, Detail: s.env.T(argument.Help)})
				}
				return items
			}
		}
		commands = append(commands, command)
	}
	return commands
}

func (s *Screen) skills() (items []composer.Item) {
	for _, skill := range s.state.runtime.Skills {
		items = append(items, composer.Item{Name: skill.Name, Detail: skill.Description})
	}
	for _, saved := range s.state.runtime.Commands {
		if _, builtin := s.actions.Named(saved.Name); builtin {
			saved.Name = commands.Prefix + saved.Name
		}
		items = append(items, composer.Item{Name: saved.Name, Detail: strings.TrimSpace(saved.Hint + "  " + saved.Description), Saved: true})
	}
	return items
}

func (s *Screen) manArguments() (arguments []action.Argument) {
	for _, a := range s.actions {
		if a.Name != "" {
			arguments = append(arguments, action.Argument{Value: a.Name, Help: a.Help})
		}
	}
	return arguments
}

func (s *Screen) pickTurn() {
	var options []widget.Option
	for _, t := range slices.Backward(s.state.turns) {
		number := strconv.Itoa(t.number)
		options = append(options, widget.Option{Value: number, Label: number + "  " + t.label})
	}
	widget.Pick(s.env, widget.Picking{Title: s.env.T("Turns"), Options: options, Chosen: func(value string) {
		number, _ := strconv.Atoi(value) // it is one of those above
		s.transcript.JumpToTurn(number)
	}})
}

func (s *Screen) browseCalls() {
	if !s.transcript.Browse() {
		s.env.Toast(ui.Info, s.env.T("There is nothing to open yet."))
	}
}
