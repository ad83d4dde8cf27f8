// Package commands holds the rules for prompt commands: which one a message
// invokes, and how its arguments are filled in.
package commands

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"icode/ports"
)

// Prefix reaches a command whose name a skill or a built-in command has too.
const Prefix = "command:"

// MaxExpandedBytes bounds a prompt whose placeholders repeat a long argument.
const MaxExpandedBytes = 8 << 20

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

// Find looks a command up by its name, with or without Prefix.
func Find(all []ports.PromptCommand, name string) (ports.PromptCommand, bool) {
	name = strings.TrimPrefix(strings.ToLower(name), Prefix)
	if i := slices.IndexFunc(all, func(c ports.PromptCommand) bool { return strings.TrimPrefix(c.Name, Prefix) == name }); i >= 0 {
		return all[i], true
	}
	return ports.PromptCommand{}, false
}

// Expand fills in the placeholders in one pass, so that an argument stays as typed.
// An argument that no placeholder takes is appended.
func Expand(command ports.PromptCommand, argument string) (string, error) {
	pattern := regexp.MustCompile(`\$\{(?:KIKI|KIMI|CLAUDE)_SKILL_DIR\}|\$ARGUMENTS\[\d+\]|\$\w+`)
	words, placed, size := Words(argument), false, 0
	text := pattern.ReplaceAllStringFunc(command.Body, func(match string) string {
		name := match[1:]
		if name[0] == '{' {
			return filepath.Dir(command.Path)
		}
		index, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(name, "ARGUMENTS["), "]"))
		if err != nil {
			index = slices.Index(command.Arguments, name)
		}
		value := ""
		switch {
		case name == "ARGUMENTS":
			value = argument
		case index < 0, index >= len(words) && unicode.IsDigit(rune(name[0])): // such as $HOME, or a price
			return match
		case index < len(words):
			value = words[index]
		}
		if placed, size = true, size+len(value); size > MaxExpandedBytes {
			return ""
		}
		return value
	})
	if size > MaxExpandedBytes {
		return "", ports.Node{File: command.Path}.Errorf("with this argument the prompt is over %d MiB; put the material in a file and name that", MaxExpandedBytes>>20)
	}
	if !placed && argument != "" {
		text += "\n\nARGUMENTS: " + argument
	}
	return text, nil
}

// Words splits an argument at spaces. A quote groups words only where it opens
// one and is closed, so that an apostrophe is just a letter.
func Words(argument string) (words []string) {
	for rest := strings.TrimSpace(argument); rest != ""; rest = strings.TrimSpace(rest) {
		if quote := rest[:1]; quote == `"` || quote == "'" {
			if word, after, closed := strings.Cut(rest[1:], quote); closed {
				words, rest = append(words, word), after
				continue
			}
		}
		end := strings.IndexFunc(rest, unicode.IsSpace)
		if end < 0 {
			end = len(rest)
		}
		words, rest = append(words, rest[:end]), rest[end:]
	}
	return words
}
