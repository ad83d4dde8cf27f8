// Package lookalike knows the characters that a reader cannot see, or cannot tell from plain ones.
package lookalike

import (
	"strconv"
	"strings"
	"unicode"
)

// Plain is the character that is typed for r, or -1 if r does not show. It suits strings.Map.
func Plain(r rune) rune {
	switch {
	case r <= unicode.MaxASCII:
		return r
	case unicode.Is(unicode.Zs, r):
		return ' '
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		return -1
	case r == '‐', r == '‑':
		return '-'
	case r == '‘', r == '’':
		return '\''
	case r == '“', r == '”':
		return '"'
	}
	return r
}

// IsASCII reports a text that has one spelling only.
func IsASCII(text string) bool {
	for i := range len(text) {
		if text[i] > unicode.MaxASCII {
			return false
		}
	}
	return true
}

// Spell writes a name on one line, quoted and with escapes if a part of it would not show.
func Spell(name string) string {
	if name != strings.TrimSpace(name) || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return name
}
