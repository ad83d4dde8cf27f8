package approval

import (
	"path"
	"slices"
	"strings"

	"icode/ports"
)

// bans refuses the commands that the user's deny rules or the agent's shell filter forbid.
type bans struct{ *location }

// checkDenied refuses a command that a deny rule matches, or might once it is expanded.
func (b bans) checkDenied(words []ports.Word) {
	for _, rule := range b.DenyCommands {
		fields := splitAt(rule, " \t'\"")
		switch {
		case len(fields) == 0:
		case words[0].Unknown:
			b.deny("the name of the program %s is computed, so the user's deny rules cannot be checked; spell it out", brief(words[0].Text))
		case b.denies(fields, words):
			b.deny("the user's rule %q denies it", rule)
		}
	}
}

// mayStart reports whether a word may start the program that a rule names.
func (b bans) mayStart(word, pattern string) bool {
	program, pattern := ports.ProgramName(word), ports.ProgramName(pattern)
	return wildcard(pattern, program) || b.windows != "" && isOneOf(pattern, aliasesOf(program))
}

// denies reports whether a rule matches a command. The shell's own commands ignore case on Windows.
func (b bans) denies(rule []string, words []ports.Word) bool {
	if !b.mayStart(words[0].Text, rule[0]) {
		return false
	}
	if b.windows == "" || !isOwnCommand(ports.ProgramName(words[0].Text)) {
		return argumentsMatch(rule[1:], words[1:])
	}
	args := slices.Clone(words[1:])
	for i, arg := range args {
		args[i].Text = strings.ToLower(arg.Text)
	}
	return argumentsMatch(strings.Fields(strings.ToLower(strings.Join(rule[1:], " "))), args)
}

// argumentsMatch finds a rule's options anywhere, and its other words first and in order.
func argumentsMatch(fields []string, args []ports.Word) bool {
	var operands []string
	for _, field := range fields {
		switch {
		case field == "*":
		case !isOption(field):
			operands = append(operands, field)
		case !givesOption(args, field):
			return false
		}
	}
	// reached[n] says that the first n operands can have matched by now.
	reached := make([]bool, len(operands)+1)
	reached[0] = true
	skippable := false // the word may be the value of an option
	for _, arg := range args {
		if arg.Unknown && slices.Contains(reached, true) || reached[len(operands)] {
			return true
		}
		for n := len(operands); n >= 0; n-- {
			reached[n] = reached[n] && (skippable || isOption(arg.Text)) || n > 0 && reached[n-1] && wildcard(operands[n-1], arg.Text)
		}
		skippable = isOption(arg.Text)
	}
	return reached[len(operands)]
}

// givesOption also finds -rf in "-fr" and in "-r -f".
func givesOption(args []ports.Word, option string) bool {
	var letters []byte
	for _, arg := range args {
		name, _, _ := strings.Cut(arg.Text, "=")
		if arg.Unknown || wildcard(option, arg.Text) || option == name {
			return true
		}
		if isOption(arg.Text) && !strings.HasPrefix(arg.Text, "--") {
			letters = append(letters, arg.Text[1:]...)
		}
	}
	return !strings.HasPrefix(option, "--") && strings.Trim(option[1:], string(letters)) == ""
}

func (b bans) filterCommand(words []ports.Word) {
	filter, program := b.Filter, words[0]
	matches := func(pattern string) bool {
		line := strings.Join(texts(words), " ")
		return !anyUnknown(words) && (wildcard(pattern, line) || pattern == line+" *")
	}
	isProgram := func(listed string) bool { return ports.ProgramName(listed) == ports.ProgramName(program.Text) }
	switch name := path.Base(program.Text); {
	case len(filter.Programs) == 0:
	case len(filter.Patterns) > 0 && !slices.ContainsFunc(filter.Patterns, matches):
		b.deny("the agent's profile allows only these commands, spelled out: %s", strings.Join(filter.Patterns, ", "))
	case filter.Blacklist && (program.Unknown || slices.ContainsFunc(filter.Programs, isProgram)):
		b.deny("the agent's shell filter forbids %s", brief(name))
	case !filter.Blacklist && (program.Unknown || !slices.Contains(filter.Programs, name) && !slices.Contains(filter.Programs, program.Text)):
		b.deny("the agent's shell filter does not allow %s, only %s", brief(name), strings.Join(filter.Programs, ", "))
	}
}

func (b bans) filterSyntax(subshells, redirections bool) {
	if b.Filter.NoSubshells && subshells {
		b.deny("the agent's shell filter forbids subshells and substitutions")
	}
	if b.Filter.NoRedirections && redirections {
		b.deny("the agent's shell filter forbids redirections")
	}
}

// unreadable is for a line whose commands cannot be told, so no rule against them can be checked.
func (b bans) unreadable(why string) {
	b.doubt("%s", why)
	if len(b.DenyCommands)+len(b.DenyPaths)+len(b.Filter.Programs) > 0 {
		b.deny("%s, so the user's rules cannot be checked; write it more plainly", why)
	}
}
