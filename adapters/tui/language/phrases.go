package language

import (
	"fmt"
	"strconv"
	"strings"

	"icode/adapters/tui/ui"
)

// phrasePrefix sets the translations of phrases apart, so that a tool named like a button keeps its name.
const phrasePrefix = "call: "

// Phrase translates the verb or the outcome of a tool call. The core writes those
// in English and stores them, so they are recognised here, with %d for each number.
// Any other text, such as the name of an MCP tool, is returned as it is.
func Phrase(c ui.Catalogue, text string) string {
	const digits = "0123456789"
	shape, rest := "", text
	var numbers []any
	for at := strings.IndexAny(rest, digits); at >= 0; at = strings.IndexAny(rest, digits) {
		after := strings.TrimLeft(rest[at:], digits)
		n, _ := strconv.Atoi(rest[at : len(rest)-len(after)]) // what it gets wrong fails the comparison below
		shape, rest, numbers = shape+rest[:at]+"%d", after, append(numbers, n)
	}
	message := ui.Msg(phrasePrefix + shape + rest)
	if c.T(message) == string(message) || fmt.Sprintf(shape+rest, numbers...) != text {
		return text
	}
	return c.T(message, numbers...)
}

// Reason translates the usual reasons for an approval. A part that it does not know stays as it is.
func Reason(c ui.Catalogue, text string) string {
	parts := strings.Split(text, "; ")
	for i, part := range parts {
		parts[i] = reason(c, part)
	}
	return strings.Join(parts, "; ")
}

func reason(c ui.Catalogue, text string) string {
	for _, message := range []ui.Msg{
		"it asks to run outside the sandbox",
		"plan mode allows only reading",
		"`%s` is not known to be read-only",
		"it writes %s, outside the repository",
		"it writes %s, in a folder that is not in a Git repository",
		"it writes %s",
		"it contacts %s",
		"it types into %s",
		"it uses %s, which cannot be checked",
		"the agent needs approval for %s",
		"%s does not say what it changes",
		"%s shows the environment, which may hold secrets",
		"%s may hold secrets",
		"a change to %s could later run unasked",
	} {
		before, after, names := strings.Cut(string(message), "%s")
		rest, starts := strings.CutPrefix(text, before)
		switch name, ends := strings.CutSuffix(rest, after); {
		case !names && text == before:
			return c.T(message)
		case names && starts && ends:
			return c.T(message, name)
		}
	}
	return text
}
