package agent

import (
	"slices"

	"icode/ports"
)

// NewWarnings returns what is wrong in the configuration now, and in more, less
// what the user has been told. A sub-agent leaves that to its caller.
func (a *Agent) NewWarnings(more ...ports.Warning) []ports.Warning {
	if a.isSubAgent() {
		return nil
	}
	all := slices.Concat(a.Config.Warnings(), more)
	if ofCommands := a.commandWatch.warnings.Load(); ofCommands != nil {
		all = append(all, *ofCommands...)
	}
	return a.kit.unsaid(all)
}
