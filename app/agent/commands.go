package agent

import (
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"icode/domain/commands"
	"icode/ports"
)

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
	if a.commands(nil); a.commandWatch.changed.Swap(false) {
		a.kit.Host.RuntimeChanged()
	}
}

// commands lists the prompt commands as they are typed: with a prefix where a skill has the name.
func (a *Agent) commands(skills []ports.SkillInfo) []ports.PromptCommand {
	if a.isSubAgent() { // a model never invokes one
		return nil
	}
	all := a.readCommands()
	for i, command := range all {
		if slices.ContainsFunc(skills, func(skill ports.SkillInfo) bool { return skill.Name == command.Name }) {
			all[i].Name = commands.Prefix + command.Name
		}
	}
	return all
}

// Expand gives the prompt of the command that a message invokes, or else the message.
func (a *Agent) Expand(message string) (string, error) {
	name, argument, slash := commands.Split(message)
	if !slash {
		return message, nil
	}
	command, found := commands.Find(a.Runtime().Commands, name)
	explicit := strings.HasPrefix(name, commands.Prefix)
	switch {
	case found && (explicit || command.Name == name):
		return commands.Expand(command, argument)
	case explicit && !a.isSubAgent():
		return "", ports.Errorf(ports.CodeInvalidInput, "There is no prompt command %.100q. Check its file, and that the project is trusted.", name)
	}
	return message, nil
}
