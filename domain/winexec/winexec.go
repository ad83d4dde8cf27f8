// Package winexec says how to start a program on Windows, where each gets one line of text and splits
// it by rules of its own. Those of cmd, of batch files and of Git Bash are not the usual ones.
package winexec

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"icode/ports"
)

const (
	// commandVariable carries a command past the splitting of a line.
	commandVariable = "CHRYS_COMMAND"
	// maxCmdCharacters is a little less than cmd takes.
	maxCmdCharacters = 8000
)

// Launch is what to ask of the system.
type Launch struct {
	Program string
	Args    []string
	// Line, if set, is the whole command line, in place of Args with the usual quotes.
	Line string
	Env  []string
}

// Plan keeps the arguments of a program, given by its full path, as they are. System is the system32 folder.
func Plan(system, program string, args []string) (Launch, error) {
	extension := strings.ToLower(path.Ext(strings.TrimRight(program, ". ")))
	switch name := ports.ProgramName(program); {
	case extension == ".cmd" || extension == ".bat":
		return batch(system, program, args)
	case name == "cmd":
		return cmd(system, program, args)
	case name == "bash":
		return bash(program, args), nil
	}
	return Launch{Program: program, Args: args}, nil
}

// batch starts cmd itself, which Windows would do with no regard for cmd's operators and variables.
func batch(system, script string, args []string) (Launch, error) {
	words := []string{quoted(script)}
	for _, arg := range args {
		if strings.ContainsAny(arg, "\r\n") {
			return Launch{}, errors.New("an argument of a .cmd or .bat program cannot hold a line break; pass it in a file")
		}
		words = append(words, quotedIfNeeded(arg))
	}
	// An empty part of %cd% after each percent sign keeps it from starting a variable's name.
	line := strings.ReplaceAll(strings.Join(words, " "), "%", "%%cd:~,%")
	program := system + `\cmd.exe`
	return Launch{Program: program, Line: fmt.Sprintf(`"%s" /d /e:on /v:off /s /c "%s"`, program, line)}, nil
}

// cmd runs what follows /c, with its output in UTF-8. A cmd keeps the code page that
// it started with, so one sets the page and a second runs the command.
func cmd(system, program string, args []string) (Launch, error) {
	at := slices.IndexFunc(args, func(arg string) bool { return strings.EqualFold(arg, "/c") })
	if at < 0 || at == len(args)-1 {
		return Launch{Program: program, Args: args}, nil
	}
	command := cmdCommand(args[at+1:])
	if len([]rune(command)) > maxCmdCharacters {
		return Launch{}, errors.New("the command is too long for cmd; put it in a file and run that")
	}
	switches := slices.Clone(args[:at])
	if !slices.Contains(switches, "/s") {
		switches = append(switches, "/s")
	}
	// Both have their full paths, since cmd looks in the working directory first.
	line := fmt.Sprintf(`"%[1]s" /d /v:on /s /c ""%[2]s\chcp.com" 65001 <nul >nul & "%[1]s" %[3]s /c "!%[4]s!""`,
		program, system, strings.Join(switches, " "), commandVariable)
	return Launch{Program: program, Line: line, Env: []string{commandVariable + "=" + command}}, nil
}

// cmdCommand takes one argument for a line as typed. Of several, as in `cmd /c npx server URL`,
// only one that is nothing but an operator is one.
func cmdCommand(args []string) string {
	if len(args) == 1 {
		return args[0]
	}
	words := slices.Clone(args)
	for i, word := range words {
		if !slices.Contains([]string{"&", "&&", "|", "||", "<", ">", ">>", "2>", "2>&1", ">nul", "2>nul"}, word) {
			words[i] = quotedIfNeeded(word)
		}
	}
	return strings.Join(words, " ")
}

// bash hands a command over in a variable. On the command line, Git Bash would halve its
// backslashes, and so run something else than was approved.
func bash(program string, args []string) Launch {
	last := len(args) - 1
	if last < 1 || args[last-1] != "-c" && !slices.Equal(args[max(last-2, 0):last], []string{"-c", "--"}) {
		return Launch{Program: program, Args: args}
	}
	run := fmt.Sprintf(`eval "unset %[1]s; $%[1]s"`, commandVariable)
	return Launch{
		Program: program, Args: append(slices.Clone(args[:last]), run), Env: []string{commandVariable + "=" + args[last]},
	}
}

// quotedIfNeeded leaves a plain word bare, since batch files compare their arguments quotes and all.
func quotedIfNeeded(arg string) string {
	special := func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune(`#$*+-./:?@\_`, c)
	}
	if arg == "" || strings.ContainsFunc(arg, special) {
		return quoted(arg)
	}
	return arg
}

// quoted doubles a quote, since cmd knows no \" and would read what follows as operators.
// Backslashes before a quote are doubled for the program behind the batch file.
func quoted(arg string) string {
	parts := strings.Split(arg, `"`)
	for i, part := range parts {
		parts[i] += part[len(strings.TrimRight(part, `\`)):]
	}
	return `"` + strings.Join(parts, `""`) + `"`
}
