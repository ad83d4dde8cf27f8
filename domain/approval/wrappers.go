package approval

import (
	"slices"
	"strings"

	"icode/ports"
)

const digits = "0123456789"

// wrapper is a program that runs the command in its arguments.
type wrapper struct {
	grammar
	skip int // operands before the command
	// harmless says that it adds no effect of its own.
	harmless bool
}

func wrapperOf(name string) (w wrapper, ok bool) {
	switch name {
	case "timeout":
		return wrapper{grammar{flags: "v", valued: "sk", longFlags: "foreground preserve-status", longValued: "signal kill-after"}, 1, true}, true
	case "env":
		return wrapper{grammar{flags: "i", valued: "u", longFlags: "ignore-environment", longValued: "unset"}, 0, true}, true
	case "nice":
		return wrapper{grammar{flags: digits, valued: "n", longValued: "adjustment"}, 0, true}, true
	case "stdbuf":
		return wrapper{grammar{valued: "ioe"}, 0, true}, true
	case "time", "command", "builtin":
		return wrapper{grammar{flags: "p"}, 0, true}, true
	case "xargs":
		return wrapper{grammar{flags: "0rtx", valued: "IdLnPs", longFlags: "null no-run-if-empty", longValued: "max-args max-procs"}, 0, true}, true
	case "sudo", "doas":
		return wrapper{grammar: grammar{flags: "EHnS", valued: "ug"}}, true
	case "flock", "chroot", "taskset", "chrt":
		return wrapper{skip: 1}, true
	}
	return w, isOneOf(name, "exec nohup setsid busybox ionice strace ltrace unbuffer caffeinate noglob nocorrect unshare npx")
}

// unwrap judges the command inside a wrapper or an inner shell, and reports
// whether that settles the outer one too.
func (s *shell) unwrap(name string, args []ports.Word) bool {
	plain := ports.ProgramName(name)
	if name == "command" && len(args) > 0 && isOneOf(args[0].Text, "-v -V") {
		return true
	}
	if dialect, isShell := dialectOf(plain); isShell || isOneOf(plain, "eval trap watch su") {
		s.innerShell(dialect, plain, args)
		return false
	}
	if isWindowsShell(plain) {
		outer := s.windows
		s.windows = plain
		s.guesser.line(strings.Join(texts(args), " "))
		s.windows = outer
		return false
	}
	w, ok := wrapperOf(plain)
	if !ok {
		return false
	}
	w.ordered = true
	call, ok := w.parse(args)
	inner := call.operands[min(w.skip, len(call.operands)):]
	if !ok || (len(inner) > 0 && isOption(inner[0].Text)) {
		s.guesser.wrapped(name, args)
		return false
	}
	for plain == "env" && len(inner) > 0 && !inner[0].Unknown && strings.Contains(inner[0].Text, "=") {
		variable, _, _ := strings.Cut(inner[0].Text, "=")
		s.assign(variable)
		inner = inner[1:]
	}
	if len(inner) == 0 {
		return false
	}
	if plain == "xargs" {
		inner = fed(inner, call.values("I"))
	}
	if w.harmless && plain == name {
		s.run(inner)
		return true
	}
	s.runWithin(inner)
	return false
}

// runWithin judges a command whose wrapper is asked about as a whole.
func (s *shell) runWithin(words []ports.Word) {
	before := len(s.needs)
	s.run(words)
	s.keepDoubts(before)
}

// keepDoubts drops the needs since a point that a rule for the outer command would answer.
func (s *shell) keepDoubts(since int) {
	doubts := slices.DeleteFunc(s.needs[since:], func(n need) bool { return n.subject != "" })
	s.needs = s.needs[:since+len(doubts)]
}

// fed is a command as it runs once its placeholders, or else its end, are filled from input.
func fed(words []ports.Word, placeholders []string) []ports.Word {
	words = slices.Clone(words)
	if len(placeholders) == 0 {
		return append(words, ports.Word{Text: "…", Unknown: true})
	}
	for i, word := range words {
		words[i].Unknown = word.Unknown || slices.ContainsFunc(placeholders, func(p string) bool { return strings.Contains(word.Text, p) })
	}
	return words
}

// innerShell follows text that is run as a command line.
func (s *shell) innerShell(dialect ports.Dialect, name string, args []ports.Word) {
	code := args
	switch name {
	case "eval":
	case "watch":
		if call, ok := (grammar{flags: "dtegx", valued: "n", ordered: true}).parse(args); ok {
			code = call.operands
		} else {
			s.guesser.wrapped(name, args)
		}
	case "trap":
		code = args[:min(1, len(args))]
	default:
		at := slices.IndexFunc(args, func(arg ports.Word) bool {
			return isOption(arg.Text) && arg.Text[1] != '-' && strings.Contains(arg.Text, "c")
		})
		if at < 0 {
			s.scriptless(name, args)
			return
		}
		code = slices.DeleteFunc(slices.Clone(args[at+1:]), func(arg ports.Word) bool { return isOption(arg.Text) })
		code = code[:min(1, len(code))]
	}
	if anyUnknown(code) {
		s.bans.unreadable("the text that " + name + " runs is computed")
		return
	}
	before := len(s.needs)
	dirs := slices.Clone(s.dirs)
	s.line(dialect, strings.Join(texts(code), " "))
	for _, dir := range dirs {
		s.dirs = appendNew(s.dirs, dir)
	}
	s.keepDoubts(before)
}

// scriptless is for a shell with no -c: without a file either, it runs its input.
func (s *shell) scriptless(name string, args []ports.Word) {
	if !mayGive(args, "", "version help") && !slices.ContainsFunc(args, func(arg ports.Word) bool { return !strings.HasPrefix(arg.Text, "-") }) {
		s.bans.unreadable(name + " runs whatever it is fed")
	}
}

// showsNoContent reports whether a command of find's is safe on any file, secret or not.
func showsNoContent(words []string) bool {
	n := len(words)
	return (n == 2 || n == 3 && isOneOf(words[1], "-l -c -la -lh")) && isOneOf(words[0], "wc ls dirname basename") && words[n-1] == "{}"
}

// find judges the commands that find runs, and reports whether find itself only reads.
func (s *shell) find(args []ports.Word) bool {
	safe := !anyUnknown(args)
	for i := 0; i < len(args); i++ {
		switch text := args[i].Text; {
		case isOneOf(text, "-exec -execdir -ok -okdir"):
			start := i + 1
			for i++; i < len(args) && args[i].Text != ";" && (args[i].Text != "+" || args[i-1].Text != "{}"); {
				i++
			}
			if text == "-exec" && i < len(args) && showsNoContent(texts(args[start:i])) {
				s.bans.checkDenied(args[start:i])
				s.bans.filterCommand(args[start:i])
				continue
			}
			if i > start {
				s.runWithin(fed(args[start:i], []string{"{}"}))
			}
			safe = false
		case isOneOf(text, "-delete -fls -files0-from") || strings.HasPrefix(text, "-fprint"):
			safe = false
		}
	}
	if end := slices.IndexFunc(args, func(arg ports.Word) bool { return isOption(arg.Text) }); end >= 0 {
		args = args[:end]
	}
	s.files(args, naming)
	return safe
}
