package acp

import (
	"cmp"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"icode/domain/commands"
	"icode/ports"
)

// availableCommands lists the built-in commands, then the skills and the prompt commands.
func availableCommands(builtins []ports.SlashCommand, runtime ports.Runtime) (list []sdk.AvailableCommand) {
	offer := func(name, help, hint string) {
		command := sdk.AvailableCommand{Name: name, Description: help}
		if hint != "" {
			command.Input = &sdk.AvailableCommandInput{Unstructured: &sdk.UnstructuredCommandInput{Hint: hint}}
		}
		list = append(list, command)
	}
	taken := func(name string) bool {
		return slices.ContainsFunc(list, func(c sdk.AvailableCommand) bool { return c.Name == name })
	}
	for _, command := range builtins {
		for _, name := range append([]string{command.Name}, command.Aliases...) {
			if !command.ChatOnly && !commands.Keeps(runtime, command.Cedes, name) {
				offer(name, command.Help, command.Hint)
			}
		}
	}
	for _, skill := range runtime.Skills {
		if !taken(skill.Name) {
			offer(skill.Name, skill.Description, "what to do")
		}
	}
	for _, saved := range runtime.Commands {
		if taken(saved.Name) {
			saved.Name = commands.Prefix + saved.Name
		}
		offer(saved.Name, saved.Description, cmp.Or(saved.Hint, "arguments"))
	}
	return list
}
