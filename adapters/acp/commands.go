package acp

import (
	"cmp"
	"context"
	"errors"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"icode/domain/commands"
	"icode/ports"
)

// offerCommands lists the built-in commands, then the skills and the prompt commands.
func (s *session) offerCommands(runtime ports.Runtime) {
	var list []sdk.AvailableCommand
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
	for _, command := range s.server.Slash.List() {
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
	s.update(sdk.SessionUpdate{AvailableCommandsUpdate: &sdk.SessionAvailableCommandsUpdate{AvailableCommands: list}})
}

// runCommand answers a prompt with a command's turn, or with words that the model never sees.
func (s *session) runCommand(ctx context.Context, call ports.SlashCall) (later, error) {
	result, err := s.server.Slash.Run(ctx, s.core, call)
	switch {
	case err != nil:
		return nil, err
	case result.Turn != nil:
		return s.takeTurn(ctx, result.Turn)
	case result.Aside != nil:
		return s.answerAside(ctx, result.Aside), nil
	case result.View.Rollback != nil:
		s.tellRollback(*result.View.Rollback)
	}
	s.tellChanges()
	s.write(ports.PartText, result.Text)
	return func() (any, error) { return s.conclude(ports.TurnEnded{}) }, nil
}

func (s *session) answerAside(ctx context.Context, aside ports.Aside) later {
	return func() (any, error) {
		answer, err := aside(ctx)
		if errors.Is(err, context.Canceled) {
			return s.conclude(ports.TurnEnded{Outcome: ports.TurnInterrupted})
		} else if err != nil {
			return nil, err
		}
		s.tellChanges()
		s.write(ports.PartText, answer)
		return s.conclude(ports.TurnEnded{})
	}
}
