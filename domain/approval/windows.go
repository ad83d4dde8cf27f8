package approval

import (
	"path"
	"slices"
	"strings"

	"icode/ports"
)

func isWindowsShell(name string) bool { return isOneOf(name, "cmd pwsh powershell") }

// windowsLine judges a line of cmd or PowerShell: by its commands if it is plain, and else by guessing.
func (s *shell) windowsLine(name, text string) {
	s.windows = name
	dialect := ports.DialectPowerShell
	if name == "cmd" {
		dialect = ports.DialectCmd
	}
	script, err := s.Parser.Parse(dialect, text)
	if err != nil {
		s.guesser.foreign(name, text)
		return
	}
	s.bans.filterSyntax(false, strings.Contains(text, "2>"))
	s.filtered = slices.ContainsFunc(script.Commands, func(command ports.SimpleCommand) bool { return command.Piped })
	for _, command := range script.Commands {
		if s.budget--; s.budget < 0 {
			s.bans.unreadable("it is too large")
			return
		}
		s.windowsCommand(command)
	}
}

func (s *shell) windowsCommand(command ports.SimpleCommand) {
	words := command.Words
	name, args := strings.ToLower(words[0].Text), words[1:]
	s.bans.checkDenied(words)
	s.bans.filterCommand(words)
	isEnvironment := func(arg ports.Word) bool { return strings.HasPrefix(strings.ToLower(arg.Text), "env:") }
	if name == "set" && s.windows == "cmd" && len(args) == 0 || slices.ContainsFunc(args, isEnvironment) {
		s.flag("%s shows the environment, which may hold secrets", name)
	}
	own, isBuiltIn := builtInOf(s.windows, name)
	switch {
	case slices.ContainsFunc(words, namesServer):
		s.doubt("it names another machine")
	case isOneOf(name, "cd chdir pushd set-location sl") && len(args) > 0:
		s.enterWindows(args)
		return
	case isBuiltIn && !s.shadowed(name) && s.builtInReads(own, command):
		return
	case !isBuiltIn && s.programReads(name, args):
		return
	default:
		s.unsafeOnWindows(words)
	}
	s.files(s.windowsFiles(args), writing)
	s.guesser.line(strings.Join(texts(words), " ")) // it may start another, as call and Invoke-Expression do
}

func namesServer(word ports.Word) bool {
	_, value, _ := strings.Cut(word.Text, "=")
	return strings.HasPrefix(slashed(word.Text), "//") || strings.HasPrefix(slashed(value), "//")
}

func slashed(text string) string { return strings.ReplaceAll(text, `\`, "/") }

func (s *shell) enterWindows(args []ports.Word) {
	if isOneOf(strings.ToLower(args[0].Text), "/d -path -literalpath") {
		args = args[1:]
	}
	if slices.ContainsFunc(args, func(arg ports.Word) bool { return !isPlainFile(arg.Text) }) {
		s.doubt("the folder that it changes to cannot be told")
	}
	s.enter(s.windowsFiles(args), false, false)
}

// programReads knows the programs that are the same in every shell. Others, such as sort,
// find and curl, are different programs on Windows, or aliases.
func (s *shell) programReads(name string, args []ports.Word) bool {
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
	const portable = "git rg fd go gofmt node npm python python3 py pip pip3 cargo rustc java docker cmake whoami hostname"
	expands := func(arg ports.Word) bool { return arg.Glob || strings.HasPrefix(arg.Text, "~") }
	return isOneOf(name, portable) && !slices.ContainsFunc(args, expands) &&
		!s.shadowed(name) && !s.runsFromHere(name) && !s.redirected(name) && s.readOnly(name, args)
}

// runsFromHere reports whether cmd finds a program in the working directory, where it looks first.
func (s *shell) runsFromHere(name string) bool {
	return s.windows == "cmd" && !strings.ContainsAny(name, `/\`) && s.holdsProgram(".", name)
}

// unsafeOnWindows offers a rule only where the words say all that will run.
func (s *shell) unsafeOnWindows(words []ports.Word) {
	words = slices.Clone(words)
	if s.runsFromHere(words[0].Text) {
		words[0].Text = "./" + words[0].Text // a rule for the installed program is none for this one
	}
	words[0].Text = slashed(words[0].Text)
	for i, word := range words {
		// A batch file, as npm is, may read these as operators, whatever quotes they had.
		words[i].Unknown = word.Glob || strings.ContainsAny(word.Text, "&|<>^%!")
	}
	s.unsafe(words)
}

// windowsFiles spells words as paths, with the home folder and wildcards filled in.
func (l *location) windowsFiles(words []ports.Word) (files []ports.Word) {
	for _, word := range words {
		file := ports.Word{Text: slashed(word.Text), Glob: strings.ContainsAny(word.Text, "*?")}
		for _, home := range []string{"~", "$home", "$env:userprofile", "%userprofile%"} {
			first, _, _ := strings.Cut(file.Text, "/")
			if strings.EqualFold(first, home) && (home != "~" || l.windows != "cmd") {
				file.Home, file.Text = true, file.Text[len(first):]
			}
		}
		files = append(files, l.expand(file)...)
	}
	return files
}

// isPlainFile is false for a pattern, a list, a device, and what PowerShell has besides files, such as env:.
func isPlainFile(text string) bool {
	if len(text) > 1 && isLetter(text[0]) && text[1] == ':' {
		text = text[2:]
	}
	stem, _, _ := strings.Cut(strings.ToLower(path.Base(slashed(text))), ".")
	port := strings.TrimRight(stem, digits)
	isDevice := isOneOf(stem, "con aux prn") || port != stem && isOneOf(port, "com lpt")
	return !strings.ContainsAny(text, "*?[]<>:=,;") && !isDevice
}

// aliasesOf lists the names under which cmd and PowerShell do the same as under this one.
func aliasesOf(program string) string {
	for _, names := range []string{
		"remove-item ri rm del erase rd rmdir", "move-item mi mv move", "copy-item cpi cp copy", "rename-item rni ren rename",
		"mkdir md", "get-content gc cat type", "get-childitem gci ls dir", "stop-process spps kill",
		"invoke-webrequest iwr curl wget", "invoke-restmethod irm", "invoke-expression iex", "start-process saps start",
	} {
		if isOneOf(program, names) {
			return names
		}
	}
	return ""
}

// isOwnCommand tells the commands of cmd and PowerShell from programs, to which -d is not -D.
func isOwnCommand(program string) bool {
	verb, _, isCmdlet := strings.Cut(program, "-")
	return aliasesOf(program) != "" || isCmdlet && isOneOf(verb, "add clear format get invoke new remove restart set stop")
}
