package acp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	sdk "github.com/coder/acp-go-sdk"

	prompts "icode/domain/commands"
	"icode/ports"
)

// command is a slash command. One without a hint takes no argument.
type command struct {
	name, help, hint string
	run              func(*session, context.Context, string) (later, error)
}

func commands() []command {
	return []command{
		{"approval", "Show or switch the approval mode", "manual, auto, plan or bypass", switches(optionMode)},
		{"model", "Show or switch the model", "a profile, or provider/model-id", switches(optionModel)},
		{"effort", "Show or switch how hard the model thinks", "an effort, or default", switches(optionEffort)},
		{"agent", "Show or switch the agent", "an agent's name", switches(optionAgent)},
		{"compact", "Summarise the conversation to make room", "what to keep above all", (*session).compact},
		{"rollback", "Go back to before an earlier turn", "N, to N or undo", (*session).rollbackCommand},
		{"diff", "Show what the agent has changed in files", "a turn's number", (*session).diffCommand},
		{"retry", "Take up the last turn again", "", (*session).retry},
		{"rename", "Name this session", "a title", (*session).rename},
		{"rebuild", "Rebuild the context from the agent's files, and keep the conversation", "", (*session).rebuild},
		{"fork", "Copy this session", "", (*session).fork},
		{"export", "Save the conversation as Markdown or JSON", "a file", (*session).export},
		{"usage", "Show tokens, cache hits and cost", "", (*session).showUsage},
		{"reload", "Read the settings and the agent's profile again", "", (*session).rebuild},
		{"prompt", "Show the bound prompt, the changes on disk and the last request", "", (*session).showPrompt},
		{"runtime", "Show what the agent has loaded", "", (*session).showRuntime},
	}
}

// findCommand leaves any other prompt to the core, which knows the skills.
func findCommand(prompt ports.Prompt) (found command, argument string, ok bool) {
	text := strings.TrimSpace(prompt.Text)
	if !strings.HasPrefix(text, "/") || len(prompt.Images) > 0 {
		return found, "", false
	}
	name := text[1:]
	if end := strings.IndexFunc(name, unicode.IsSpace); end >= 0 {
		name, argument = name[:end], strings.TrimSpace(name[end:])
	}
	for _, command := range commands() {
		if strings.EqualFold(command.name, name) && (argument == "" || command.hint != "") {
			return command, argument, true
		}
	}
	return found, "", false
}

func (s *session) offerCommands(runtime ports.Runtime) {
	list := commands()
	for _, skill := range runtime.Skills {
		if !slices.ContainsFunc(list, func(c command) bool { return c.name == skill.Name }) {
			list = append(list, command{name: skill.Name, help: skill.Description, hint: "what to do"})
		}
	}
	for _, saved := range runtime.Commands {
		if slices.ContainsFunc(list, func(c command) bool { return c.name == saved.Name }) {
			saved.Name = prompts.Prefix + saved.Name
		}
		list = append(list, command{name: saved.Name, help: saved.Description, hint: cmp.Or(saved.Hint, "arguments")})
	}
	offered := each(list, func(c command) sdk.AvailableCommand {
		available := sdk.AvailableCommand{Name: c.name, Description: c.help}
		if c.hint != "" {
			available.Input = &sdk.AvailableCommandInput{Unstructured: &sdk.UnstructuredCommandInput{Hint: c.hint}}
		}
		return available
	})
	s.update(sdk.SessionUpdate{AvailableCommandsUpdate: &sdk.SessionAvailableCommandsUpdate{AvailableCommands: offered}})
}

// answer ends a command's prompt with words that the model never sees.
func (s *session) answer(text string) (later, error) {
	s.write(ports.PartText, text)
	return func() (any, error) { return s.conclude(ports.TurnEnded{}) }, nil
}

func switches(option string) func(*session, context.Context, string) (later, error) {
	return func(s *session, ctx context.Context, value string) (later, error) {
		if value != "" {
			if err := s.choose(ctx, option, value); err != nil {
				return nil, err
			}
		}
		options := s.choices(s.snapshot().Info).options()
		chosen := options[slices.IndexFunc(options, func(o sdk.SessionConfigOption) bool { return string(o.Select.Id) == option })].Select
		text := fmt.Sprintf("%s: `%s`", chosen.Name, chosen.CurrentValue)
		if value == "" {
			text += "\n\n" + listed("Choices", *chosen.Options.Ungrouped, func(o sdk.SessionConfigSelectOption) string { return string(o.Value) })
		}
		return s.answer(text)
	}
}

func (s *session) retry(ctx context.Context, _ string) (later, error) {
	return s.takeTurn(ctx, ports.Retry{})
}

func (s *session) compact(ctx context.Context, focus string) (later, error) {
	return s.takeTurn(ctx, ports.Compact{Focus: focus})
}

func (s *session) rename(ctx context.Context, title string) (later, error) {
	if err := s.do(ctx, ports.Rename{Title: title}); err != nil {
		return nil, err
	}
	return s.answer("Title: " + s.snapshot().Info.Title)
}

func (s *session) rebuild(ctx context.Context, _ string) (later, error) {
	if _, err := s.reload(ctx, none{}); err != nil {
		return nil, err
	}
	return s.answer("The settings and the agent's profile were read again.")
}

func (s *session) showRuntime(context.Context, string) (later, error) {
	now := s.snapshot()
	runtime := now.Runtime
	return s.answer(fmt.Sprintf("%s on %s, with %d of %d tokens in use.\n\n", now.Info.AgentLabel, now.Info.ModelLabel, now.Usage.ContextTokens, now.Usage.ContextWindow) +
		listed("Tools", runtime.Tools, toolName) +
		listed("Skills", runtime.Skills, skillName) +
		listed("Instructions", runtime.Memory, func(path string) string { return path }) +
		listed("Hooks", runtime.Hooks, func(hook ports.HookInfo) string { return hook.ID }) +
		listed("MCP servers", runtime.Servers, func(server ports.ServerInfo) string { return server.Name + " (" + string(server.State) + ")" }) +
		listed("Skipped", runtime.Skipped, func(file ports.SkippedFile) string { return file.Path + ": " + file.Reason }))
}

// listed is a paragraph of names, or nothing.
func listed[T any](heading string, list []T, name func(T) string) string {
	if len(list) == 0 {
		return ""
	}
	return heading + ": `" + strings.Join(each(list, name), "`, `") + "`\n\n"
}
