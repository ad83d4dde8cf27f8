package shellparse

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"icode/ports"
)

// speller builds a Word from its parts.
type speller struct {
	ports.Word
	text strings.Builder
	bare strings.Builder // the characters that no quote protects
}

func (r *reader) word(word *syntax.Word) ports.Word {
	if word == nil {
		return ports.Word{}
	}
	var s speller
	for _, part := range word.Parts {
		r.part(&s, part, false)
	}
	s.Text = s.text.String()
	bare := s.bare.String()
	if strings.HasPrefix(r.source(word), "~") {
		if s.Text == "~" || strings.HasPrefix(s.Text, "~/") {
			s.Home, s.Text = true, s.Text[1:]
		} else {
			s.Unknown = true
		}
	}
	s.Glob = strings.ContainsAny(bare, "*?")
	mixed := s.Glob && wildcards(bare) != wildcards(s.Text)
	if mixed || (s.Glob && strings.Contains(s.Text, "**")) || inOrder(bare, "[", "]") || inOrder(bare, "{", ",", "}") || inOrder(bare, "{", "..", "}") {
		s.Unknown = true
	}
	return s.Word
}

func (r *reader) part(s *speller, part syntax.WordPart, quoted bool) {
	switch part := part.(type) {
	case *syntax.Lit:
		s.literal(part.Value, quoted)
	case *syntax.SglQuoted:
		s.Unknown = s.Unknown || (part.Dollar && strings.Contains(part.Value, `\`))
		s.text.WriteString(part.Value)
	case *syntax.DblQuoted:
		s.Unknown = s.Unknown || part.Dollar
		for _, inner := range part.Parts {
			r.part(s, inner, true)
		}
	case *syntax.ProcSubst:
		s.text.WriteString("/dev/fd/63")
	default:
		if text, ok := hereDocument(part); ok && quoted {
			s.text.WriteString(text)
			return
		}
		source := r.source(part)
		if (source == "$HOME" || source == "${HOME}") && s.text.Len() == 0 && !s.Home {
			s.Home = true
			return
		}
		s.Unknown = true
		s.text.WriteString(source)
	}
}

// hereDocument is the value of $(cat <<'EOF' ... EOF), the usual way to pass a
// message of several lines. Its cat is still listed as a command, and so judged.
func hereDocument(part syntax.WordPart) (text string, ok bool) {
	substitution, ok := part.(*syntax.CmdSubst)
	if !ok || substitution.Backquotes || len(substitution.Stmts) != 1 {
		return "", false
	}
	stmt := substitution.Stmts[0]
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Assigns) > 0 || len(call.Args) != 1 || call.Args[0].Lit() != "cat" || len(stmt.Redirs) != 1 {
		return "", false
	}
	redirect := stmt.Redirs[0]
	if redirect.Op != syntax.Hdoc || redirect.N != nil || redirect.Hdoc == nil || stmt.Background {
		return "", false
	}
	text = redirect.Hdoc.Lit() // empty if it has an expansion
	end := redirect.Word.Lit() // empty if it is quoted, which leaves backslashes alone
	return strings.TrimRight(text, "\n"), text != "" && (end == "" || !strings.Contains(text, `\`))
}

// literal removes the backslashes that only protect a character.
func (s *speller) literal(text string, quoted bool) {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\\n", text[i+1]) >= 0):
			if i++; text[i] != '\n' {
				s.text.WriteByte(text[i])
			}
		case quoted:
			s.text.WriteByte(c)
		default:
			// A dollar that bash leaves alone may start an expansion in zsh, as in $=x.
			s.Unknown = s.Unknown || (c == '$' && i+1 < len(text))
			s.text.WriteByte(c)
			s.bare.WriteByte(c)
		}
	}
}

func wildcards(text string) int { return strings.Count(text, "*") + strings.Count(text, "?") }

func inOrder(text string, parts ...string) bool {
	for _, part := range parts {
		var found bool
		if _, text, found = strings.Cut(text, part); !found {
			return false
		}
	}
	return true
}
