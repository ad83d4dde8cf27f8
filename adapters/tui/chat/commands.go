package chat

import (
	"slices"
	"strings"

	"icode/adapters/tui/action"
	"icode/adapters/tui/composer"
	"icode/adapters/tui/ui"
	"icode/domain/commands"
)

// commandList is all that can be asked for in a chat: its own actions, and those of the shell.
type commandList struct {
	env     ui.Env
	state   *State
	actions action.Table
}

// run does what typing a slash command would.
func (l *commandList) run(name, argument string) {
	if a, found := l.actions.Named(name); found {
		a.Try(l.env, argument)
	}
}

// builtin finds the action that a typed name invokes, unless the user's own command or skill keeps the name.
func (l *commandList) builtin(name string) (action.Action, bool) {
	a, found := l.actions.Named(name)
	return a, found && !commands.Keeps(l.state.runtime, a.Cedes, name)
}

// IsOwnCommand reports whether a text is a command for the screen, which gives a session no work.
func (c *Chat) IsOwnCommand(text string) bool {
	name, _, slash := commands.Split(text)
	a, found := c.commands.builtin(name)
	return slash && found && !a.Shared
}

func (l *commandList) isCeded(name string) bool {
	_, found := l.builtin(name)
	return !found
}

// click makes a button of a slash command.
func (l *commandList) click(name string) func() { return func() { l.run(name, "") } }

// completions is the table as the composer completes it.
func (l *commandList) completions() (commands []composer.Command) {
	for _, a := range l.actions {
		if a.Name == "" || l.isCeded(a.Name) {
			continue
		}
		command := composer.Command{
			Name:     a.Name,
			Aliases:  slices.DeleteFunc(slices.Clone(a.Aliases), l.isCeded),
			Help:     l.env.T(a.Help),
			Disabled: l.env.T(a.WhyNot()),
		}
		if a.Arguments != nil {
			command.Arguments = func() (items []composer.Item) {
				for _, argument := range a.Arguments() {
					items = append(items, composer.Item{Name: argument.Value, Detail: l.env.T(argument.Help)})
				}
				return items
			}
		}
		commands = append(commands, command)
	}
	return commands
}

func (l *commandList) skills() (items []composer.Item) {
	for _, skill := range l.state.runtime.Skills {
		items = append(items, composer.Item{Name: skill.Name, Detail: skill.Description})
	}
	for _, saved := range l.state.runtime.Commands {
		if _, builtin := l.builtin(saved.Name); builtin {
			saved.Name = commands.Prefix + saved.Name
		}
		detail := strings.TrimSpace(saved.Hint + "  " + saved.Description)
		items = append(items, composer.Item{Name: saved.Name, Detail: detail, Saved: true})
	}
	return items
}
