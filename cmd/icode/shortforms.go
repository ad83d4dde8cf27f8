package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"icode/ports"
)

// spellOut names the command of a line that has none: run where it has -p, and else
// the chat. A first word that looks like a command is never taken for a prompt.
func spellOut(args []string) ([]string, error) {
	var names []string
	for _, command := range allCommands() {
		names = append(names, command.name)
	}
	if len(args) == 0 || slices.Contains(names, args[0]) {
		return args, nil
	}
	if regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9_-]*$`).MatchString(args[0]) {
		return nil, fmt.Errorf("unknown command %.40q%s", args[0], cmp.Or(ports.DidYouMean(args[0], names),
			`; to open the chat with a task, put its words in quotes, or write: icode chat "task"`))
	}
	flags := args
	if end := slices.Index(args, "--"); end >= 0 {
		flags = args[:end]
	}
	if slices.ContainsFunc(flags, regexp.MustCompile(`^(--print|-[cq]*p[cq]*)$`).MatchString) {
		return slices.Concat([]string{"run"}, args), nil
	}
	return args, nil
}
