package composer

import (
	"slices"
	"strings"
)

func (d Deps) commands() []Command {
	if d.Commands == nil {
		return nil
	}
	return d.Commands()
}

// command finds the built-in command that a word such as "/quit" names.
func (d Deps) command(word string) (Command, bool) {
	if name, slashed := strings.CutPrefix(strings.ToLower(word), "/"); slashed {
		for _, command := range d.commands() {
			if command.Name == name || slices.Contains(command.Aliases, name) {
				return command, true
			}
		}
	}
	return Command{}, false
}

func (d Deps) isCommand(text string) bool {
	name, _, _ := strings.Cut(text, " ")
	_, found := d.command(name)
	return found
}
