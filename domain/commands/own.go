package commands

import (
	"slices"
	"strings"

	"icode/ports"
)

// Keeps reports whether the user has a command or a skill of a name, which is one that a built-in command cedes.
func Keeps(runtime ports.Runtime, ceded []string, name string) bool {
	return slices.Contains(ceded, name) && Defined(runtime, name)
}

// Defined reports whether the user has a command or a skill of a name.
func Defined(runtime ports.Runtime, name string) bool {
	_, saved := Find(runtime.Commands, name)
	return saved || slices.ContainsFunc(runtime.Skills, func(skill ports.SkillInfo) bool {
		return strings.EqualFold(skill.Name, name[strings.LastIndexByte(name, ':')+1:]) // also as PLUGIN:NAME
	})
}
