// Package commands holds the rules for prompt commands: which one a message
// invokes, and how its arguments are filled in.
package commands

import (
	"slices"
	"strings"
	"unicode"

	"icode/ports"
)

// Prefix reaches a command whose name a skill or a built-in command has too.
const Prefix = "command:"

// Split takes a message apart into the name after its slash, in lower case, and the rest.
func Split(message string) (name, argument string, ok bool) {
	name, ok = strings.CutPrefix(strings.TrimSpace(message), "/")
	if end := strings.IndexFunc(name, unicode.IsSpace); end >= 0 {
		name, argument = name[:end], strings.TrimSpace(name[end:])
	}
	return strings.ToLower(name), argument, ok
}

// IsName reports whether what follows a slash has the shape of a command. A path has not.
func IsName(name string) bool { return name != "" && !strings.ContainsAny(name, "/.*") }

// Find looks a command up by its name, with or without Prefix. A slash may stand for the colon after a folder.
func Find(all []ports.PromptCommand, name string) (ports.PromptCommand, bool) {
	name = strings.ReplaceAll(strings.TrimPrefix(strings.ToLower(name), Prefix), "/", ":")
	if qualified, ok := strings.CutPrefix(name, "mcp__"); ok { // Claude Code's name for a server's prompt
		name = strings.Replace(qualified, "__", ":", 1)
	}
	if i := slices.IndexFunc(all, func(c ports.PromptCommand) bool { return strings.TrimPrefix(c.Name, Prefix) == name }); i >= 0 {
		return all[i], true
	}
	return ports.PromptCommand{}, false
}

// Words splits an argument at spaces. A quote groups words only where it opens
// one and is closed, so that an apostrophe is just a letter.
func Words(argument string) (words []string) {
	for rest := strings.TrimSpace(argument); rest != ""; {
		var word string
		word, rest = CutWord(rest)
		words = append(words, word)
	}
	return words
}

// CutWord gives the first of the Words of a text that starts with one, and the text from the second on.
func CutWord(text string) (word, rest string) {
	if quote := text[:1]; quote == `"` || quote == "'" {
		if word, after, closed := strings.Cut(text[1:], quote); closed {
			return word, strings.TrimSpace(after)
		}
	}
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end], strings.TrimSpace(text[end:])
	}
	return text, ""
}
