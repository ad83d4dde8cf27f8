package approval

import (
	"slices"
	"strings"

	"icode/ports"
)

// foreign does what can be done for a line that is not parsed.
func (s *shell) foreign(name, text string) {
	if isWindowsShell(name) {
		s.doubt("it is more than plain %s commands, so it cannot be checked", name)
	} else {
		s.doubt("%s commands cannot be checked", name)
	}
	s.filterSyntax(strings.ContainsAny(text, "(`"), strings.ContainsAny(text, "<>"))
	for _, words := range roughCommands(text) {
		s.filterCommand(words)
	}
	s.guessLine(text)
}

// roughCommands splits a line at punctuation.
func roughCommands(text string) (commands [][]ports.Word) {
	for _, segment := range splitAt(text, ";|&(){}\r\n") {
		var words []ports.Word
		for _, field := range splitAt(segment, " \t\"'<>,") {
			words = append(words, ports.Word{Text: field})
		}
		if len(words) > 0 {
			commands = append(commands, words)
		}
	}
	return commands
}

// guessLine applies the rules to all that a line may run or name.
func (s *shell) guessLine(text string) {
	commands := roughCommands(text)
	if s.windows != "" { // these may stand inside a word, as in n^pm or @npm, and change nothing
		commands = append(commands, roughCommands(without(text, "^`\"'@"))...)
		s.files(s.windowsFiles(slices.Concat(append(commands, inQuotes(text))...)), writing)
	}
	for _, words := range commands {
		s.guess(words)
	}
}

// inQuotes finds the words that may be paths with spaces.
func inQuotes(text string) (words []ports.Word) {
	for _, quote := range []string{`"`, "'"} {
		for i, part := range strings.Split(text, quote) {
			if i%2 == 1 {
				words = append(words, ports.Word{Text: part})
			}
		}
	}
	return words
}

// guess applies the rules to words of which any may start a command or name a file.
func (s *shell) guess(words []ports.Word) {
	for i := range words {
		if i == 0 || !words[i].Unknown {
			s.checkDenied(words[i:min(i+maxWrapping, len(words))])
		}
	}
	s.files(words, writing)
}
