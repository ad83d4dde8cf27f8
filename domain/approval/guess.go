package approval

import (
	"slices"
	"strings"

	"icode/ports"
)

// guesser judges text whose commands cannot be told apart. It can find fault, and never finds anything safe.
type guesser struct {
	*location
	bans bans
}

// foreign does what can be done for a line that is not parsed.
func (g guesser) foreign(name, text string) {
	if isWindowsShell(name) {
		g.doubt("it is more than plain %s commands, so it cannot be checked", name)
	} else {
		g.doubt("%s commands cannot be checked", name)
	}
	g.bans.filterSyntax(strings.ContainsAny(text, "(`"), strings.ContainsAny(text, "<>"))
	for _, words := range roughCommands(text) {
		g.bans.filterCommand(words)
	}
	g.line(text)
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

// line applies the rules to all that a line may run or name.
func (g guesser) line(text string) {
	commands := roughCommands(text)
	if g.windows != "" { // these may stand inside a word, as in n^pm or @npm, and change nothing
		commands = append(commands, roughCommands(without(text, "^`\"'@"))...)
		g.files(g.windowsFiles(slices.Concat(append(commands, inQuotes(text))...)), writing)
	}
	for _, words := range commands {
		g.words(words)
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

// words applies the rules to words of which any may start a command or name a file.
func (g guesser) words(words []ports.Word) {
	for i := range words {
		if i == 0 || !words[i].Unknown {
			g.bans.checkDenied(words[i:min(i+maxWrapping, len(words))])
		}
	}
	g.files(words, writing)
}

// wrapped is for a wrapper whose options hide where its command starts.
func (g guesser) wrapped(name string, args []ports.Word) {
	var words []ports.Word
	for _, arg := range args {
		if arg.Unknown {
			g.bans.checkDenied([]ports.Word{arg})
		}
		for _, field := range splitAt(arg.Text, " \t\n;&|'\"") {
			words = append(words, ports.Word{Text: field})
		}
	}
	g.words(words)
	if len(g.Filter.Programs) > 0 {
		g.deny("the agent's shell filter cannot tell what %s runs; write it more plainly", brief(name))
	}
}
