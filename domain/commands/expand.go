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

const (
	// MaxExpandedBytes bounds a prompt whose placeholders repeat a long argument.
	MaxExpandedBytes = 8 << 20
	maxShellCommands = 32
	// shellSyntax is what could end a word or start a command in one of the shells.
	shellSyntax = "'\"`$;&|<>(){}%\n\r“”‘’"
)

// Prompt is a command's text with its placeholders filled in, and its shell commands yet to run.
type Prompt []Part

// Part is text, or a shell command that stands for its output.
type Part struct {
	Text  string
	Shell bool
}

// Runs reports whether the prompt has a shell command.
func (p Prompt) Runs() bool {
	return slices.ContainsFunc(p, func(part Part) bool { return part.Shell })
}

// String spells the shell commands as they are written in a file.
func (p Prompt) String() string {
	text, _ := p.Render(func(command string) (string, error) { return "!`" + command + "`", nil })
	return text
}

// Render puts in the place of each shell command, in order, what run returns for it.
func (p Prompt) Render(run func(command string) (string, error)) (string, error) {
	var text strings.Builder
	for _, part := range p {
		if part.Shell {
			output, err := run(part.Text)
			if err != nil {
				return "", err
			}
			part.Text = output
		}
		text.WriteString(part.Text)
	}
	return text.String(), nil
}

// Session is what a command or a skill may ask of the session that uses it.
type Session struct {
	ID, Project string
}

// Variables fills in those that mean the same in a command and in a skill. Path is its file.
func (s Session) Variables(path string) *strings.Replacer {
	dir := filepath.Dir(path)
	return strings.NewReplacer(
		"${CLAUDE_SKILL_DIR}", dir, "${KIKI_SKILL_DIR}", dir, "${KIMI_SKILL_DIR}", dir,
		"${CLAUDE_SESSION_ID}", s.ID, "${CLAUDE_PROJECT_DIR}", s.Project)
}

// Expand finds the shell commands and then fills in the placeholders, in one pass, so that
// an argument stays as typed and is never run. An argument that no placeholder takes is appended.
func Expand(command ports.PromptCommand, argument string, session Session) (Prompt, error) {
	prompt := Parse(command.Body)
	if len(prompt) > 2*maxShellCommands+1 {
		return nil, ports.Node{File: command.Path}.Errorf("it runs more than %d commands; join some", maxShellCommands)
	}
	f := filler{PromptCommand: command, argument: argument, words: Words(argument)}
	f.highest, f.variables = highestNumber(command.Body), session.Variables(command.Path)
	for i, part := range prompt {
		prompt[i].Text = f.fill(part)
	}
	if !f.placed && argument != "" {
		prompt = append(prompt, Part{Text: "\n\nARGUMENTS: " + argument})
	}
	return prompt, f.err
}

// Parse cuts a body at each !`command` that starts a word, and each block that opens with ```!.
func Parse(body string) (prompt Prompt) {
	pattern := regexp.MustCompile("(?ms)^```![ \t]*\n(.+?)\n```[ \t]*$|(?:^|[ \t])!`([^`\n]+)`")
	from := 0
	for _, at := range pattern.FindAllStringSubmatchIndex(body, -1) {
		start, command := at[0], at[2:4]
		if command[0] < 0 {
			start, command = at[4]-len("!`"), at[4:6]
		}
		prompt = append(prompt, Part{Text: body[from:start]}, Part{Text: body[command[0]:command[1]], Shell: true})
		from = at[1]
	}
	return append(prompt, Part{Text: body[from:]})
}

func highestNumber(body string) (highest int) {
	for _, match := range regexp.MustCompile(`\$(\d)\b`).FindAllStringSubmatch(body, -1) {
		highest = max(highest, int(match[1][0]-'0'))
	}
	return highest
}

type filler struct {
	ports.PromptCommand
	argument  string
	words     []string
	highest   int
	variables *strings.Replacer

	placed bool
	size   int
	err    error
}

func (f *filler) fill(part Part) string {
	pattern := regexp.MustCompile(`\$\{\w+\}|\$ARGUMENTS\[\d+\]|\$\w+`)
	return pattern.ReplaceAllStringFunc(part.Text, func(match string) string {
		if f.err != nil {
			return ""
		}
		value, known := f.value(match[1:])
		if !known { // such as $HOME, or a price
			return f.variables.Replace(match)
		}
		f.placed, f.size = true, f.size+len(value)
		at := ports.Node{File: f.Path}
		switch {
		case f.size > MaxExpandedBytes:
			f.err = at.Errorf("with this argument the prompt is over %d MiB; put the material in a file and name that",
				MaxExpandedBytes>>20)
			return ""
		case part.Shell && strings.ContainsAny(value, shellSyntax):
			f.err = at.Errorf("%s goes into a shell command, so it cannot be %.60q; "+
				"leave out quotes, line breaks and `$;&|<>(){}%%", match, value)
		}
		return value
	})
}

func (f *filler) value(name string) (value string, known bool) {
	if name == "ARGUMENTS" {
		return f.argument, true
	}
	numbered := unicode.IsDigit(rune(name[0]))
	index, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(name, "ARGUMENTS["), "]"))
	if err != nil {
		index = slices.Index(f.Arguments, name)
	}
	switch {
	case f.Shortcut && numbered:
		return f.shortcutWord(index), index >= 1 && index <= f.highest
	case index >= 0 && index < len(f.words):
		return f.words[index], true
	}
	return "", index >= 0 && !numbered
}

func (f *filler) shortcutWord(number int) string {
	switch {
	case number < 1 || number > len(f.words):
		return ""
	case number == f.highest:
		return strings.Join(f.words[number-1:], " ")
	}
	return f.words[number-1]
}
