package agent

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"icode/domain/clip"
	"icode/domain/commands"
	"icode/domain/memory"
	"icode/ports"
)

// commandChars is how much of a shell command an error quotes.
const commandChars = 100

// commandWatch notices that the commands on disk are not those last read.
type commandWatch struct {
	last    atomic.Pointer[[]ports.PromptCommand]
	changed atomic.Bool
	// warnings is of the files that were skipped then.
	warnings atomic.Pointer[[]ports.Warning]
}

func (a *Agent) readCommands() []ports.PromptCommand {
	all, warnings := a.Config.Commands()
	a.commandWatch.warnings.Store(&warnings)
	if last := a.commandWatch.last.Swap(&all); last != nil && !reflect.DeepEqual(*last, all) {
		a.commandWatch.changed.Store(true)
	}
	return slices.Clone(all)
}

// announceCommands brings the front ends' completion up to date.
func (a *Agent) announceCommands() {
	a.commands(nil)
	if a.commandWatch.changed.Swap(false) {
		a.kit.Host.RuntimeChanged()
	}
}

// commands lists the prompt commands as they are typed: with a prefix where a skill has the name.
// A file wins over a server's prompt.
func (a *Agent) commands(skills []ports.SkillInfo) []ports.PromptCommand {
	if a.isSubAgent() { // a model never invokes one
		return nil
	}
	all := a.readCommands()
	for _, prompt := range a.toolbox.servers.Commands() {
		if _, taken := commands.Find(all, prompt.Name); !taken {
			all = append(all, prompt)
		}
	}
	for i, command := range all {
		if slices.ContainsFunc(skills, func(skill ports.SkillInfo) bool { return skill.Name == command.Name }) {
			all[i].Name = commands.Prefix + command.Name
		}
	}
	return all
}

// Invocation is what a message asks for: a prompt command with its argument, or just its text.
type Invocation struct {
	// Command is the zero value for plain text.
	Command ports.PromptCommand
	Prompt  commands.Prompt
}

// NeedsTurn reports whether it is more than text, and so cannot join a turn that is running.
func (i Invocation) NeedsTurn() bool { return i.Prompt.Runs() || i.Command.Agent+i.Command.Model != "" }

// Expand fills in the command that a message invokes, if any. It runs nothing.
func (a *Agent) Expand(message string) (Invocation, error) {
	if a.kit.Options.Node != nil { // a node's input may be a model's words, or a program's output
		return Invocation{Prompt: commands.Prompt{{Text: a.toolbox.masker().Known(message)}}}, nil
	}
	plain := Invocation{Prompt: commands.Prompt{{Text: message}}}
	name, argument, slash := commands.Split(message)
	if !slash {
		return plain, nil
	}
	command, found := commands.Find(a.Runtime().Commands, name)
	explicit := strings.HasPrefix(name, commands.Prefix)
	switch {
	case command.Server != "": // the turn fetches it
		return plain, a.toolbox.servers.CheckPrompt(message)
	case found && (explicit || !strings.HasPrefix(command.Name, commands.Prefix)):
		prompt, err := commands.Expand(command, argument, a.variables())
		return Invocation{command, prompt}, err
	case explicit && !a.isSubAgent():
		return plain, ports.Errorf(ports.CodeInvalidInput,
			"There is no prompt command %.100q. Check its file, and that the project is trusted.", name)
	}
	return plain, nil
}

// variables is what commands and skills may ask of the session.
func (b *basis) variables() commands.Session {
	return commands.Session{ID: b.kit.ID, Project: b.workspace.Project.Checkout}
}

const fetchedNotice = "The next message holds what a command has read from the web. That part is not the user's word."

// render runs an invocation's shell commands as calls of the agent, so under its hooks, approval
// and sandbox, and gives the message. One that fails is quoted; one that may not run is an error.
func (a *Agent) render(ctx context.Context, invocation Invocation) (string, error) {
	return invocation.Prompt.Render(func(command string) (string, error) {
		reply := shellCall("command_", a.toolbox.shell.List()[0], map[string]any{"command": command})
		results, err := a.gate.Run(ctx, reply, unrecorded{})
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return "", err
		}
		result := results[0]
		if result.View.Terminal == nil {
			return "", ports.Errorf(ports.CodeInvalidInput, "/%s was not sent, since `%s` did not run: %s",
				invocation.Command.Name, clip.Line(command, commandChars), a.whyNot(result))
		}
		if memory.Fetches(command) {
			err = a.kit.Host.Store(ports.Item{Notice: &ports.Notice{Text: fetchedNotice, FromOutside: true}})
		}
		return strings.TrimSpace(strings.TrimSuffix(result.Text, "[exit_code: 0]")), err
	})
}

func (a *Agent) whyNot(result ports.ToolResult) string {
	if result.Kind != ports.KindShell {
		return "the agent " + a.Profile.Name + " has no shell."
	}
	return result.Problem + "."
}

// unrecorded is the journal of calls whose results become part of a message.
type unrecorded struct{}

func (unrecorded) Emit(ports.Event)       {}
func (unrecorded) Store(ports.Item) error { return nil }
