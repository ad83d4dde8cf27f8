package pdf

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"
)

// spell is the word that characters make, the first of which has the given index.
func (t *textPage) spell(chars []rune, first int) string {
	if slices.ContainsFunc(chars, runsLeft) {
		t.mendLigatures(chars, first)
	}
	signs := t.scriptSigns(chars, first)
	var text strings.Builder
	for i := 0; i < len(chars); i++ {
		text.WriteString(signs[i])
		char := chars[i]
		if utf16.IsSurrogate(char) && i+1 < len(chars) {
			char, i = utf16.DecodeRune(char, chars[i+1]), i+1
		}
		text.WriteRune(char)
	}
	text.WriteString(signs[len(chars)])
	return text.String()
}

func runsLeft(char rune) bool {
	return char >= 0x590 && unicode.In(char, unicode.Arabic, unicode.Hebrew)
}

// mendLigatures restores the order of letters that share a glyph. PDFium reverses
// right-to-left text letter by letter, and so also theirs, which was right.
func (t *textPage) mendLigatures(chars []rune, first int) {
	for start := 0; start < len(chars); {
		end, place := start+1, t.box(first+start, 0)
		for end < len(chars) && runsLeft(chars[start]) && runsLeft(chars[end]) && t.box(first+end, 0) == place {
			end++
		}
		if glyph := chars[start:end]; len(glyph) > 1 && !spelledByPDFium(string(glyph)) {
			slices.Reverse(glyph)
		}
		start = end
	}
}

// spelledByPDFium holds for the common ligatures that Unicode has one character for, which
// PDFium takes apart in the right order: lam with an alef, and the word Allah.
func spelledByPDFium(letters string) bool {
	return slices.ContainsFunc([]string{"\uFEF5", "\uFEF7", "\uFEF9", "\uFEFB", "\uFDF2"}, func(ligature string) bool {
		return norm.NFKC.String(ligature) == letters
	})
}

// scriptSigns returns what to write before each character, so that a million does not read
// as 106. Asking for places is slow, so only words with a digit are looked at.
func (t *textPage) scriptSigns(chars []rune, first int) map[int]string {
	if len(chars) < 2 || !slices.ContainsFunc(chars, unicode.IsDigit) {
		return nil
	}
	_, angle := t.scale(first)
	base := t.box(first, angle)
	sign := func(i int) string {
		if i == len(chars) {
			return ""
		}
		return scriptSign(base, t.box(first+i, angle))
	}
	signs := map[int]string{}
	for start, end := 1, 2; start < len(chars); start, end = end, end+1 {
		current := sign(start)
		if current == "" {
			continue
		}
		for sign(end) == current {
			end++
		}
		runsOn := end < len(chars) && unicode.In(chars[end], unicode.Letter, unicode.Digit) && current == "^"
		signs[start] += current
		if runsOn || strings.ContainsAny(string(chars[start+1:end]), "+-−/") {
			signs[start], signs[end] = signs[start]+"(", ")"
		}
	}
	return signs
}

// scriptSign is "^" for smaller text that is raised above its base, "_" if lowered, or nothing.
func scriptSign(base, next box) string {
	height := base.top - base.bottom
	switch rise := next.bottom - base.bottom; {
	case next.top-next.bottom > 0.85*height:
	case rise > 0.25*height:
		return "^"
	case rise < -0.02*height:
		return "_"
	}
	return ""
}
