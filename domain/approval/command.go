package approval

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"icode/ports"
)

// maxWrapping is how many wrappers and inner shells deep a command is followed.
const maxWrapping = 16

// shell follows one command line.
type shell struct {
	*location
	gitState
	bans    bans
	guesser guesser
	depth   int
}

func dialectOf(name string) (dialect ports.Dialect, known bool) {
	if isOneOf(name, "sh dash ash ksh") {
		return ports.DialectSh, true
	}
	return ports.DialectBash, isOneOf(name, "bash git_bash zsh")
}

func (r *review) commandLine(call ports.CallInfo, effect ports.Effect) {
	here := &location{review: r, dirs: []string{cmp.Or(effect.Dir, r.Dir)}}
	s := &shell{
		location: here,
		gitState: gitState{gitRisks: map[string][]ports.GitRisk{}},
		bans:     bans{here},
		guesser:  guesser{here, bans{here}},
	}
	s.touch(s.dirs[0], naming)
	if call.Kind != ports.KindShell { // the filter is for the shell tool alone
		r.Filter = ports.ShellFilter{}
	}
	switch dialect, known := dialectOf(call.Tool); {
	case effect.Typed != nil:
		s.typed(*effect.Typed, effect.Target)
	case known || call.Kind != ports.KindShell:
		s.line(dialect, effect.Target)
	case isWindowsShell(call.Tool):
		s.windowsLine(call.Tool, effect.Target)
	default:
		s.guesser.foreign(call.Tool, effect.Target)
	}
}

func (s *shell) line(dialect ports.Dialect, text string) {
	script, err := s.Parser.Parse(dialect, text)
	if err != nil {
		s.bans.unreadable("it cannot be parsed: " + brief(err.Error()))
		return
	}
	if script.Opaque != "" {
		s.doubt("it uses %s, which cannot be checked", script.Opaque)
	}
	for _, name := range script.Variables {
		if IsSecretVariable(name) {
			s.flag("$%s may be a secret", brief(name))
		}
	}
	s.bans.filterSyntax(script.Subshells, slices.ContainsFunc(script.Commands, func(c ports.SimpleCommand) bool { return len(c.Redirects) > 0 }))
	piped := strings.Contains(strings.ReplaceAll(text, "||", ""), "|")
	s.filtered = s.filtered || script.Subshells || (piped && slices.ContainsFunc(script.Commands, mayFilter))
	for _, command := range script.Commands {
		s.simple(command)
	}
}

func mayFilter(command ports.SimpleCommand) bool {
	words := texts(command.Words)
	plainCat := slices.Equal(words, []string{"cat"})
	return len(words) > 0 && !plainCat && !isOneOf(words[0], "git head wc cd echo ls pwd true")
}

func splitAt(text, separators string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(separators, c) })
}

func (s *shell) simple(command ports.SimpleCommand) {
	for _, assignment := range command.Assignments {
		s.assign(assignment.Name)
		s.files(s.expand(assignment.Value), reading)
	}
	for _, redirect := range command.Redirects {
		for _, file := range s.expand(redirect.File) {
			s.redirect(redirect, file)
		}
	}
	words := s.expand(command.Words...)
	switch {
	case len(words) == 0:
	case isOneOf(words[0].Text, "cd pushd"):
		s.bans.checkDenied(words)
		s.bans.filterCommand(words)
		s.enter(words[1:], command.Gates, command.Repeats)
	default:
		s.run(words)
	}
}

func (s *shell) assign(name string) {
	if !isHarmlessVariable(name) {
		s.doubt("it sets %s, which can change what programs do", brief(name))
		if len(s.Filter.Patterns) > 0 {
			s.deny("the agent's profile does not allow setting %s", brief(name))
		}
	}
}

func (s *shell) redirect(redirect ports.Redirect, file ports.Word) {
	switch {
	case !redirect.Reads && !redirect.Writes, !file.Unknown && isOneOf(file.Text, "/dev/null /dev/stdout /dev/stderr"):
	case file.Unknown || strings.HasPrefix(file.Text, "/dev/tcp/") || strings.HasPrefix(file.Text, "/dev/udp/"):
		s.files([]ports.Word{file}, writing)
		s.doubt("it redirects to %s, which cannot be checked", brief(file.Text))
	case redirect.Reads:
		s.files([]ports.Word{file}, reading)
	default:
		for _, spelled := range s.spellings(file.Text) {
			real := s.touch(spelled, writing)
			s.certainChange(exactly("write: "+filepath.ToSlash(real), "it writes "+s.name(real)))
		}
	}
}

// run judges one program with its arguments.
func (s *shell) run(words []ports.Word) {
	if s.budget--; s.depth > maxWrapping || s.budget < 0 {
		s.bans.unreadable("it is too large or too deeply wrapped")
		return
	}
	s.depth++
	defer func() { s.depth-- }()
	s.bans.checkDenied(words)
	s.bans.filterCommand(words)

	name, args := words[0].Text, words[1:]
	if folder, base := path.Split(name); folder == "/bin/" || folder == "/usr/bin/" {
		name = base
	}
	foreign := s.shadowed(words[0].Text) || s.redirected(name)
	switch {
	case words[0].Unknown:
		s.doubt("the name of the program %s is computed", brief(name))
		s.files(args, writing)
	case isOneOf(name, "cd pushd popd"): // wrapped, so it may or may not move this shell
		s.enter(args, false, true)
	case s.unwrap(name, args) && !foreign:
	case !foreign && s.readOnly(name, args):
	default:
		s.unsafe(words)
	}
}

// unsafe notes a command that may do anything with what it is given.
func (s *shell) unsafe(words []ports.Word) {
	code := 1 // the program and its script are only read
	if script := scriptOf(words); script > 0 {
		code = script + 1
	}
	if strings.Contains(words[0].Text, "/") {
		s.files(words[:1], reading)
	}
	s.files(words[1:code], reading)
	s.files(words[code:], writing)
	n := need{reason: "`" + brief(strings.Join(texts(words), " ")) + "` is not known to be read-only"}
	elsewhere := slices.ContainsFunc(s.dirs, func(dir string) bool { return s.folderOf(s.resolve(dir)) == "" })
	if !elsewhere && !anyUnknown(words) && scriptOf(words) >= 0 {
		n.subject, n.rule = spell(texts(words)), commandRule(texts(words))
	}
	if makesChanges(words) {
		s.certain = cmp.Or(s.certain, "`"+brief(strings.Join(texts(words), " "))+"` makes changes")
	}
	s.change(n)
}

// scriptOf is the place of an interpreter's first operand. It is 0 for other programs,
// and -1 if the code comes as input, so that the words do not say what runs.
func scriptOf(words []ports.Word) int {
	if !isInterpreter(ports.ProgramName(words[0].Text)) {
		return 0
	}
	at := 1 + slices.IndexFunc(words[1:], func(word ports.Word) bool { return !isOption(word.Text) })
	if at == 0 || isOneOf(words[at].Text, "- /dev/stdin /dev/fd/63") {
		return -1
	}
	return at
}

func texts(words []ports.Word) []string {
	list := make([]string, len(words))
	for i, word := range words {
		list[i] = word.Text
	}
	return list
}

func anyUnknown(words []ports.Word) bool {
	return slices.ContainsFunc(words, func(word ports.Word) bool { return word.Unknown })
}
