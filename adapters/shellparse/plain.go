package shellparse

import (
	"errors"
	"strings"
	"unicode"

	"icode/ports"
)

var errNotPlain = errors.New("it is more than plain words")

// plainReader reads the small part of cmd and PowerShell that has one meaning in every version of
// them: words, simple quotes and the operators between commands. It refuses all the rest.
type plainReader struct {
	rest       string
	powerShell bool
}

func parsePlain(dialect ports.Dialect, line string) (script ports.Script, err error) {
	r := plainReader{rest: strings.Trim(line, " \t\r\n"), powerShell: dialect == ports.DialectPowerShell}
	for piped := false; ; {
		words, err := r.command()
		if err != nil {
			return ports.Script{}, err
		}
		script.Commands = append(script.Commands, ports.SimpleCommand{Words: words, Piped: piped})
		if r.rest == "" {
			return script, nil
		}
		operator := r.operator()
		r.rest, piped = r.rest[len(operator):], operator == "|"
	}
}

// operator is the one that comes next, or "".
func (r *plainReader) operator() string {
	then := "&"
	if r.powerShell {
		then = ";"
	}
	for _, operator := range []string{"&&", "||", "|", then} {
		if strings.HasPrefix(r.rest, operator) {
			return operator
		}
	}
	return ""
}

func (r *plainReader) atWordEnd() bool {
	return r.rest == "" || r.rest[0] == ' ' || r.rest[0] == '\t' || r.operator() != ""
}

func (r *plainReader) command() (words []ports.Word, err error) {
	for r.skipSpace(); r.rest != "" && r.operator() == ""; r.skipSpace() {
		if len(words) > 0 && r.skipErrorRedirect() {
			continue
		}
		if len(words) == 0 && r.isQuote(r.rest[0]) { // to PowerShell it is a value, and no program
			return nil, errNotPlain
		}
		word, err := r.word()
		if err != nil {
			return nil, err
		}
		words = append(words, word)
	}
	if len(words) == 0 {
		return nil, errNotPlain
	}
	return words, nil
}

func (r *plainReader) skipSpace() { r.rest = strings.TrimLeft(r.rest, " \t") }

// skipErrorRedirect passes over the redirections that touch no file.
func (r *plainReader) skipErrorRedirect() bool {
	nowhere := "2>nul"
	if r.powerShell {
		nowhere = "2>$null"
	}
	for _, redirect := range []string{"2>&1", nowhere} {
		rest, found := strings.CutPrefix(r.rest, redirect)
		if after := (plainReader{rest, r.powerShell}); found && after.atWordEnd() {
			r.rest = rest
			return true
		}
	}
	return false
}

func (r *plainReader) isQuote(c byte) bool { return c == '"' || c == '\'' && r.powerShell }

// word reads a bare part and then a quoted one, as in --format="%h %s". Either may be missing.
func (r *plainReader) word() (ports.Word, error) {
	end := strings.IndexFunc(r.rest+" ", func(c rune) bool { return !isPlain(c, `-_./\:=+*?~`) })
	bare := r.rest[:end]
	r.rest = r.rest[end:]
	quoted, ok := r.quoted()
	word := ports.Word{Text: bare + quoted, Glob: strings.ContainsAny(bare, "*?")}
	// PowerShell splits -a.b and -a:b in two on their way to a program, and takes "-a" for no option.
	misread := r.powerShell && strings.HasPrefix(word.Text, "-") && !strings.HasPrefix(bare, "--") &&
		(quoted != "" || strings.ContainsAny(bare, ".:"))
	if !ok || misread || word.Text == "" || !r.atWordEnd() || quoted != "" && strings.HasSuffix(bare, `\`) {
		return word, errNotPlain
	}
	return word, nil
}

// quoted reads text in quotes, if that comes next. It may hold nothing that is expanded or escapes.
func (r *plainReader) quoted() (text string, ok bool) {
	if r.rest == "" || !r.isQuote(r.rest[0]) {
		return "", true
	}
	allowed := ` -_./\:=+*?~,;#@()[]{}<>|&^'`
	if r.powerShell {
		allowed += "%!"
	}
	if !r.powerShell || r.rest[0] == '\'' {
		allowed += "$"
	}
	text, r.rest, ok = strings.Cut(r.rest[1:], r.rest[:1])
	special := func(c rune) bool { return !isPlain(c, allowed) }
	return text, ok && text != "" && !strings.HasSuffix(text, `\`) && !strings.ContainsFunc(text, special)
}

// isPlain leaves out the other dashes and quotes of Unicode, which PowerShell takes for ASCII's,
// and the modifier letters that Windows turns into quotes for older programs.
func isPlain(c rune, punctuation string) bool {
	return unicode.IsLetter(c) && !unicode.Is(unicode.Lm, c) || unicode.IsDigit(c) || strings.ContainsRune(punctuation, c)
}
