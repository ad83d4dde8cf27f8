package approval

import (
	"regexp"
	"slices"
	"strings"

	"icode/ports"
)

func isInterpreter(name string) bool {
	return isOneOf(name, "python python2 python3 py node tsx deno bun ruby perl php lua java bash sh zsh fish pwsh powershell")
}

// readOnly reports whether a command is known to change nothing and run nothing
// else. If so, it has judged the files that the command reads.
func (s *shell) readOnly(name string, args []ports.Word) bool {
	switch {
	case isOneOf(name, "echo true false : pwd whoami id uname basename dirname seq sleep which type nproc tr uptime free groups"):
		return true
	case isOneOf(name, "ls stat realpath readlink df"):
		s.files(args, naming)
		return true
	case name == "printf":
		return harmlessPrintf(args)
	case name == "find":
		return s.find(args)
	case isOneOf(name, "env printenv set export declare typeset ps"):
		return s.environment(name, args)
	case anyUnknown(args):
		return false
	case len(args) == 1 && asksVersion(name, args[0].Text):
		return true
	case lists(name, args):
		s.files(args, naming)
		return true
	}
	switch name {
	case "git":
		return gitCommand{s.location, &s.gitState}.readOnly(args)
	case "grep", "egrep", "fgrep":
		return search{s.location}.grep(args)
	case "rg":
		return search{s.location}.ripgrep(args)
	case "sed", "awk", "jq":
		return s.textProgram(name, args)
	case "test", "[":
		return !slices.ContainsFunc(args, func(arg ports.Word) bool { return isOneOf(arg.Text, "-v -R -t") })
	case "diff":
		s.folders(args, sweep{hidden: true, links: true})
	case "du":
		s.files(args, naming)
		return !mayGive(args, "X", "files0-from exclude-from")
	}
	if !viewsOnly(name, args) {
		return false
	}
	s.files(args, reading)
	return true
}

func asksVersion(name, arg string) bool {
	if arg == "version" || arg == "-version" {
		return isOneOf(name+arg, "goversion java-version")
	}
	return (isOneOf(arg, "--version --help") || arg == "-V" && strings.HasPrefix(name, "python") || arg == "-v" && isOneOf(name, "node npm")) &&
		(isInterpreter(name) || isOneOf(name, "npm pip pip3 curl wget git make gcc clang cmake rustc cargo docker"))
}

// viewsOnly knows the programs whose arguments are options and files to read.
func viewsOnly(name string, args []ports.Word) bool {
	operandsAtMost := func(g grammar, n int) bool {
		call, ok := g.parse(args)
		return ok && len(call.operands) <= n
	}
	switch name {
	case "cat", "head", "tail", "cut", "nl", "tac", "rev", "paste", "comm", "cmp", "diff", "column", "fold", "od", "hexdump", "strings", "cksum":
		return true
	case "md5sum", "sha1sum", "sha256sum", "sha512sum", "shasum", "wc":
		return !mayGive(args, "", "files0-from")
	case "sort":
		return !mayGive(args, "oT", "output compress-program temporary-directory files0-from")
	case "file":
		return !mayGive(args, "CfzZ", "compile files-from uncompress-noreport")
	case "tree":
		return !mayGive(args, "oR", "fromfile")
	case "uniq": // a second operand is written to
		return operandsAtMost(grammar{flags: "cdDiuz", valued: "fsw", longFlags: "count repeated unique ignore-case", ordered: true}, 1)
	case "xxd": // as for uniq
		return operandsAtMost(grammar{flags: "p", valued: "lscg", ordered: true}, 1)
	case "base64":
		return operandsAtMost(grammar{flags: "d", valued: "w", longFlags: "decode", ordered: true}, 1)
	case "gofmt": // -l names files, and a syntax error may quote one word
		return len(args) > 0 && args[0].Text == "-l" && !slices.ContainsFunc(texts(args[1:]), isOption)
	case "tar", "unzip":
		return listsArchive(name, texts(args))
	case "hostname":
		return operandsAtMost(grammar{flags: "fs"}, 0)
	case "date":
		call, ok := grammar{flags: "uR", valued: "rd", longFlags: "utc iso-8601 rfc-3339", longValued: "date"}.parse(args)
		return ok && !slices.ContainsFunc(call.operands, func(arg ports.Word) bool { return !strings.HasPrefix(arg.Text, "+") })
	case "pip", "pip3":
		call, ok := grammar{flags: "v", longValued: "format"}.parse(args)
		return ok && len(call.operands) > 0 && isOneOf(call.operands[0].Text, "list show freeze check")
	}
	return false
}

// environment knows the commands that can print variables.
func (s *shell) environment(name string, args []ports.Word) bool {
	operands := slices.DeleteFunc(texts(args), isOption)
	dumps, safe := len(operands) == 0, false
	switch name {
	case "env":
		dumps = len(args) == 0 || !slices.ContainsFunc(operands, func(text string) bool { return !strings.Contains(text, "=") })
	case "set":
		dumps = len(args) == 0
		safe = !slices.ContainsFunc(texts(args), func(text string) bool {
			return text != "pipefail" && (!isOption(text) || strings.Trim(text[1:], "euxo") != "")
		})
	case "printenv":
		dumps, safe = dumps || anyUnknown(args) || slices.ContainsFunc(operands, IsSecretVariable), true
	case "ps":
		dumps = anyUnknown(args) || mayGive(args, "E", "") || slices.ContainsFunc(texts(args), func(text string) bool {
			return strings.Contains(text, "env") || !strings.ContainsAny(text, "-,=") && strings.Contains(text, "e")
		})
		safe = true
	}
	if dumps {
		s.flag("%s shows the environment, which may hold secrets", name)
	}
	return safe && !anyUnknown(args)
}

// textProgram knows the programs whose first operand is a script.
func (s *shell) textProgram(name string, args []ports.Word) bool {
	g, harmless := grammar{flags: "nErsuz", valued: "e", longFlags: "quiet silent regexp-extended", longValued: "expression"}, harmlessSed
	switch name {
	case "awk":
		g, harmless = grammar{valued: "Fv", ordered: true}, harmlessAwk
	case "jq":
		g, harmless = grammar{flags: "rcejnsRSMC", longFlags: "raw-output compact-output sort-keys slurp tab"}, harmlessJq
		for len(args) > 3 && isOneOf(args[0].Text, "--arg --argjson") {
			args = args[3:]
		}
	}
	call, ok := g.parse(args)
	scripts, files := call.values("e expression"), call.operands
	if name != "sed" || len(scripts) == 0 {
		if len(files) == 0 {
			return false
		}
		scripts, files = []string{files[0].Text}, files[1:]
	} else if !isOption(args[0].Text) {
		return false // BSD sed takes a first operand as the script, whatever follows
	}
	if !ok || slices.ContainsFunc(scripts, func(script string) bool { return !harmless(script) }) {
		return false
	}
	s.files(files, reading)
	return true
}

// harmlessPrintf refuses -v and %n, which set variables, and numbers that zsh would evaluate.
func harmlessPrintf(args []ports.Word) bool {
	if len(args) == 0 || args[0].Unknown || isOption(args[0].Text) {
		return false
	}
	verbs := "sd"
	if slices.ContainsFunc(args[1:], func(arg ports.Word) bool { return arg.Unknown || strings.Trim(arg.Text, digits) != "" }) {
		verbs = "s"
	}
	return regexp.MustCompile(`^(?:[^%]|%%|%[-.\d]*[` + verbs + `])*$`).MatchString(args[0].Text)
}

// harmlessSed accepts printing, deleting and plain substitution.
func harmlessSed(script string) bool {
	// A delimiter in brackets ends the pattern for some seds and not for others.
	pattern := func(d string) string {
		return `(?:\\.|\[\^?(?:\[:[a-z]+:\]|[^\]\[^\n` + d + `])+\]|[^\\\[\n` + d + `])*`
	}
	address := `(?:[+~]?\d+|\$|/` + pattern("/") + `/)`
	actions := []string{`[pdq=]`, `\{ *(?:[pdq=][; ]*)+\}`}
	for _, d := range []string{"/", `\|`, "#"} {
		actions = append(actions, `s`+d+pattern(d)+d+`(?:\\.|[^\\\n`+d+`])*`+d+`[gpiI\d]*`)
	}
	command := ` *(?:` + address + `(?:,` + address + `)?)? *!?(?:` + strings.Join(actions, "|") + `) *`
	return regexp.MustCompile(`^` + command + `(?:;` + command + `)*;?$`).MatchString(script)
}

func harmlessAwk(program string) bool {
	_, afterPrint, _ := strings.Cut(program, "print")
	return !containsOneOf(strings.ReplaceAll(program, "||", " "), "| @ system getline ENVIRON ARGV SYMTAB extension") &&
		!strings.Contains(afterPrint, ">") && !strings.Contains(program, "\\\n")
}

func harmlessJq(filter string) bool { return !containsOneOf(filter, "env ENV import include") }
