package settings

import (
	"encoding/json"
	"slices"
	"strings"

	"icode/ports"
)

// MentionsGuard reports whether text that cannot be understood may have been meant to set a guard.
func MentionsGuard(text string) bool {
	var live strings.Builder
	// Without its zero bytes, UTF-16 spells the same words.
	for line := range strings.Lines(strings.ToLower(strings.ReplaceAll(text, "\x00", ""))) {
		isComment := strings.HasPrefix(strings.TrimLeft(line, " \t\ufeff"), "#")
		if !isComment || strings.Contains(strings.TrimSpace(line), "\r") {
			live.WriteString(line)
		}
	}
	missing := func(word string) bool { return !strings.Contains(live.String(), word) }
	return slices.ContainsFunc(Schema(), func(f Field) bool {
		return f.GuardWords != "" && !slices.ContainsFunc(strings.Fields(f.GuardWords), missing)
	})
}

// meansGuard reports whether an unknown key is a guard that is misspelt or misplaced.
func meansGuard(value ports.Node) bool {
	content, err := json.Marshal(value.JSONValue())
	if err == nil && !value.IsScalar() && MentionsGuard(string(content)) {
		return true
	}
	if field, err := Lookup(meant(value.Key)); err == nil {
		return field.GuardWords != ""
	}
	return MentionsGuard(value.Key)
}

// runTogether spots a list written without its brackets or its spaces, which
// would be one rule that matches nothing.
func runTogether(value ports.Node) bool {
	text := strings.TrimSpace(value.Text)
	return value.IsScalar() && !strings.HasPrefix(text, "[") &&
		(strings.Contains(text, ",") || strings.HasPrefix(text, "-"))
}
