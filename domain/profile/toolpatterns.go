package profile

import (
	"slices"
	"strings"
	"unicode"

	"icode/ports"
)

// meansKind reports whether a name stands for all the tools of a kind.
func meansKind(d *ports.Decoder, name string, kind ports.ToolKind) bool {
	return d.Tools.Meaning(name) == string(kind)
}

func isShell(d *ports.Decoder, name string) bool { return meansKind(d, name, ports.KindShell) }

// limitShell lets an agent run only the commands that match a pattern, and reports
// whether that leaves it any. Two limits cannot be combined, so they leave none.
func limitShell(agent *ports.AgentProfile, patterns []string) bool {
	filter := ports.ShellFilter{NoRedirections: true}
	for _, pattern := range patterns {
		if start, isPrefix := strings.CutSuffix(pattern, ":*"); isPrefix {
			pattern = start + " *"
		}
		program, _, _ := strings.Cut(pattern, " ")
		if program = strings.TrimSuffix(program, "*"); program != "" && !strings.Contains(program, "*") {
			filter.Programs, filter.Patterns = append(filter.Programs, program), append(filter.Patterns, pattern)
		}
	}
	if len(filter.Programs) == 0 || len(agent.ShellFilter.Programs) > 0 {
		return false
	}
	agent.ShellFilter = filter
	return true
}

// denyPart denies the calls of a tool that match a pattern, and reports whether it could.
func denyPart(d *ports.Decoder, agent *ports.AgentProfile, tool, pattern string) bool {
	pattern = strings.TrimSpace(strings.TrimSuffix(pattern, ":*"))
	plain := pattern != "" && !strings.ContainsAny(pattern, "|&;<>$`(){}[]?,\\")
	switch {
	case plain && pattern[0] != '*' && isShell(d, tool):
		agent.Approval.DenyCommands = append(slices.Clip(agent.Approval.DenyCommands), commandRule(pattern))
	case plain && !strings.Contains(pattern, "*") && meansKind(d, tool, ports.KindSubAgent):
		agent.Delegation.Denied = append(slices.Clip(agent.Delegation.Denied), pattern)
	default:
		return false
	}
	return true
}

// commandRule keeps the words that are spelled out, since a rule matches the start of a command.
func commandRule(pattern string) string {
	start, _, wild := strings.Cut(pattern, "*")
	words := strings.Fields(start)
	if last := len(words) - 1; wild && !strings.HasSuffix(start, " ") {
		if words[last] += "*"; last > 0 && !unicode.IsLetter(rune(words[last][0])) {
			words = words[:last] // half an option or a path
		}
	}
	return strings.Join(words, " ")
}
